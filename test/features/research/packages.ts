// Small replication packages, one for each language and kind of pipeline.
import { chmodSync } from 'node:fs';

export const RAW = 'data/raw/wages.csv';
const raw = { [RAW]: 'id,wage\n1,10\n2,14\n' };

export const R_PACKAGE = {
  pipeline: 'code/00_master.R',
  files: {
    ...raw,
    'code/00_master.R': `library(here)
source(here("code", "01_clean.R"))
source(here::here("code", "02_figures.R"))
for (step in c("03_tables.R")) source(file.path("code", step))
message("Skipping explore.R")
# source("code/explore.R")
`,
    'code/01_clean.R': 'd <- read.csv("data/raw/wages.csv")\nsaveRDS(d, "data/clean/wages.rds")\n',
    'code/02_figures.R': `d <- readRDS(here("data", "clean", "wages.rds"))
figs <- here("output", "figures")
ggsave(file.path(figs, "trend.pdf"), plot(d), width = 6 / 2)
for (group in groups) ggsave(file.path(figs, paste0("by_", group, ".pdf")))
`,
    'code/03_tables.R': 'etable(m1, m2,\n  title = "Wages, (logs)",\n  file = "output/tables/main.tex")\n',
    'code/explore.R': 'png("output/figures/extra.png"); plot(d); dev.off()\n',
  },
  producers: { figure: 'code/02_figures.R', table: 'code/03_tables.R', extra: 'code/explore.R' },
};

export const PYTHON_PACKAGE = {
  pipeline: 'Makefile',
  files: {
    ...raw,
    Makefile: `PY := python3
all: output/figures/trend.pdf tables paper/main.pdf
output/figures/trend.pdf: src/figures.py data/raw/wages.csv
\t$(PY) $<
tables:
\tpython3 -m src.report
paper/main.pdf: paper/main.tex output/figures/extra.png
\tlatexmk -pdf paper/main.tex
# python3 src/explore.py
`,
    'src/figures.py': `"""Draws Figure 1. Replaces explore.py."""
OUT = Path(__file__).resolve().parents[1] / "output" / "figures"
df = pd.read_csv("data/raw/wages.csv")
fig.savefig(OUT / "trend.pdf", dpi=300)
for group in groups:
    fig.savefig(f"{OUT}/by_{group}.pdf")
`,
    'src/report.py': 'from src import tables\n',
    'src/tables.py': '(Path("output") / "tables" / "main.tex").write_text(df.to_latex())\n',
    'src/explore.py': 'plt.savefig(os.path.join("output", "figures", "extra.png"))\n',
  },
  producers: { figure: 'src/figures.py', table: 'src/tables.py', extra: 'src/explore.py' },
};

export const STATA_PACKAGE = {
  pipeline: 'master.do',
  files: {
    ...raw,
    'master.do': `global root "C:\\Users\\me\\wages"
global figs "$root/output/figures"
do "$root/do/figures.do"
qui do do/tables
* do "$root/do/explore.do"
/* do do/explore */
`,
    'do/figures.do': `import delimited "$root/data/raw/wages.csv", clear
graph export "\${figs}/trend.pdf", replace
foreach g in men women {
  graph export "$figs/by_\`g'.pdf", replace
}
`,
    'do/tables.do': 'esttab m1 m2 ///\n  using "$root/output/tables/main.tex", replace\n',
    'do/explore.do': '#delimit ;\ngraph export\n  output/figures/extra.png, replace;\n#delimit cr\n',
  },
  producers: { figure: 'do/figures.do', table: 'do/tables.do', extra: 'do/explore.do' },
};

export const JULIA_PACKAGE = {
  pipeline: 'scripts',
  files: {
    ...raw,
    'scripts/01_figures.jl': `df = CSV.read(joinpath("data", "raw", "wages.csv"), DataFrame)
const FIGS = joinpath(@__DIR__, "..", "output", "figures")
savefig(p, joinpath(FIGS, "trend.pdf"))
foreach(g -> savefig(p, "$FIGS/by_$(g).pdf"), groups)
#= include("explore.jl") =#
`,
    'scripts/02_report.jl': 'include("../src/tables.jl")\n',
    'src/tables.jl': 'open("output/tables/main.tex", "w") do io\n  print(io, table)\nend\n',
    'scripts/explore.jl': 'savefig("output/figures/" * "extra.png")\n',
  },
  producers: { figure: 'scripts/01_figures.jl', table: 'src/tables.jl', extra: 'scripts/explore.jl' },
};

export const SHELL_PACKAGE = {
  pipeline: 'run_all.sh',
  files: {
    ...raw,
    'run_all.sh': `#!/bin/sh
CODE="$(dirname "$0")/code"
for step in "$CODE"/0*.py; do python3 "$step"; done
Rscript --vanilla "$CODE/tables.R"
echo "not running code/explore.R"
`,
    'code/01_figures.py':
      'read_csv("data/raw/wages.csv")\nplt.savefig("output/figures/trend.pdf")\nplt.savefig("output/figures/by_%s.pdf" % g)\n',
    'code/tables.R': 'print(xtable(d), file = sprintf("%s/main.tex", tables))\n',
    'code/explore.R': 'ggsave(plot = p, filename = "extra.png", path = "output/figures")\n',
  },
  producers: { figure: 'code/01_figures.py', table: 'code/tables.R', extra: 'code/explore.R' },
};

export const PACKAGES = Object.entries({
  R: R_PACKAGE,
  Python: PYTHON_PACKAGE,
  Stata: STATA_PACKAGE,
  Julia: JULIA_PACKAGE,
  shell: SHELL_PACKAGE,
}).map(([language, layout]) => ({ language, ...layout }));

export const OUTPUTS = {
  'output/figures/trend.pdf': 'trend',
  'output/figures/by_men.pdf': 'men',
  'output/figures/extra.png': 'extra',
  'output/tables/main.tex': '\\begin{tabular}{l}\n1 \\\\\n\\end{tabular}\n',
};

export const PAPER = String.raw`\documentclass{article}
\graphicspath{{../output/figures/}{img/}}
\begin{document}
\includegraphics{uni_logo}
\includegraphics[width=0.5\textwidth]{trend} 50\% \includegraphics{by_men.pdf}
% \includegraphics{dropped}
\includegraphics{extra}
\input{../output/tables/main}
\end{document}
`;

/** A committed package whose exhibits have been built. */
export function replication(box, { pipeline, files }, more = {}, config = '') {
  const all = { ...files, ...OUTPUTS, 'paper/img/uni_logo.png': 'logo', ...more };
  return box.project('wages', { files: all, config: `[research]\npipeline = "${pipeline}"\n${config}` });
}

/** A sealed package whose raw file has been made writable again, as a script could. */
export function sealed(box, more) {
  const project = replication(box, R_PACKAGE, more);
  project.check(project.belay('seal'));
  project.commit('Seal');
  chmodSync(project.path(RAW), 0o644);
  return { project, session: project.session() };
}
