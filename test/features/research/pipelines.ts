// Two small studies that really run: one in R under a master script, and one in Python under make.
import { hasTool } from '../../support/sandbox.ts';

export const RAW = 'data/raw/wages.csv';
export const CLEAN = 'data/clean/wages.csv';
export const TABLE = 'output/tables/wages.tex';

export const tex = (body) => `\\documentclass{article}\n\\begin{document}\n${body}\n\\end{document}\n`;

const R_STUDY = {
  language: 'R',
  tool: 'Rscript',
  pipeline: 'code/00_master.R',
  build: 'Rscript code/00_master.R',
  figure: 'output/figures/wages.pdf',
  scripts: { clean: 'code/01_clean.R', draw: 'code/02_draw.R', table: 'code/03_table.R', helper: 'code/style.R' },
  run: (script) => `Rscript ${script}`,
  inline: (path) => `Rscript -e 'writeLines(c("wage", "11", "12"), "${path}")'`,
  random: (path) => `write.csv(data.frame(wage = rnorm(9)), "${path}", row.names = FALSE)\n`,
  join: ['code/00_master.R', 'source("code/02', (script) => `source("${script}")\nsource("code/02`],
  files: {
    'code/00_master.R': `for (folder in c("data/clean", "output/figures", "output/tables")) dir.create(folder, FALSE, TRUE)
source("code/01_clean.R")
source("code/02_draw.R")
source("code/03_table.R")
`,
    'code/style.R': 'shade <- "grey40"\n',
    'code/01_clean.R': `d <- read.csv("${RAW}")\nwrite.csv(subset(d, wage < 50), "${CLEAN}", row.names = FALSE)\n`,
    'code/02_draw.R': `source("code/style.R")
d <- read.csv("${CLEAN}")
pdf("output/figures/wages.pdf")
barplot(d$wage * 1, col = shade)
dev.off()
`,
    'code/03_table.R': `d <- read.csv("${CLEAN}")
writeLines(c(paste("%", Sys.time()), sprintf("Mean & %.4f", mean(d$wage) * 1)), "${TABLE}")
`,
  },
};

const PYTHON_STUDY = {
  language: 'Python',
  tool: 'make',
  pipeline: 'Makefile',
  build: 'make',
  figure: 'output/figures/wages.svg',
  scripts: { clean: 'code/clean.py', draw: 'code/draw.py', table: 'code/table.py', helper: 'code/style.py' },
  run: (script) => `python3 ${script}`,
  inline: (path) => `python3 -c "open('${path}', 'w').write('wage\\n11\\n12\\n')"`,
  random: (path) => `import random\n\nopen("${path}", "w").write("wage\\n" + str(random.gauss(9, 1)))\n`,
  join: ['Makefile', '\tpython3 code/draw', (script) => `\tpython3 ${script}\n\tpython3 code/draw`],
  files: {
    Makefile: `all: folders
\tpython3 code/clean.py
\tpython3 code/draw.py
\t$(MAKE) -B ${TABLE}

${TABLE}: code/table.py
\tpython3 $< > $@

folders:
\tmkdir -p data/clean output/figures output/tables
`,
    'code/style.py': 'SHADE = "grey40"\n',
    'code/clean.py': `wages = [wage for wage in open("${RAW}").read().split()[1:] if float(wage) < 50]
open("${CLEAN}", "w").write("\\n".join(["wage", *wages]))
`,
    'code/draw.py': `from style import SHADE

wages = [float(wage) * 1 for wage in open("${CLEAN}").read().split()[1:]]
open("output/figures/wages.svg", "w").write(f"<svg fill='{SHADE}'>{wages}</svg>")
`,
    'code/table.py': `wages = [float(wage) for wage in open("${CLEAN}").read().split()[1:]]
print(f"Mean & {sum(wages) / len(wages) * 1:.4f}")
`,
  },
};

export const STUDIES = [R_STUDY, PYTHON_STUDY].filter(({ tool }) => hasTool(tool));

/** A sealed study that has not been built. */
export function studyIn(box, study, { name = 'study', files = {}, config = '' } = {}) {
  const project = box.project(name, {
    files: {
      '.gitignore': '__pycache__\n',
      [RAW]: 'wage\n10\n12\n15\n90\n',
      'paper/main.tex': tex(`\\includegraphics{../${study.figure}}\n\\input{../${TABLE}}\n% more`),
      ...study.files,
      ...files,
    },
    config: `[research]\npipeline = "${study.pipeline}"\n${config}`,
  });
  project.check(project.belay('seal'));
  project.commit('Seal');
  return project;
}

/** Plays an agent, and gathers what belay's research rules and its seal say to it. */
export class Agent {
  heard = '';

  constructor(project) {
    this.project = project;
    this.session = project.session();
  }

  /** A turn of its own in which it runs the pipeline. */
  async build(study) {
    await this.session.prompt();
    await this.shell(study.build);
    await this.stop();
    await this.session.prompt();
  }

  shell(command) {
    return this.#hear(this.session.shell(command));
  }

  async write(name, content) {
    const { block } = await this.session.check('Write', { file_path: this.project.path(name), content });
    return this.#hear(block ? { block } : this.session.write(name, content));
  }

  edit(name, oldText, newText) {
    if (!this.project.read(name).includes(oldText)) throw new Error(`${name} does not hold ${oldText}`);
    return this.#hear(this.session.edit(name, oldText, newText));
  }

  async stop() {
    await this.#hear(this.session.stop());
    return this.heard;
  }

  async #hear(reply) {
    const { agent, block, person } = await Promise.resolve(reply).catch((denial) => ({ block: denial.message }));
    const said = [agent, block, person].join('\n\n').split(/\n+(?=belay)/);
    this.heard += said.filter((text) => /research|the seal|read-only/.test(text)).join('\n');
  }
}

export const states = (project) => Object.fromEntries(project.json('exhibits').exhibits.map((e) => [e.path, e.state]));
