import { unless } from '../system/errors.ts';
import { readStored, statOf } from '../system/files.ts';
import { MEGABYTE } from '../text/units.ts';
import { certaintyOf } from './credential-name.ts';
import { envFilesIn, REACH, UNREADABLE } from './env-files.ts';
import { isTemplate } from './names.ts';
import { isOrdinary } from './values.ts';
import { narrowed } from './wide-text.ts';

export interface EnvSecret {
  name: string;
  /** Never shown or stored. */
  value: string;
}

/** The main worktree, and the one in use. */
export interface ProjectFolders {
  root: string;
  dir: string;
}

interface Search {
  /** The absolute paths of the files in question. */
  near?: string[];
  reach?: keyof typeof REACH;
}

const SHORTEST = 8;

const parsed = new Map<string, { version: string; entries: EnvSecret[] }>();

/** The secret values in a project's `.env` files, less those that its templates, such as `.env.example`, show. */
export function envSecrets({ root, dir }: ProjectFolders, { near = [], reach = 'quick' }: Search = {}): EnvSecret[] {
  const files = [...new Set([dir, root])].flatMap((top) => envFilesIn(top, REACH[reach], near));
  const shown = new Set(files.filter(isTemplate).flatMap((file) => entriesOf(file).map(({ value }) => value)));
  const secrets = files.flatMap(entriesOf).filter(({ value }) => !shown.has(value));
  return [...new Map(secrets.map((secret) => [secret.value, secret])).values()];
}

function entriesOf(path: string): EnvSecret[] {
  const stats = unless(UNREADABLE, () => statOf(path));
  if (!stats?.isFile() || stats.size > MEGABYTE) return [];
  const version = `${stats.ino}-${stats.size}-${stats.ctimeMs}`;
  const known = parsed.get(path);
  if (known?.version === version) return known.entries;
  const entries = secretsIn(unless(UNREADABLE, () => readStored(path)) ?? '');
  parsed.set(path, { version, entries });
  return entries;
}

function secretsIn(text: string): EnvSecret[] {
  // Not Node's parser: a line without "=", as in an .envrc, makes it misread the next.
  const assignments = narrowed(text).matchAll(
    /^[ \t\uFEFF\uFFFD]*(?:export )?([\w.-]+)[ \t]*=[ \t]*(?:(["'`])([^]{0,16000}?)\2(?<!\\.)|(\S.*?)(?: #.*|[ \t]{0,80})$)/gm,
  );
  return [...assignments].flatMap(([, name = '', , quoted, bare]) => {
    const whole = quoted ?? bare ?? '';
    const password = /:\/\/[^/:@]*:([^/]+)@/.exec(whole)?.[1];
    if (/^https?:/.test(whole) && /WEBHOOK/i.test(name) && /[\w-]{20}/.test(whole)) return { name, value: whole };
    const value = password ?? (certaintyOf(name) ? whole : '');
    return value.length < SHORTEST || isOrdinary(value)
      ? []
      : spellingsOf(value).map((each) => ({ name, value: each }));
  });
}

/** As it is, and as it would stand in JSON or in a URL. */
function spellingsOf(value: string): string[] {
  const { escape, unescape } = process.getBuiltinModule('node:querystring');
  return [...new Set([value, JSON.stringify(value).slice(1, -1), escape(value), unescape(value)])];
}
