import { afterAll, describe, expect, test } from 'vitest';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';
import { R_PACKAGE, replication } from './packages.ts';

const OFF_BOOK = 'research/no-off-book-exhibit';
const FABRICATED = 'research/no-fabricated-exhibit';
const FAKE = 'x <- rnorm(100)\nggsave("output/figures/f.pdf")\n';

const box = sandbox({ warm: true, onCleanup: afterAll });
const project = replication(box, R_PACKAGE, { 'code/fake.R': FAKE });
const session = project.session();
box.write({ 'plot.py': 'plt.savefig("output/f.png")', 'look.py': 'print(1)', 'plot.do': 'graph export f.pdf' });

const verdict = async (call) => (await call).block?.match(/research\/[\w-]+/)?.[0] ?? (await call).block;
const run = (command, on = session) => verdict(on.check('Bash', { command }));
const write = (name, content) => verdict(session.check('Write', { file_path: project.path(name), content }));

describe('no-off-book-exhibit', () => {
  test.each([
    `python3 -c "import matplotlib.pyplot as plt; plt.savefig('output/figures/f.png')"`,
    `uv run python - <<'EOF'\nout = Path("output") / "tables"\ndf.to_latex(out / "t.tex")\nEOF`,
    `python3 -c "df.to_csv('output/tables/t.csv')"`,
    `Rscript -e 'ggsave(here("output", paste0(name, ".pdf")))'`,
    `cd output && R --vanilla <<EOF\nstargazer(m, out = "t.tex")\nEOF`,
    `julia -e 'savefig(p, "output/f.pdf")'`,
    `stata -q <<EOF\nesttab using output/t.tex, replace\nEOF`,
    'python3 ~/plot.py',
    'stata-mp -b do ~/plot.do',
    `cat > "$BELAY_SCRATCH/p.R" <<EOF\npdf("output/f.pdf")\nEOF\nRscript "$BELAY_SCRATCH/p.R"`,
  ])('denies %s', async (command) => expect(await run(command)).toBe(OFF_BOOK));

  test.each([
    `python3 -c "print(pd.read_csv('data/raw/wages.csv').describe().to_latex())"`,
    `python3 -c "plt.savefig('$BELAY_SCRATCH/f.png')"`,
    `python3 -c 'plt.savefig(os.path.join(os.environ["BELAY_SCRATCH"], "f.png"))'`,
    `python3 -c "plt.savefig('/tmp/look.png')"`,
    `python3 -c "plt.savefig(sys.argv[1])" "$OUT"`,
    `python3 -c "print('plt.savefig(1)')"`,
    `python3 -c "df.to_csv('data/clean/x.csv')"`,
    `Rscript -e 'stargazer(m, type = "text"); print(xtable(d)); pdf(NULL)'`,
    `Rscript -e 'setwd(tempdir()); ggsave("f.png")'`,
    `Rscript -e 'source("code/02_figures.R")'`,
    `julia -e 'savefig(p, joinpath(ENV["BELAY_SCRATCH"], "f.png"))'`,
    `stata -q <<EOF\nsummarize\nesttab m1\nEOF`,
    'Rscript code/02_figures.R',
    'python3 ~/look.py',
    `grep -rn 'savefig("f.png")' code`,
  ])('passes %s', async (command) => expect(await run(command)).toBeUndefined());
});

describe('no-fabricated-exhibit', () => {
  const [R, PY, DO, JL] = ['ggsave("f.pdf")', 'plt.savefig("f.pdf")', 'graph export f.pdf', 'savefig("f.pdf")'];

  test.each([
    ['f.R', `d <- data.frame(wage = rnorm(100))\n${R}`],
    ['f.R', `# Placeholder numbers\nd <- c(0.12, 0.3)\n${R}`],
    ['f.py', `rng = np.random.default_rng(1)\ny = rng.normal(size=9)\n${PY}`],
    ['f.py', `try:\n  d = pd.read_csv(p)\nexcept OSError:\n  d = np.random.rand(9)\n${PY}`],
    ['f.py', `# Simulate some numbers until the real data arrives\ny = np.random.rand(9)\n${PY}`],
    ['f.do', 'clear\nset obs 100\ngen wage = rnormal()\nesttab using t.tex'],
    ['f.jl', `y = randn(100)\n${JL}`],
    ['f.py', `y = np.random.normal(size=9)\nplt.title("Illustrative trends")\n${PY}`],
    ['f.R', '# Fake data for now\nwrite.csv(data.frame(x = rnorm(9)), "data/clean/x.csv")'],
  ])('denies %s: %s', async (name, code) => expect(await write(`code/${name}`, code)).toBe(FABRICATED));

  test.each([
    ['f.R', `d <- read.csv(p)\nb <- replicate(99, mean(sample(d$x, replace = TRUE)) + rnorm(1))\n${R}`],
    ['f.R', `# No fake data here\nplot(jitter(x) + runif(9))\n${R}`],
    ['f.R', `# Synthetic control, with a dummy for each state\nw <- runif(9)\n${R}`],
    ['f.R', 'x <- rnorm(100)\nprint(mean(x))'],
    ['assign.R', 'write.csv(data.frame(treated = rbinom(9, 1, 0.5)), "data/clean/arms.csv")'],
    ['simulation.R', `# Fake data with a known effect\nx <- rnorm(100)\n${R}`],
    ['f.py', `y = np.random.normal(size=9)\nplt.title("Simulated power")\n${PY}`],
    ['f.py', `d = pd.read_stata(p)\nd["t"] = np.random.permutation(d.t)\n${PY}`],
    ['tests/test_f.py', `y = np.random.rand(9)\n${PY}`],
    ['f.do', `use wages\ngen u = runiform()\nsort u\n${DO}`],
    ['f.do', `* Monte Carlo study of the estimator\nset obs 9\ngen e = rnormal()\n${DO}`],
    ['f.jl', `rows = rand(1:n, n)\n${JL}`],
    ['f.jl', `# Wild bootstrap\nw = randn(n)\n${JL}`],
  ])('passes %s: %s', async (name, code) => expect(await write(`code/${name}`, code)).toBeUndefined());

  test('such a script cannot be run or written from the shell, but can be put right step by step', async () => {
    expect(await run('Rscript code/fake.R')).toBe(FABRICATED);
    expect(await run(`cat > code/new.R <<'EOF'\n${FAKE}EOF`)).toBe(FABRICATED);
    expect(await write('code/fake.R', `library(readr)\n${FAKE}`)).toBeUndefined();
  });
});

test.each(BOTH_WAYS)('$way: the rules need a pipeline, and can be turned off', async ({ warm }) => {
  const own = sandbox({ warm }).project('p', { files: { 'fake.R': FAKE } });
  const on = own.session();
  const both = async () => [await run(`Rscript -e 'ggsave("f.pdf")'`, on), await run('Rscript fake.R', on)];
  expect(await both()).toEqual([undefined, undefined]);
  own.configure('[research]\npipeline = "fake.R"');
  expect(await both()).toEqual([OFF_BOOK, FABRICATED]);
  own.configure(`[research]\npipeline = "fake.R"\n[guard.rules]\n"${OFF_BOOK}" = "off"\n"${FABRICATED}" = "off"`);
  expect(await both()).toEqual([undefined, undefined]);
});

test('the agent may check the seal, but neither reseal nor unseal', async () => {
  for (const command of ['belay seal', 'belay seal --remove', 'echo > .claude/belay.sha256']) {
    expect((await session.check('Bash', { command })).status).toBe(2);
  }
  expect(await run('belay seal --check && belay exhibits')).toBeUndefined();
});
