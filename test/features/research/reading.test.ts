import { parse } from 'valibot';
import { describe, expect, test } from 'vitest';
import { configSchema } from '../../../lib/core/config/schema.ts';
import { createSystem } from '../../../lib/core/system/system.ts';
import { Audit } from '../../../lib/features/research/exhibits/audit.ts';
import { LANGUAGES } from '../../../lib/features/research/scripts/languages.ts';
import { readScript } from '../../../lib/features/research/scripts/script.ts';
import { sourceOf } from '../../../lib/features/research/scripts/source.ts';
import { sandbox } from '../../support/sandbox.ts';

async function audit(files, pipeline = 'run.sh') {
  const box = sandbox({ install: false });
  const dir = box.at(box.path('p')).write({ 'run.sh': 'Rscript a.R\n', ...files }).dir;
  const workspace = {
    ...createSystem(box.env),
    project: { root: dir, dir },
    config: parse(configSchema, { research: { pipeline } }),
  };
  return (await Audit.open(workspace)).everything();
}

const included = async (files) => (await audit(files)).filter(({ decks }) => decks.length > 0);
const listed = async (files) => (await audit(files)).filter((exhibit) => exhibit.listed);

describe('what a deck includes', () => {
  const TABLE = '% generated\n\\begin{table}\\begin{tabular}{l}\\end{tabular}\\end{table}';
  test.each([
    ['talk.tex', '\\includegraphics<2>[trim={1 2 3 4}]\n{figs/a}', ['figs/a.png']],
    ['talk.tex', '\\newcommand{\\figs}{figs}\\includegraphics{\\figs/a.png}', ['figs/a.png']],
    ['talk.tex', '\\newcommand{\\fig}[1]{\\includegraphics{#1}}', []],
    ['talk.tex', '\\iffalse\\includegraphics{figs/a}\\fi\\begin{comment}\\input{t}\\end{comment}', []],
    ['talk.tex', '\\input{preamble}\\input{parts/results}', ['figs/a.png', 't.tex']],
    ['talk.tex', '\\includegraphics{figs/village.jpg}\\includegraphics{figs/NBER-logo.png}', []],
    ['talk.qmd', '![A [b]](figs/a.png "Title"){width=50%}\n<!-- ![](figs/b.png) -->', ['figs/a.png']],
    ['talk.qmd', '```{r}\nknitr::include_graphics("figs/a.png")\n# include_graphics("b.png")\n```', ['figs/a.png']],
    ['talk.md', '```\n![](figs/a.png)\n```\n`![](figs/a.png)` ![](https://example.com/x.png)', []],
    ['slides/talk.md', '![](../figs/my%20plot.png) ![](/figs/a.png)', ['figs/my plot.png', 'figs/a.png']],
    ['talk.html', '<IMG class="x"\n src=\'figs/a.png?v=2\'><!-- <img src="b.png"> -->', ['figs/a.png']],
  ])('%s: %s', async (deck, text, expected) => {
    const exhibits = await audit({
      [deck]: text,
      'figs/a.png': '',
      'figs/my plot.png': '',
      't.tex': TABLE,
      'preamble.tex': '\\usepackage{booktabs}',
      'parts/results.tex': '\\section{Results}\\includegraphics{figs/a}\\input{t}',
    });
    expect(exhibits.flatMap(({ path, decks }) => (decks.includes(deck) ? path : []))).toEqual(expected.toSorted());
  });
});

test.each([
  [
    'a JPEG where scripts save JPEGs',
    '\\includegraphics{b.jpeg}\\includegraphics{me.jpg}',
    { 'a.R': 'ggsave("a.jpeg")' },
    ['b.jpeg'],
  ],
  [
    'a table with a preamble',
    '\\input{t}',
    { 't.tex': '\\documentclass{standalone}\n\\input{macros}\n\\begin{tabular}{ll}\nN & 9 \\\\\n\\end{tabular}' },
    ['t.tex'],
  ],
  ['a drawing', '\\includegraphics{design.drawio.pdf}', {}, []],
  ['a table of words', '\\input{tables/t}', { 'tables/t.tex': '1 & wage \\\\\n2 & hours \\\\' }, []],
])('what counts as an exhibit: %s', async (_, text, files, expected) => {
  const exhibits = await included({ 'paper.tex': `\\documentclass{article}${text}`, ...files });
  expect(exhibits.map(({ path }) => path)).toEqual(expected);
});

