import { fileToEdit, type Workspace } from '../../../core/project/workspace.ts';
import { Problem } from '../../../core/system/errors.ts';
import { joinLines, listSome } from '../../../core/text/shape.ts';
import { count } from '../../../core/text/units.ts';
import { Audit, type Exhibit } from '../../../features/research/exhibits/audit.ts';
import { looseNumbers } from '../../../features/research/exhibits/loose-numbers.ts';
import { rebuild, type Rebuilt } from '../../../features/research/rebuild/rebuild.ts';
import { workspaceHere, type Command, type Result } from '../command.ts';

const MOST_NUMBERS = 20;

export const exhibits: Command<{ rebuild?: boolean }> = {
  usage: 'exhibits',
  summary: 'trace each figure and table to its script and the pipeline',
  example: 'belay exhibits',
  options: { '--rebuild': 'run the pipeline in a fresh copy, and compare each exhibit' },
  async run(cli, _args, options) {
    const workspace = workspaceHere(cli);
    if (!workspace.config.research.pipeline) {
      throw new Problem(`Set [research] pipeline in ${fileToEdit(workspace.project)}, then run: belay trust`);
    }
    const audit = await Audit.open(workspace);
    return options.rebuild ? describeRebuild(await rebuild(workspace, audit, cli.progress)) : trace(workspace, audit);
  },
};

async function trace({ project, config }: Workspace, audit: Audit): Promise<Result> {
  const all = await audit.everything();
  const unreached = audit.index.scripts.flatMap(({ path, reached }) => (reached === 'no' ? [path] : []));
  const numbers = looseNumbers(project.dir, audit, all);
  const papers = [...new Set(numbers.map(({ paper }) => paper))].map((paper) => {
    const values = numbers.flatMap((each) => (each.paper === paper ? `${each.value} (line ${each.line})` : []));
    return `${paper}: ${listSome(values, MOST_NUMBERS)}`;
  });
  const findings = all.filter(({ problem }) => problem).length;
  const unknown = all.filter(({ state }) => state === 'unknown').length;
  const sections = [
    ...all.map(chainOf),
    unreached.length > 0 && ['Scripts that the pipeline never reaches:', ...unreached].join('\n  '),
    papers.length > 0 && ['Numbers in the text that no output of the pipeline holds:', ...papers].join('\n  '),
    `${count(all.length, 'exhibit')}, ${count(findings, 'finding')}${unknown > 0 ? `, ${unknown} unknown` : ''}.`,
  ];
  const data = { pipeline: config.research.pipeline, exhibits: all, unreached, numbers };
  return { text: joinLines(sections, '\n\n'), data, failed: findings > 0 };
}

function chainOf({ path, state, reason, script, steps, decks, final, original }: Exhibit): string {
  const rows = [
    `${path}${final ? ' (final)' : ''}`,
    `state     ${state}${reason && state !== 'missing' ? `: it ${reason}` : ''}`,
    original !== undefined && `copy of   ${original}`,
    script !== null && `script    ${script}${state === 'unknown' ? ', perhaps' : ''}`,
    steps.length > 0 && `pipeline  ${steps.join(' > ')}`,
    decks.length > 0 && `used in   ${decks.join(', ')}`,
  ];
  return joinLines(rows, '\n  ');
}

function describeRebuild(rebuilt: Rebuilt): Result {
  const { exhibits: all, failed, rawChanged, projectChanged, kept } = rebuilt;
  const same = all.filter(({ result }) => result === 'same').length;
  const text = joinLines([
    ...all.map(({ path, result }) => `${result.padEnd(10)} ${path}`),
    failed !== null && `${failed} ended with an error.`,
    rawChanged.length > 0 && `The pipeline changed its copy of the raw data: ${listSome(rawChanged)}`,
    projectChanged.length > 0 && `These changed in the project meanwhile: ${listSome(projectChanged)}`,
    `${same} of ${count(all.length, 'exhibit')} came out the same.`,
    kept !== null && `The log, and what came out different, are in ${kept}`,
  ]);
  return { text, data: rebuilt, failed: kept !== null };
}
