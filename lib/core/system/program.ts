import { join } from 'node:path';
import packageJson from '../../../package.json' with { type: 'json' };

export const VERSION = packageJson.version;

/** A file of the running copy of the built program. */
export function programFile(name = ''): string {
  return join(__dirname, name);
}