test.each([
  ['unknown', 'a bitmap that may be a screenshot', 'figs/survey.png', {}],
  ['off-pipeline', 'a bitmap among those that scripts save', 'figs/survey.png', { 'a.R': 'ggsave("figs/a.png")' }],
  ['off-pipeline', 'a bitmap that is named as a result', 'figs/effect.png', {}],
  ['unknown', 'a step that is run by its stem', 'b.pdf', { 'a.R': 'step("02_b")', '02_b.R': 'ggsave("b.pdf")' }],
  [
    'unknown',
    'a folder that is sourced',
    'b.pdf',
    { 'a.R': 'lapply(list.files("R"), source)', 'R/b.R': 'ggsave("b.pdf")' },
  ],
  ['unknown', 'draws that no session saw', 'b.pdf', { 'a.R': 'x <- rnorm(9)\nggsave("b.pdf")' }],
  ['made-up', 'draws that stand in', 'b.pdf', { 'a.R': '# Fake data\nx <- rnorm(9)\nggsave("b.pdf")' }],
  ['ok', 'draws in a model', 'b.pdf', { 'a.R': 'equilibrium <- mean(rnorm(9))\nggsave("b.pdf")' }],
  ['unknown', 'a notebook of a kind that is not read', 'b.pdf', { 'analysis.org': '#+begin_src R :file b.pdf' }],
])('%s: %s', async (state, _, path, files) => {
  expect(await included({ 'talk.md': `![](${path})`, [path]: '', ...files })).toMatchObject([{ path, state }]);
});

test('a figure is unknown, and not missing, where the whole folder beside the paper is absent', async () => {
  const files = { 'paper/talk.md': '![](linked/a.pdf)', 'out/a.pdf': '', 'a.R': 'ggsave("out/a.pdf")' };
  expect(await included(files)).toMatchObject([{ state: 'unknown' }]);
  expect(await included({ ...files, 'paper/linked/b.pdf': '' })).toMatchObject([{ state: 'missing' }]);
});

test('a missing figure is named where a script would save it, and a sample deck is not read', async () => {
  const paper = '\\documentclass{article}\\graphicspath{{figs/}}\\includegraphics{figs/a.pdf}';
  const files = { 'out/p.tex': paper, 'a.R': 'ggsave("out/figs/a.pdf")', 'example_slides/s.md': '![](gone.pdf)' };
  expect(await included(files)).toMatchObject([{ path: 'out/figs/a.pdf', state: 'missing' }]);
});

test('a clipping among the pictures is unknown, and an old draft is not read', async () => {
  const files = { 'talk.md': '![](pics/news.png)', 'pics/news.png': '', 'talk_old.md': '![](gone.pdf)' };
  expect(await included(files)).toMatchObject([{ path: 'pics/news.png', state: 'unknown' }]);
});

test.each([
  ['c', ['ok', 'off-pipeline']],
  ['c/**', ['ok', 'ok']],
  [
    ['c/1_a.R', 'c/b.R'],
    ['ok', 'ok'],
  ],
])('what pipeline = %j reaches', async (pipeline, states) => {
  const files = {
    'c/1_a.R': 'pdf("a.pdf")',
    'c/b.R': 'pdf("b.pdf")',
    'a.pdf': 'a',
    'b.pdf': 'b',
    'exhibits.md': 'a.pdf, b.pdf',
  };
  expect((await audit(files, pipeline)).map(({ state }) => state)).toEqual(states);
});

