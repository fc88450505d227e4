// The rules that people write in their configuration.
import { resolve } from 'node:path';
import { Unreadable } from '../../../core/shell/limits.ts';
import { matchesWildcard } from '../../../core/shell/paths.ts';
import type { Command } from '../../../core/shell/types.ts';
import { hasCode } from '../../../core/system/errors.ts';
import { askAboutNewText } from '../../../core/verdict/content.ts';
import { firstFinding, type PolicyConfig, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { kindOf } from '../machine.ts';
import { isAmongPaths, nameOf } from '../paths.ts';

type Guard = PolicyConfig['guard'];

const PATTERN_DEADLINE = 1000;

export function userRules(guard: Guard): Rule[] {
  const rules = <Entry extends { id?: string; reason: string }>(
    table: string,
    entries: Entry[],
    build: (entry: Entry) => Pick<Rule, 'summary' | 'check'>,
  ) =>
    entries.map((entry, at): Rule => ({
      id: `user/${entry.id?.slice('user/'.length) ?? `${table}-${at + 1}`}`,
      instead: entry.reason,
      ...build(entry),
    }));
  return [
    ...rules('command', guard.command, commandRule),
    ...rules('content', guard.content, contentRule),
    ...rules('require', guard.require, requireRule),
  ];
}

function commandRule({ program, args, unless }: Guard['command'][number]) {
  const summary = [program, ...args].join(' ');
  const isBanned = (command: Command) =>
    runs(command, program, args) && !unless.some((arg) => hasArgument(command, arg));
  return {
    summary,
    check: ({ commands }: Scene) =>
      firstFinding(commands, (command) => isBanned(command) && `The configuration does not allow ${summary}.`),
  };
}

function contentRule({ paths, pattern }: Guard['content'][number]) {
  const check = (scene: Scene) =>
    firstFinding(scene.changes, (change) => {
      if (change.kind !== 'write' || !isAmongPaths(scene, change, paths)) return undefined;
      const line = askAboutNewText(scene, `line that matches /${pattern}/`, change.path, (text) =>
        lineMatching(pattern, text),
      );
      return line ? `Line ${line} of the new text for ${nameOf(scene, change.path)} matches /${pattern}/.` : undefined;
    });
  return { summary: `/${pattern}/ in ${paths.join(', ')}`, check };
}

function requireRule({ file, paths, program, args }: Guard['require'][number]) {
  const check = (scene: Scene) => {
    const needed = resolve(scene.project, file);
    const writes = scene.changes.filter(({ kind }) => kind === 'write' || kind === 'touch');
    const isDue =
      writes.some((change) => isAmongPaths(scene, change, paths)) ||
      scene.commands.some((command) => program && runs(command, program, args));
    const isThere = () =>
      writes.some(({ named, path }) => named === needed || path === needed) || kindOf(scene.facts, needed);
    return isDue && !isThere() ? { reason: `${file} must exist first.` } : undefined;
  };
  return { summary: `${[program, ...args, ...paths].filter(Boolean).join(' ')} before ${file} exists`, check };
}

function runs(command: Command, program: string, args: string[]): boolean {
  return (
    matchesWildcard(command.program, program.replace(/.*\//, '')) && args.every((arg) => hasArgument(command, arg))
  );
}

/** `--force` is also in `--force=true`, and `-f` in `-xf`. */
function hasArgument({ args }: Command, wanted: string): boolean {
  const isInBundle = (arg: string) =>
    /^-\w$/.test(wanted) && /^-[a-zA-Z]+$/.test(arg) && arg.includes(wanted.charAt(1));
  return args.some(
    (arg) =>
      matchesWildcard(arg, wanted) || (wanted.startsWith('-') && arg.startsWith(`${wanted}=`)) || isInBundle(arg),
  );
}

/** Only `vm` can interrupt a regular expression that backtracks without end. */
function lineMatching(pattern: string, text: string): number | null {
  const { runInNewContext } = process.getBuiltinModule('node:vm');
  try {
    const index: number = runInNewContext(
      'text.search(RegExp(pattern, "m"))',
      { text, pattern },
      { timeout: PATTERN_DEADLINE },
    );
    return index < 0 ? null : text.slice(0, index).split('\n').length;
  } catch (error) {
    if (!hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
    throw new Unreadable(
      `The pattern /${pattern}/ is over the limit of 1 second.`,
      'Ask the person to simplify it in [[guard.content]].',
    );
  }
}
