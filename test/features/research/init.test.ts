import { afterAll, expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { PACKAGES } from './packages.ts';

const box = sandbox({ onCleanup: afterAll });
const DRAW = 'd <- read.csv("wages.csv")\nggsave("figures/a.pdf")\n';
const OTHER = 'ggsave("figures/b.pdf")\n';
const VERSIONS = { 'v1/run.R': 'source("f.R")', 'v1/f.R': DRAW, 'v2/run.R': 'source("f.R")', 'v2/f.R': DRAW };
const save = (name) => `write.csv(read.csv("in.csv"), "${name}")\n`;
let projects = 0;

const fresh = (files) => box.project(`p${projects++}`, { files, optIn: false });
const found = (files) => fresh({ 'paper.tex': '', ...files }).json('init').research;

test.each(PACKAGES)('$language: the pipeline is suggested', ({ files, pipeline }) => {
  const project = fresh(files);
  expect(project.belay('init').stdout).toContain(`The pipeline seems to be ${pipeline}.`);
  expect(project.read('.claude/belay.toml')).toContain(`# pipeline = "${pipeline}"`);
});

test.each([
  [
    ['code/master.do'],
    { 'code/master.do': 'cd fig\ndo master', 'code/fig/master.do': 'do a', 'code/fig/a.do': 'graph export a.pdf' },
  ],
  [['a/run.R', 'b/run.R'], { 'a/run.R': 'source("f.R")', 'a/f.R': DRAW, 'b/run.R': 'source("f.R")', 'b/f.R': OTHER }],
  [
    ['00_wages.R'],
    { '00_wages.R': 'source("a.R"); source("b.R"); source("c.R")', 'a.R': DRAW, 'b.R': DRAW, 'c.R': DRAW },
  ],
  [['1_clean.R', '2_draw.R'], { '1_clean.R': 'write.csv(d, "wages.csv")', '2_draw.R': DRAW, 'try.R': '' }],
  [['src/**'], { 'src/01_a.R': DRAW, 'src/plots/b.R': DRAW }],
  [['Snakefile'], { Snakefile: 'rule all:\n  script: "src/{name}.R"', 'src/f.R': DRAW }],
  [
    ['code'],
    { Makefile: 'paper.pdf:\n\tlatexmk paper', 'code/figure.R': DRAW, 'old/run.R': 'source("f.R")', 'old/f.R': DRAW },
  ],
  [['v2/run.R'], { ...VERSIONS, 'README.md': 'Start v2/run.R.' }],
  [
    ['code/master.do'],
    { 'code/master.do': 'do a\ndo b', 'code/a.do': 'save a', 'code/b.do': 'use a\nsave b', 'code/try.R': DRAW },
  ],
  [
    ['code', 'prepare'],
    { 'code/f.R': DRAW, 'prepare/p.R': save('panel.csv'), 'slides/s.R': OTHER, 'z_old/f.R': OTHER },
  ],
  [
    ['draw/master.R', 'sample/0_run_sample.R'],
    {
      'draw/master.R': 'source("f.R")',
      'draw/f.R': DRAW,
      'sample/0_run_sample.R': 'source("a.R"); source("b.R")',
      'sample/a.R': save('a.csv'),
      'sample/b.R': save('b.csv'),
    },
  ],
  [
    ['code'],
    {
      'code/run_some.R': 'source("a.R"); source("b.R")',
      'code/a.R': save('a.csv'),
      'code/b.R': save('b.csv'),
      'code/f.R': DRAW,
    },
  ],
  [['code/s/run.R'], { 'code/s/run.R': 'source("f.R")', 'code/s/f.R': DRAW, 'code/sent/s/f.R': DRAW }],
  [['draw.R', 'models.R'], { 'draw.R': DRAW, 'models.R': 'lm(y ~ x, read.csv("wages.csv"))' }],
])('the pipeline is %j', (pipeline, files) => expect(found(files).pipeline).toEqual(pipeline));

test('numbered scripts are a sign of research', () => {
  expect(fresh({ 'src/01_clean.py': 'read_csv("a.csv")' }).json('init').research.pipeline).toEqual(['src']);
});

test('of two masters that make the same exhibits, neither is chosen', () => {
  const project = fresh({ 'paper.tex': '', ...VERSIONS });
  expect(project.belay('init').stdout).toContain(
    'The pipeline could be v1/run.R or v2/run.R, so the exhibit rules are off',
  );
  expect(project.read('.claude/belay.toml')).not.toContain('pipeline');
});

test.each([
  [['data/raw_data'], { 'data/raw_data/a.csv': '', 'data/clean/a.csv': '' }],
  [['study/0_Raw Data'], { 'study/0_Raw Data/a.csv': '' }],
  [['data'], { 'data/wages.csv': '' }],
  [['src/data'], { 'src/data/wages.csv': '', 'b.R': 'write.csv(d, "build/data/panel.csv")' }],
  [['data/tax/raw', 'raw_data'], { '.gitignore': '# raw\r\n/raw_data\r\ndata/tax/raw/big.csv\r\n*.log\r\n' }],
  [['data/input'], { '.gitignore': 'data/*\n', 'b.R': 'fwrite(fread("data/input/a.csv"), "data/b.csv")' }],
  [['input'], { '.gitignore': 'input/*\n' }],
  [[], { '.gitignore': 'data/\n', 'b.do': 'save "$data/panel.dta"' }],
  [['data/census'], { 'data/census/a.csv': '', 'data/panel.csv': '', 'b.R': 'write.csv(d, "data/panel.csv")' }],
  [[], { 'data-raw/prepare.R': '', 'data/processed/a.csv': '' }],
  [
    ['data/codes', 'data/raw'],
    { 'data/raw/a.csv': '', 'data/codes/c.csv': '', 'data/mine/m.csv': '', 'b.R': 'read.csv("data/codes/c.csv")' },
  ],
  [
    ['data/raw'],
    {
      'data/raw/a.csv': '',
      'data/years/y1.csv': '',
      'b.R': 'read.csv("data/years/y1.csv")\nwrite.csv(d, paste0(name, ".csv"))',
    },
  ],
  [['wages.csv'], { 'wages.csv': '', 'panel.csv': '', 'b.R': save('panel.csv'), 'c.R': 'read.csv("panel.csv")' }],
  [['data/a.csv'], { 'data/a.csv': '', 'paths.do': 'global d "$root/data"', 'b.do': 'save "$d/panel"' }],
  [
    ['data/a.csv'],
    {
      'data/a.csv': '',
      'data/b.csv': '',
      'config.py': 'D = ROOT / "data"',
      'b.py': 'd.to_stata(config.D / "c.dta")\nread_csv(f)\nstore(d, "b.csv")',
    },
  ],
  [['data/raw'], { 'README.md': 'Put the extract into `data/raw/`.' }],
  [[], { 'b.do': 'use "C:/Dropbox/rawdata/a.dta"' }],
  [['unprocessed'], { 'unprocessed/cbs/a.csv': '' }],
  [['input/a.rds'], { 'input/a.rds': '', 'input/b.rds': '', 'b.R': 'saveRDS(readRDS("input/a.rds"), "input/b.rds")' }],
  [[], { '.gitignore': 'data/\ntmp/raw_data/\n' }],
])('the raw data is %j', (raw, files) => expect(found({ 'a.R': DRAW, ...files }).raw).toEqual(raw));

test('what init says it protected is protected at once, along with what was before', async () => {
  const project = fresh({ 'raw data/a.csv': '', 'run.do': 'use a' });
  expect(project.belay('init').stdout).toContain('Protected as raw data: raw data.');
  const session = project.session();
  for (const path of ['"raw data/a.csv"', 'data/raw/b.csv']) {
    expect((await session.check('Bash', { command: `echo 1 > ${path}` })).block).toContain('read-only');
  }
});

test('it says when it finds nothing, but only in a research project', () => {
  expect(fresh({ 'a.do': 'use wages\n' }).belay('init').stdout).toMatch(
    /Found no folder of raw data.*\nFound no pipeline/,
  );
  const app = fresh({
    'main.py': 'print(1)',
    Makefile: 'test:\n\tpython main.py',
    'data/a.csv': '',
    'res/raw/a.ogg': '',
  });
  expect(app.belay('init').stdout).not.toMatch(/raw data|pipeline/);
  expect(app.read('.claude/belay.toml')).not.toMatch(/^readonly|pipeline/m);
});
