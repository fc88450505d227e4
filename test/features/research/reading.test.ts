import { parse } from 'valibot';
import { describe, expect, test } from 'vitest';
import { configSchema } from '../../../lib/core/config/schema.ts';
import { createSystem } from '../../../lib/core/system/system.ts';
import { Audit } from '../../../lib/features/research/exhibits/audit.ts';
import { LANGUAGES } from '../../../lib/features/research/scripts/languages.ts';
import { readScript } from '../../../lib/features/research/scripts/script.ts';
import { sourceOf } from '../../../lib/features/research/scripts/source.ts';
import { sandbox } from '../../support/sandbox.ts';

function audit(files, pipeline = 'run.sh') {
  const box = sandbox({ install: false });
  const dir = box.at(box.path('p')).write({ 'run.sh': 'Rscript a.R\n', ...files }).dir;
  const workspace = { ...createSystem(box.env), project: { root: dir, dir }, config: parse(configSchema, {}) };
  return Audit.open(workspace, pipeline);
}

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
    const project = await audit({
      [deck]: text,
      'figs/a.png': '',
      'figs/my plot.png': '',
      't.tex': TABLE,
      'preamble.tex': '\\usepackage{booktabs}',
      'parts/results.tex': '\\section{Results}\\includegraphics{figs/a}\\input{t}',
    });
    expect(project.inDeck(deck).map(({ path }) => path)).toEqual(expected);
  });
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
    ['the same name in another folder', { 'a.R': 'pdf("build/f1.pdf")' }, 'off-pipeline'],
    ['a line that is commented out', { 'a.R': '# ggsave("out/f1.pdf")' }, 'off-pipeline'],
    ['a table with an unknown name', { 'a.R': 'etable(m, file = path)' }, 'off-pipeline'],
  ])('%s', async (_, files, state) => {
    const project = await audit({ 'talk.md': '![](out/f1.pdf)', 'out/f1.pdf': '', ...files });
    expect(project.inDeck('talk.md')).toMatchObject([{ path: 'out/f1.pdf', state }]);
  });

  test('a figure that is not built yet is found by its name', async () => {
    const project = await audit({ 'a.R': 'png("out/f1.png")', 't.tex': '\\includegraphics{f1}\\includegraphics{f2}' });
    expect(project.inDeck('t.tex').map(({ state }) => state)).toEqual(['ok', 'off-pipeline']);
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
    const project = await audit({ 'exhibits.md': list, 'out/fig_1.pdf': '', 'paper.tex': '\\section{A}' });
    expect((await project.inCanon()).map(({ path }) => path)).toEqual(['out/fig_1.pdf']);
  });

  test('a table counts whatever it holds', async () => {
    const project = await audit({ 'exhibits.md': '- out/n.tex', 'out/n.tex': '42', 'a.R': 'cat(n, file = "n.tex")' });
    expect(await project.inCanon()).toMatchObject([{ path: 'out/n.tex', script: 'a.R' }]);
  });

  test('a name may have spaces', async () => {
    const project = await audit({ 'exhibits.md': '- Figure 2 out/event study.pdf', 'out/event study.pdf': '' });
    expect(await project.inCanon()).toMatchObject([{ path: 'out/event study.pdf', state: 'off-pipeline' }]);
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
