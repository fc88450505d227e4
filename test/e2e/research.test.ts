import { expect, test } from 'vitest';
import { PAPER, RAW, sealed } from '../features/research/packages.ts';
import { bash, claude, hasClient, modelSaw, write } from '../support/client.ts';
import { sandbox } from '../support/sandbox.ts';

test.skipIf(!hasClient)('the model hears of raw data that a script changed and of an off-pipeline figure', async () => {
  const script = "require('fs').appendFileSync(['data', 'raw', 'wages.csv'].join('/'), '3,99\\n');\n";
  const { project } = sealed(sandbox(), { 'code/tidy.cjs': script });
  const run = await claude(project, [bash('node code/tidy.cjs'), write(project, 'paper/main.tex', PAPER)]);

  const seen = modelSaw(run.requests.at(-1));
  expect(seen).toContain(`${RAW} was changed. Get it back with: git restore`);
  expect(seen).toContain('extra.png is saved by code/explore.R, which the pipeline never runs');
  expect(project.git('show', `HEAD:${RAW}`)).not.toContain('3,99');
  expect(project.git('ls-files', 'paper/main.tex')).toBe('paper/main.tex');
});
