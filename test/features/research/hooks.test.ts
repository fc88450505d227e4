import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';
import { PACKAGES, PAPER, R_PACKAGE, RAW, replication, sealed } from './packages.ts';

const QUIET = { status: 0, stdout: '' };

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('both sides hear once of raw data that a command changed, even one that failed', async () => {
    const { project, session } = sealed(sandbox({ warm }));
    expect(await session.send('PostToolUse')).toMatchObject(QUIET);
    project.write({ [RAW]: 'id,wage\n1,10\n2,15\n', 'data/raw/new.csv': '' });
    const { agent, person } = await session.send('PostToolUseFailure');
    for (const text of [agent, person])
      expect(text).toMatch(/new\.csv was added.*\n.*wages\.csv was changed.*git restore/);
    expect(await session.send('PostToolUse')).toMatchObject(QUIET);
  });

  test('a script that rewrites or removes the manifest hides nothing', async () => {
    const { project, session } = sealed(sandbox({ warm }));
    rmSync(project.path('.claude/belay.sha256'));
    rmSync(project.path(RAW));
    expect((await session.send('PostToolUse')).agent).toMatch(/belay\.sha256 was removed.*\n.*wages\.csv was removed/);
  });

  test('a deck is told of once, and only what is off the pipeline is named', async () => {
    const session = replication(sandbox({ warm }), R_PACKAGE).session();
    const { agent } = await session.write('paper/main.tex', PAPER);
    expect(agent.match(/^- .*/gm)).toEqual([
      '- output/figures/extra.png is saved by code/explore.R, which the pipeline never runs.',
    ]);
    expect(await session.write('paper/main.tex', `${PAPER}%`)).toMatchObject(QUIET);
    expect(await session.write('README.md', '![](output/figures/extra.png)')).toMatchObject(QUIET);
  });

  test('writing the list names what is missing or off the pipeline', async () => {
    const session = replication(sandbox({ warm }), R_PACKAGE).session();
    const { agent } = await session.write('exhibits.md', '- trend.pdf\n- extra.png\n- output/figures/gone.pdf\n');
    expect(agent.match(/^- \S+ is \w+/gm)).toEqual([
      '- output/figures/extra.png is saved',
      '- output/figures/gone.pdf is missing',
    ]);
  });
});

test.each(PACKAGES)('$language: a deck passes until it includes an off-pipeline figure', async (layout) => {
  const session = replication(sandbox(), layout).session();
  expect(await session.write('talk.qmd', '![](output/figures/trend.pdf)\n')).toMatchObject(QUIET);
  expect((await session.write('talk.qmd', '![](output/figures/extra.png)\n')).agent).toContain(layout.producers.extra);
});

test('the feedback rules can be turned off', async () => {
  const off = '[guard.rules]\n"research/deck-from-pipeline" = "off"\n"research/no-stale-canon" = "off"';
  const session = replication(sandbox(), R_PACKAGE, {}, off).session();
  expect(await session.write('paper/main.tex', PAPER)).toMatchObject(QUIET);
  expect(await session.write('exhibits.md', '- gone.pdf\n')).toMatchObject(QUIET);
});

test('a checkout that lacks the pipeline is told so once, and that is no fault', async () => {
  const project = replication(sandbox(), R_PACKAGE);
  rmSync(project.path(R_PACKAGE.pipeline));
  const session = project.session();
  expect((await session.write('paper/main.tex', PAPER)).person).toContain('exhibit rules are off. There is no script');
  expect(await session.write('paper/main.tex', `${PAPER}%`)).toMatchObject(QUIET);
  expect(project.box.notes('fault')).toEqual([]);
});
