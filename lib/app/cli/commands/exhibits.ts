import { Problem } from '../../../core/system/errors.ts';
import { joinLines } from '../../../core/text/shape.ts';
import { count } from '../../../core/text/units.ts';
import { Audit, type Exhibit } from '../../../features/research/exhibits/audit.ts';
import { workspaceHere, type Command } from '../command.ts';

export const exhibits: Command = {
  usage: 'exhibits',
  summary: 'trace each figure and table to its script and the pipeline',
  example: 'belay exhibits',
  async run(cli) {
    const workspace = workspaceHere(cli);
    const { pipeline } = workspace.config.research;
    if (!pipeline) throw new Problem('Set [research] pipeline in .claude/belay.toml, then run: belay trust');
    const audit = await Audit.open(workspace, pipeline);
    const all = await audit.everything();
    const unreached = audit.index.scripts.flatMap(({ path, reached }) => (reached === 'no' ? [path] : []));
    const findings = all.filter(({ problem }) => problem).length;
    const sections = [
      ...all.map(chainOf),
      unreached.length > 0 && ['Scripts that the pipeline never reaches:', ...unreached].join('\n  '),
      `${count(all.length, 'exhibit')}, ${count(findings, 'finding')}.`,
    ];
    return { text: joinLines(sections, '\n\n'), data: { pipeline, exhibits: all, unreached }, failed: findings > 0 };
  },
};

function chainOf({ path, state, problem, script, steps, decks, listed }: Exhibit): string {
  const rows = [
    `${path}${listed ? ' (final)' : ''}`,
    `state     ${state}${problem && state !== 'missing' ? `: it ${problem}` : ''}`,
    script !== null && `script    ${script}${state === 'unknown' ? ', perhaps' : ''}`,
    steps.length > 0 && `pipeline  ${steps.join(' > ')}`,
    decks.length > 0 && `used in   ${decks.join(', ')}`,
  ];
  return joinLines(rows, '\n  ');
}
