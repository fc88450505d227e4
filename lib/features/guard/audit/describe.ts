import { joinLines, oneLine } from '../../../core/text/shape.ts';
import { count, withCommas } from '../../../core/text/units.ts';
import type { Audit, Stop } from './audit.ts';

export function describeAudit({ commands, transcripts, stops, faults }: Audit, examples: number): string {
  const rated = (some: Stop[]) =>
    `${withCommas(some.length)} (${((some.length * 1000) / commands).toFixed(1)} in 1,000)`;
  const [certain, possible] = [stops.filter((stop) => !stop.dependsOnTree), stops.filter((stop) => stop.dependsOnTree)];
  const judged = `${count(commands, 'command')} in ${count(transcripts, 'transcript')}`;
  return joinLines(
    [
      commands === 0
        ? 'No shell commands were found.'
        : `Of ${judged}, the guard would have stopped ${rated(certain)}.`,
      ...byRule(certain, examples),
      possible.length > 0 &&
        `Another ${rated(possible)} depend on a tree that belay can no longer see.\nThey pass when nothing would be lost, or only the session's own work.`,
      ...byRule(possible, examples),
      faults.length > 0 &&
        `${count(faults.length, 'command or file', 'commands or files')} could not be judged. The first: ${oneLine(faults[0] ?? '', 300)}`,
      stops.length > 0 && 'Nothing was run. To lift a rule in a project: belay allow RULE',
    ],
    '\n\n',
  );
}

/** The busiest rule first, each with its latest examples. */
function byRule(stops: Stop[], examples: number): string[] {
  return [...new Set(stops.map(({ rule }) => rule))]
    .map((rule) => ({ rule, own: stops.filter((stop) => stop.rule === rule) }))
    .sort((a, b) => b.own.length - a.own.length)
    .map(({ rule, own }) => {
      const latest = own.toSorted((a, b) => (b.at ?? 0) - (a.at ?? 0));
      const lines = new Set(latest.map(({ command }) => `    ${oneLine(command, 110)}`));
      return joinLines([`  ${rule}: ${withCommas(own.length)}`, ...[...lines].slice(0, examples)]);
    });
}
