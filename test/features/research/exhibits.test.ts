import { rmSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { PACKAGES, PAPER, PYTHON_PACKAGE, R_PACKAGE, replication } from './packages.ts';
import { states, tex } from './pipelines.ts';

const TREND = 'output/figures/trend.pdf';
const LIST = { 'exhibits.md': `- Figure 1: \`${TREND}\`\n- Table 1: output/tables/main.tex\n` };
const HOUR = 3600;

const age = (project, path, seconds) => {
  const time = Date.now() / 1000 - seconds;
  utimesSync(project.path(path), time, time);
};

test.each(PACKAGES)('$language: each exhibit is traced, and a changed script makes it stale', (layout) => {
  const { figure, table, extra } = layout.producers;
  const project = replication(sandbox(), layout, { ...LIST, 'paper/main.tex': PAPER });
  const decks = ['paper/main.tex'];
  expect(project.json('exhibits')).toMatchObject({
    exhibits: [
      { path: 'output/figures/by_men.pdf', state: 'unknown', script: figure, decks, problem: null },
      { path: 'output/figures/extra.png', state: 'off-pipeline', script: extra, steps: [], decks },
      { path: TREND, state: 'ok', script: figure, listed: true, decks },
      { path: 'output/tables/main.tex', state: 'ok', script: table, listed: true, decks },
    ],
    unreached: [extra],
  });
  project.write({ [figure]: `${layout.files[figure]}\nx = 1\n` });
  expect(states(project)).toMatchObject({ [TREND]: 'stale', 'output/tables/main.tex': 'ok' });
});

test('the chain is printed, and only a finding exits 1', () => {
  const project = replication(sandbox(), R_PACKAGE, LIST);
  const clean = project.belay('exhibits');
  expect(clean.status).toBe(0);
  expect(clean.stdout).toContain(`${TREND} (final)
  state     ok
  script    code/02_figures.R
  pipeline  code/00_master.R > code/02_figures.R`);
  expect(clean.stdout).toContain('never reaches:\n  code/explore.R');
  rmSync(project.path(TREND));
  expect(project.belay('exhibits')).toMatchObject({ status: 1, stdout: expect.stringContaining('state     missing') });
});

test('a pipeline that is not set or not there is named', () => {
  const project = sandbox().project();
  expect(project.belay('exhibits').stderr).toContain('Set [research] pipeline');
  expect(project.configure('[research]\npipeline = "run.sh"').belay('exhibits').stderr).toContain(
    'no script at run.sh',
  );
});

test('the file to set it in is the one that init wrote', () => {
  const project = sandbox().project('local', { optIn: false });
  project.check(project.belay('init', '--local'));
  expect(project.belay('exhibits').stderr).toContain('pipeline in .claude/belay.local.toml,');
});

describe('staleness', () => {
  const cloneOf = (project) => {
    project.git('clone', '-q', '.', '../clone');
    const clone = project.box.at(project.box.path('clone'));
    clone.check(clone.belay('trust'));
    return clone;
  };

  test('a clone is as fresh or as stale as its history says', () => {
    const project = replication(sandbox(), PYTHON_PACKAGE, LIST);
    project.commit('Restyle the table', { 'src/tables.py': `${PYTHON_PACKAGE.files['src/tables.py']}x = 1\n` });
    const clone = cloneOf(project);
    age(clone, TREND, HOUR);
    expect(states(clone)).toMatchObject({ [TREND]: 'ok', 'output/tables/main.tex': 'stale' });
  });

  test('the order of commits alone leaves an exhibit that is not listed unknown', () => {
    const project = replication(sandbox(), R_PACKAGE, { 'paper.tex': tex(`\\includegraphics{${TREND}}`) });
    project.commit('Restyle', { 'code/02_figures.R': `ggsave("${TREND}", width = 4)\n` });
    const clone = cloneOf(project);
    for (const path of [TREND, 'code/02_figures.R']) age(clone, path, -HOUR);
    expect(clone.belay('exhibits')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('unknown: it was committed before a change to code/02_figures.R'),
    });
  });

  test.each([
    [
      'comments and layout',
      (code) => `# Figure 1\n${code.replace('"trend.pdf", dpi=300', "\n  'trend.pdf', dpi = 300,\n")}`,
      'ok',
    ],
    ['what is in a loop', (code) => code.replace('    fig.savefig', 'fig.savefig'), 'stale'],
    ['a space in a string', (code) => code.replace('by_{', 'by_ {'), 'stale'],
  ])('before anything is seen, git tells whether a change is to code: %s', (_, change, state) => {
    const project = replication(sandbox(), PYTHON_PACKAGE, LIST);
    project.write({ 'src/figures.py': change(PYTHON_PACKAGE.files['src/figures.py']) });
    expect(states(project)[TREND]).toBe(state);
  });

  test('a checkout does not age an ignored exhibit', () => {
    const project = replication(sandbox(), R_PACKAGE, { ...LIST, '.gitignore': 'output/\n' });
    expect(states(project)[TREND]).toBe('ok');
    project.git('checkout', '-qb', 'other');
    project.commit('Try something', { 'code/02_figures.R': 'ggsave("trend.pdf")\n' });
    expect(states(project)[TREND]).toBe('stale');
    project.git('checkout', '-q', 'main');
    expect(states(project)[TREND]).toBe('ok');
  });

  test('a commit does not hide an edit, and building the same bytes again clears it', () => {
    const project = replication(sandbox(), R_PACKAGE, LIST);
    project.write({ 'code/02_figures.R': `ggsave("${TREND}")\n`, [TREND]: 'built before the edit' });
    age(project, TREND, 2 * HOUR);
    age(project, 'code/02_figures.R', HOUR);
    project.commit('Both at once');
    expect(states(project)[TREND]).toBe('stale');
    age(project, TREND, 0);
    expect(states(project)[TREND]).toBe('ok');
  });

  test('changed raw data ages what is built from it through other files, before and after it is sealed anew', () => {
    const project = replication(sandbox(), R_PACKAGE, { ...LIST, '.gitignore': 'data/\n' });
    project.belay('seal');
    rmSync(project.path('data/raw/wages.csv'));
    project.write({ 'data/raw/wages.csv': 'id,wage\n1,11\n' });
    expect(states(project)[TREND]).toBe('stale');
    project.belay('seal');
    expect(project.json('exhibits').exhibits.flatMap(({ path, problem }) => (problem ? [path, problem] : []))).toEqual([
      TREND,
      'is older than a change to data/raw/wages.csv',
    ]);
  });
});

test.each([
  ['[]', 'research.pipeline must not be empty'],
  ['3', 'research.pipeline must be text in quotes or a list in [ ]'],
  ['"a.R"\naccept = ["a.pdf"]', 'research.accept must be a table'],
])('pipeline = %j is refused', (value, message) => {
  const project = sandbox()
    .project()
    .write({ '.claude/belay.toml': `[research]\npipeline = ${value}` });
  expect(project.belay('trust').stderr).toContain(message);
});