describe('where out/f1.pdf comes from', () => {
  test.each([
    ['a name in a variable', { 'a.R': 'f <- "out/f1.pdf"\nggsave(f)' }, 'ok'],
    ["another machine's path", { 'a.R': 'pdf("C:\\\\Users\\\\me\\\\p\\\\out\\\\f1.pdf")' }, 'ok'],
    ['a notebook', { 'run.sh': 'papermill n.ipynb', 'n.ipynb': notebook('plt.savefig("out/f1.pdf")') }, 'ok'],
    ['a chunk', { 'run.sh': 'quarto render r.qmd', 'r.qmd': '```{python}\nplt.savefig("out/f1")\n```' }, 'ok'],
    ['a nested make', { 'run.sh': 'make -C c', 'c/Makefile': 'x:\n\tjulia f.jl', 'c/f.jl': 'savefig("f1.pdf")' }, 'ok'],
    [
      'subprocess',
      { 'run.sh': 'python m.py', 'm.py': 'subprocess.run(["Rscript", "b.R"])', 'b.R': 'pdf("f1.pdf")' },
      'ok',
    ],
    ['a path that is passed in', { 'a.R': 'save <- function(path) ggsave(path)' }, 'unknown'],
    ['a function that is not in the table', { 'a.R': 'export_plot(p, "f1")' }, 'unknown'],
    [
      'a script that is run by a variable',
      { 'a.R': 'for (f in dir("c")) source(f)', 'c/b.R': 'pdf("f1.pdf")' },
      'unknown',
    ],
    ['a copy', { 'run.sh': 'Rscript a.R\ncp build/* out/', 'a.R': 'pdf("build/f1.pdf")' }, 'unknown'],
    ['the same name in another folder', { 'a.R': 'pdf("build/f1.pdf")' }, 'unknown'],
    ['an identical copy', { 'a.R': 'pdf("build/f1.pdf")', 'build/f1.pdf': '' }, 'ok'],
    ['an identical copy under another name', { 'a.R': 'pdf("build/gap.pdf")', 'build/gap.pdf': '' }, 'ok'],
    ['a copy that differs', { 'a.R': 'pdf("build/f1.pdf")', 'build/f1.pdf': 'newer' }, 'stale'],
    ['another format', { 'a.R': 'postscript("out/f1.eps")' }, 'unknown'],
    [
      'a variable that a branch sets',
      { 'a.R': 'if (x) {\n  n <- "1"\n} else {\n  n <- "2"\n}\npdf(paste0("out/f", n, ".pdf"))' },
      'unknown',
    ],
    [
      'a computed local',
      { 'run.sh': 'stata -b do a', 'a.do': 'local n = substr("12", 1, 1)\ngraph export "out/f`n\'.pdf"' },
      'unknown',
    ],
    [
      "a command of the authors' own",
      { 'run.sh': 'stata -b do a', 'a.do': 'qui drawit 1\n', 'ado/drawit.ado': 'graph export out/f1.pdf' },
      'ok',
    ],
    ['using', { 'run.sh': 'julia r.jl', 'r.jl': 'using CSV, Study', 'src/Study.jl': 'savefig("out/f1.pdf")' }, 'ok'],
    [
      '%run',
      { 'run.sh': 'papermill n.ipynb', 'n.ipynb': notebook('%run draw'), 'draw.py': 'savefig("out/f1.pdf")' },
      'ok',
    ],
    [
      'Snakemake',
      {
        'run.sh': 'snakemake',
        Snakefile: 'rule f:\n  output: "out/f1.pdf"\n  script: "b.R"',
        'b.R': 'ggsave(snakemake@output[[1]])',
      },
      'ok',
    ],
    [
      'SCons',
      {
        'run.sh': 'scons',
        SConstruct: 'SConscript(dirs=parts)',
        's/SConscript': "env.R(target='#out/f1.pdf', source='b.R')",
        's/b.R': '',
      },
      'unknown',
    ],
    [
      'a folder that the shell works out',
      { 'run.sh': 'TOP="$(cd "$(dirname "$0")" && pwd)"\nRscript "$TOP/c/b.R"', 'c/b.R': 'pdf("f1.pdf")' },
      'ok',
    ],
    ['a language that belay does not read', { 'draw.m': 'print(name)' }, 'unknown'],
    ['a line that is commented out', { 'a.R': '# ggsave("out/f1.pdf")' }, 'off-pipeline'],
    ['a table with an unknown name', { 'a.R': 'etable(m, file = path)' }, 'off-pipeline'],
  ])('%s', async (_, files, state) => {
    const exhibits = await included({ 'talk.md': '![](out/f1.pdf)', 'out/f1.pdf': '', ...files });
    expect(exhibits).toMatchObject([{ path: 'out/f1.pdf', state }]);
  });

  test('a figure that is not built yet is missing, under the name that a script gives it', async () => {
    const paper = '\\documentclass{article}\\graphicspath{{out/}}\\includegraphics{f1}\\includegraphics{f2}';
    expect(await included({ 'a.R': 'png("out/f1.png")', 't.tex': paper })).toMatchObject([
      { path: 'out/f1.png', script: 'a.R', problem: 'is missing' },
      { path: 'out/f2.pdf', problem: 'is missing, and is saved by no script' },
    ]);
  });

  test.each([
    '\\includegraphics{\\overleaf/f1}',
    '\\includegraphics{../../drive/f1.pdf}',
    '\\graphicspath{{C:/me/}}\\includegraphics{f1}',
  ])('one whose folder is out of sight is unknown: %s', async (line) => {
    const exhibits = await included({ 't.tex': `\\documentclass{article}${line}` });
    expect(exhibits).toMatchObject([{ state: 'unknown', problem: null }]);
  });
});

