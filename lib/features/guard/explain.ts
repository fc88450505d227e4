import { shown, type FileEffect, type Command } from '../../core/shell/types.ts';
import { joinLines, oneLine, shellWord } from '../../core/text/shape.ts';
import type { Decision } from './decide.ts';
import { describeVerdict } from './replay.ts';

/** The verdict, then what the command was understood to run and to change. */
export function explanation({ verdict, model, faults }: Decision, cwd: string): string {
  const section = (heading: string, lines: string[] = []) =>
    lines.length > 0 && [heading, ...new Set(lines.map((line) => `  ${oneLine(shown(line), 300)}`))].join('\n');
  return joinLines(
    [
      verdict.action === 'pass' ? 'pass' : `${describeVerdict(verdict)}\n  ${verdict.reason}\n  ${verdict.instead}`,
      section(
        'Not checked:',
        faults.map(({ step, detail }) => `${step}: ${detail}`),
      ),
      section(
        'Runs:',
        model?.commands.map((command) => describeCommand(command, cwd)),
      ),
      section('Changes:', model?.changes.map(describeChange)),
    ],
    '\n\n',
  );
}

function describeCommand({ called, args, cwd, wrappers, elsewhere }: Command, start: string): string {
  const place = elsewhere ? 'not on this machine' : cwd !== start && `in ${cwd}`;
  const remarks = joinLines([place, wrappers.length > 0 && `through ${wrappers.join(', ')}`], '; ');
  return [called, ...args].map(shellWord).join(' ') + (remarks && ` (${remarks})`);
}

function describeChange({ kind, path, recursive }: FileEffect): string {
  return `${kind} ${path}${recursive && kind !== 'move' ? ' and all below it' : ''}`;
}
