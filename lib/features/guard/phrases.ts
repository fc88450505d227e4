// Tables of what must not be said to a program.
import { basename } from 'node:path';
import { byName, isAmong, Options } from '../../core/shell/options.ts';
import { matchesWildcard } from '../../core/shell/paths.ts';
import { shown, type Command } from '../../core/shell/types.ts';
import { oneLine } from '../../core/text/shape.ts';

export const LEAVE_IT = 'Tell the person what should go and why, and let them run it.';

/**
 * Phrases by the names of programs. A phrase's words must follow one another among the operands, and may hold `*` and
 * `a|b`. `--a|b` asks for one of those options, and `!a|b` for none of those options or operands.
 */
export type Phrases = Record<string, string[]>;

/** These run the tool that one of their first operands names. */
const RUNNERS = /^(php[\d.]*|python[\d.]*|ruby|node|yarn|pnpm|bun|sail|ddev|lando|symfony|dotnet|spring)$/;
const ONLY_LOOKS = 'help dry-run dryrun pretend preview preview-only what-if generate-cli-skeleton dump-sql sql';
const TESTING = /(?<![a-z])(tests?|testing|e2e)(?![a-z])|:memory:|mode=memory|^(file:|sqlite3?:\/*)\/tmp\//i;
const PRODUCTION = /(?<![a-z])prod(uction)?(?![a-z])/i;

/** Whether these words follow one another among the operands. */
export function says({ operands }: Options, words: string): boolean {
  const wanted = words.split(' ').filter(Boolean);
  const fits = (word: string, operand?: string) =>
    operand !== undefined && word.split('|').some((pattern) => matchesWildcard(operand.replace(/,$/, ''), pattern));
  return (
    wanted.length === 0 || operands.some((_, start) => wanted.every((word, at) => fits(word, operands[start + at])))
  );
}

/** Finds the tool to which a command says one of the phrases, unless it asks for help or a dry run. */
export function listenerFor(table: Phrases): (command: Command) => string | undefined {
  const phrasesOf = byName(table);
  return ({ program, args }) => {
    const at = RUNNERS.test(program) ? args.slice(0, 3).findIndex((arg) => phrasesOf(basename(arg))) : -1;
    const tool = at < 0 ? program : basename(args[at] ?? '');
    const phrases = phrasesOf(tool);
    if (!phrases) return undefined;
    const options = new Options(args.slice(at + 1));
    const onlyLooks = options.has(ONLY_LOOKS) || options.operands.includes('help') || args.at(-1) === '-h';
    return !onlyLooks && phrases.some((phrase) => isSaid(phrase, options)) ? oneLine(shown(tool)) : undefined;
  };
}

/** Whether the command's variables, or else these of its words, point it at data that is there for tests. */
export function isForTests({ env }: Command, words: readonly string[]): boolean {
  const settings = Object.entries(env).flatMap(([name, value]) =>
    /ENV|DATABASE|DB|SETTINGS|PROJECT|COMPOSE/.test(name) ? value : [],
  );
  // The folders above a project say nothing about its data.
  const all = [...settings, ...words].map((word) => word.replace(/^(--[\w-]+=)?\/.*\//, ''));
  return all.some((word) => TESTING.test(word)) && !all.some((word) => PRODUCTION.test(word));
}

function isSaid(phrase: string, options: Options): boolean {
  const parts = phrase.split(' ');
  const listed = (mark: string) =>
    parts.flatMap((part) => (part.startsWith(mark) ? part.slice(mark.length).replaceAll('|', ' ') : []));
  return (
    says(options, parts.filter((part) => !/^(--|!)/.test(part)).join(' ')) &&
    listed('--').every((names) => options.has(names)) &&
    !listed('!').some((names) => options.has(names) || options.operands.some((word) => isAmong(word, names)))
  );
}
