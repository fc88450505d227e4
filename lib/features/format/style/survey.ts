import { join } from 'node:path';
import { unless } from '../../../core/system/errors.ts';
import { listFolder, readStored, statOf, versionOf } from '../../../core/system/files.ts';
import { MEGABYTE } from '../../../core/text/units.ts';
import { COMMAND_FILES, commandsIn } from './commands.ts';

export interface Command {
  /** The file that holds it, from the surveyed folder. */
  source: string;
  line: string;
}

const FORBIDDEN = ['EACCES', 'EPERM'];
const COMMAND_FOLDERS = ['.github/workflows', '.husky', 'scripts'];

/** By path. Every edit asks for them, and workflows are long. */
const knownCommands = new Map<string, { version: string; lines: string[] }>();

/** What one folder says about its tools. Each file is read once, and only when asked for. */
export class Survey {
  readonly folder: string;
  readonly #names: string[];
  readonly #texts = new Map<string, string>();
  #commands: Command[] | undefined;

  constructor(folder: string) {
    this.folder = folder;
    this.#names = namesIn(folder);
  }

  named(pattern: RegExp): string[] {
    return this.#names.filter((name) => pattern.test(name));
  }

  textOf(name: string): string {
    const text = this.#texts.get(name) ?? readSettings(join(this.folder, name));
    this.#texts.set(name, text);
    return text;
  }

  /** The command lines of its scripts, commit hooks and workflows that hold `program`. */
  commandsWith(program: RegExp): Command[] {
    this.#commands ??= [...this.#names, ...COMMAND_FOLDERS.flatMap((inner) => this.#within(inner))]
      .filter((name) => COMMAND_FILES.test(name))
      .flatMap((source) => this.#commandsOf(source).map((line) => ({ source, line })));
    return this.#commands.filter(({ line }) => program.test(line));
  }

  #commandsOf(name: string): string[] {
    const path = join(this.folder, name);
    const [version, known] = [versionOf(path), knownCommands.get(path)];
    const lines = known?.version === version ? known.lines : commandsIn(name, this.textOf(name));
    knownCommands.set(path, { version, lines });
    return lines;
  }

  #within(inner: string): string[] {
    const isThere = this.#names.includes(inner.replace(/\/.*/, ''));
    return isThere ? namesIn(join(this.folder, inner)).map((name) => `${inner}/${name}`) : [];
  }
}

/** A folder of another user, such as a container's volume, counts as empty. */
export function namesIn(folder: string): string[] {
  return unless(FORBIDDEN, () => listFolder(folder)) ?? [];
}

function readSettings(path: string): string {
  const stats = statOf(path);
  return stats?.isFile() && stats.size < MEGABYTE
    ? (unless(FORBIDDEN, () => readStored(path)) ?? '').replace(/^\uFEFF/, '')
    : '';
}
