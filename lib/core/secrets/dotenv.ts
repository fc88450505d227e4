import { join } from 'node:path';
import { unless } from '../system/errors.ts';
import { listFolder, readStored, statOf } from '../system/files.ts';
import { MEGABYTE } from '../text/units.ts';
import { isSecretFile } from './names.ts';

export interface EnvSecret {
  name: string;
  /** Never shown or stored. */
  value: string;
}

const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|PWD|_PW$|CREDENTIAL|AUTH|SALT|WEBHOOK/i;
const PUBLIC_NAME =
  /PUBLIC|PUBLISHABLE|_(ID|URL|URI|PATH|FILE|DIR|HOST|DOMAIN|NAME|REGION|ALGORITHM|TTL)$|AUTHOR(?!I)/i;
/** Plain words, numbers, paths and placeholders also turn up in ordinary code. */
const ORDINARY = /^([a-z_ -]{0,19}|[A-Z_]+|\d{0,11}|[.~]?\/.*)$|change.?me|example|placeholder|your[_-]|xxx|\$\{|^</;
const SHORTEST = 8;

/** The secret values in a project's `.env` files, less those that its templates, such as `.env.example`, show. */
export function envSecrets(folder: string): EnvSecret[] {
  const files = listFolder(folder).filter((name) => /^\.env(\.|$)/.test(name));
  const entries = (secret: boolean) =>
    files.filter((name) => isSecretFile(name) === secret).flatMap((name) => entriesOf(join(folder, name)));
  const shown = new Set(entries(false).map(({ value }) => value));
  return entries(true).filter(({ value }) => value.length >= SHORTEST && !ORDINARY.test(value) && !shown.has(value));
}

function entriesOf(path: string): EnvSecret[] {
  const stats = statOf(path);
  const text = stats?.isFile() && stats.size <= MEGABYTE ? unless(['EACCES'], () => readStored(path)) : undefined;
  return Object.entries(process.getBuiltinModule('node:util').parseEnv(text ?? '')).flatMap(([name, value = '']) => {
    const password = /:\/\/[^/:@]*:([^/@]+)@/.exec(value)?.[1];
    if (password) return { name, value: password };
    return SECRET_NAME.test(name) && !PUBLIC_NAME.test(name) ? { name, value } : [];
  });
}