describe('the list of final exhibits', () => {
  test.each([
    '1. **Figure 1** (out/fig_1.pdf), from data/raw/x.csv, in paper.tex and paper.pdf.',
    '| No. | File |\n| - | - |\n| 1 | `out/fig_1.pdf` |',
    '* [Wages](./out/fig_1.pdf), see https://example.com/a.pdf',
    '\uFEFF# Final\r\n\r\n- [x] out\\fig_1.pdf\r\n',
    '- fig\\_1.pdf\n- ~~old.pdf~~\n\n<!-- older.pdf -->',
    '```\nout/fig_*.pdf\n```',
  ])('%j', async (list) => {
    const exhibits = await listed({ 'exhibits.md': list, 'out/fig_1.pdf': '', 'paper.tex': '\\section{A}' });
    expect(exhibits.map(({ path }) => path)).toEqual(['out/fig_1.pdf']);
  });

  test('a table counts whatever it holds', async () => {
    const exhibits = await listed({ 'exhibits.md': '- out/n.tex', 'out/n.tex': '42', 'a.R': 'cat(n, file = "n.tex")' });
    expect(exhibits).toMatchObject([{ path: 'out/n.tex', script: 'a.R' }]);
  });

  test('a name may have spaces', async () => {
    const exhibits = await listed({ 'exhibits.md': '- Figure 2 out/event study.pdf', 'out/event study.pdf': '' });
    expect(exhibits).toMatchObject([{ path: 'out/event study.pdf', state: 'off-pipeline' }]);
  });
});

function notebook(code) {
  return JSON.stringify({ cells: [{ cell_type: 'code', source: [code] }] });
}

describe('a script with brackets or quotes left open', () => {
  const saved = (text, language) => readScript(sourceOf(text, LANGUAGES[language])).outputs.map(({ path }) => path);

  test.each([
    ['r', 'ggsave("a.png")\n', 'ggsave('],
    ['r', 'ggsave("a.png")\n', 'x <- (\nggsave(x)\n'],
    ['r', 'ggsave("a.png")\n', '"\\'],
    ['python', 'plt.savefig("a.png")\n', 'p.write_text('],
  ])('%s: %j keeps its output before 200 KB of %j', (language, start, rest) => {
    expect(saved(start + rest.repeat(200_000 / rest.length), language)[0]).toBe('a.png');
  });
});
