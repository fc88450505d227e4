import { CLIENTS } from '../../../core/host/clients.ts';
import { isAmong, Options } from '../../../core/shell/options.ts';
import { isKnown, type Command } from '../../../core/shell/types.ts';
import { firstFinding, type Rule } from '../../../core/verdict/rule.ts';

/** Editors and other sessions run on these. */
const RUNTIME =
  /^\^?(node(js)?|python[\d.]*|ruby|java|bun|deno|php|perl|dotnet|electron|bash|zsh|sh|tmux|\.\*?)(\.exe)?\$?$/i;
/** With these, it takes only a part of what has the name. */
const NARROWING = 'P parent g pgroup s session t terminal F pidfile n newest o oldest';

export const killAll: Rule = {
  id: 'process/kill-all',
  summary: 'killing every process of a runtime or a user',
  instead: 'Kill the one process by its id, its port (lsof -ti :PORT) or its whole command line.',
  check: ({ commands }) =>
    firstFinding(commands, (command) => {
      const isInContainer = command.elsewhere && command.wrappers.at(-1) !== 'ssh';
      const victims = !isInContainer && victimsOf(command, commands);
      return victims && `This would kill every ${victims}, also those that this session did not start.`;
    }),
};

function victimsOf(command: Command, all: Command[]): string | undefined {
  const { program, args } = command;
  if (isAmong(args[0] ?? '', '-0 -l')) return undefined;
  if (isAmong(program, 'pkill killall taskkill')) return selectedBy(command);
  if (program !== 'kill') return undefined;
  if (args.length > 1 && args.at(-1) === '-1') return 'process';
  if (args.every(isKnown)) return undefined;
  const earlier = all.slice(0, all.indexOf(command));
  const filters = earlier.slice(earlier.findLastIndex((each) => isAmong(each.program, 'ps pgrep pidof lsof cat')));
  const [lister] = filters;
  const greps = filters.filter((each) => each.program === 'grep' && !each.args.includes('-v'));
  const selectors =
    lister?.program === 'ps' ? greps : lister && isAmong(lister.program, 'pgrep pidof') ? [lister, ...greps] : [];
  return selectors.length === 1 ? selectors.map(selectedBy)[0] : undefined;
}

function selectedBy({ program, args }: Command): string | undefined {
  const unsignalled = args.filter((arg) => !/^-(\d+|[A-Z]{3,}\d?)$/.test(arg));
  const options = new Options(unsignalled, { valued: `u U user euid signal${program === 'killall' ? ' s' : ''}` });
  if (program.startsWith('p') && options.has(NARROWING)) return undefined;
  const runtime = options.operands.find((word) => isRuntime(word.replace(/^\[(.)\]/, '$1')));
  if (runtime) return `${runtime} process`;
  return options.operands.length === 0 && options.has('u U user euid') ? 'process of that user' : undefined;
}

function isRuntime(name: string): boolean {
  return RUNTIME.test(name) || CLIENTS.some(({ command }) => command === name.replace(/^\^|\$$/g, ''));
}
