import { UNKNOWN } from '../../../core/shell/types.ts';
import { calls, type Language, tokens } from './language.ts';

const HASH_COMMENT = /#.*/;
// An escaped quote opens nothing. If it could, each one in an unclosed string would cost a scan to the end.
const DOUBLE_QUOTED = /(?<!\\)"(?:\\[^]|[^"\\])*"/;
const SINGLE_QUOTED = /(?<!\\)'(?:\\.|[^'\\\n])*'/;
const TRIPLE_QUOTED = /"""[^]*?"""|'''[^]*?'''/;
const INTERPRETER =
  /(?:\b(?:Rscript|R CMD BATCH|python[\d.]*|julia|bash|sh|source|quarto render|papermill|stata[\w-]* .{0,999}?\bdo))(?: +-\S+)* +/g;
const REDIRECT = /(?<![\d&<=-])>>? *(?!&)| (?:-o|--out\w*)[ =]/g;

const r: Language = {
  syntax: 'calls',
  extension: 'R',
  tokens: tokens([HASH_COMMENT], [DOUBLE_QUOTED, SINGLE_QUOTED]),
  assignment: /(?:^|;)[ \t]*([\w.]+)[ \t]*(?:<<?-|=(?!=))/gm,
  placeholder: /\{([^{}]*)\}|%[\d.]*[sdif]/g,
  saves: {
    figure: calls('ggsave2? pdf png jpeg tiff svg svglite postscript cairo_pdf agg_png tikz save_plot tmap_save'),
    table: calls(`stargazer modelsummary msummary datasummary\\w* etable esttex texreg htmlreg save_kable gtsave save_tt
      print\\.xtable print(?=\\((?:xtable::)?xtable\\() save_as_docx quick_latex`),
    text: calls('writeLines write_lines write_file cat sink print capture\\.output write'),
    data: calls('write[._](?!lines|file)\\w+ fwrite st_write saveRDS q?save'),
  },
  runs: calls('source render system2? rscript'),
  loads: (code) => [
    ...(/, *source *[,)]/.test(code) && /\b(?:list\.files|dir(?:_ls)?|glob)\(/.test(code) ? [`${UNKNOWN}.R`] : []),
    ...(/\btar_make\(/.test(code) ? ['_targets.R'] : []),
    ...(/\b(?:tar_source|load_all)\(/.test(code) ? ['R/*.R'] : []),
  ],
  draws: /\b(?:r(?:norm|unif|binom|pois|exp|gamma|beta|lnorm|chisq|logis|t)|mvrnorm|rmvnorm)\s*\(/,
  reads: calls('(?:read|load|import|fetch|get|open)[\\w.]* fread vroom data dbGetQuery st_read tar_(?:read|load)'),
  copies: /\bfile[._](?:copy|rename|move)\(/,
};

const python: Language = {
  syntax: 'calls',
  extension: 'py',
  tokens: tokens(
    [HASH_COMMENT, /^[ \t]*"""(?:(?!""")[^])*?"""(?=[ \t]*$)/],
    [TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED],
  ),
  assignment: /(?:^|;)[ \t]*(\w+)(?:: *[\w.]+)?[ \t]*=(?!=)/gm,
  placeholder: /\{([^{}]*)\}|%[\d.]*[sdif]/g,
  saves: {
    figure: calls('savefig write_image write_html imsave PdfPages ggsave'),
    table: calls('to_latex to_html to_markdown'),
    text: calls(`open(?=\\([^\\n]{0,300}?["'][wax][bt+]?["']) write_text`),
    data: calls('(?:to|write)_(?:csv|excel|stata|parquet|pickle|feather) save savetxt'),
  },
  runs: calls('(?:subprocess\\.)(?:run|call|check_call|check_output|Popen) system exec run_path import_module'),
  loads: (code) => [...importedModules(code), ...notebookCommands(code)],
  draws:
    /\b(?:random|rng|rs|gen|default_rng\(\w*\)|RandomState\(\w*\))\.(?:\w*normal|randn?|random|randint|integers|uniform|gauss|binomial|poisson|exponential|beta|gamma)\(|\.rvs\(|\bmake_(?:regression|classification|blobs)\(/,
  reads: calls(`(?:read|load|scan|fetch|get|open)_\\w+ load loadtxt genfromtxt DictReader reader DataReader
    open(?!\\([^\\n]{0,300}?["'][wax][bt+]?["'])`),
  copies: /\bshutil\.(?:copy|move)/,
};

const julia: Language = {
  syntax: 'calls',
  extension: 'jl',
  tokens: tokens([/#=[^]*?(?:=#|$(?![^]))/, HASH_COMMENT], [/"""[^]*?"""/, DOUBLE_QUOTED, /`[^`]*`/, /'["#]'/]),
  assignment: /(?:^|;)[ \t]*(?:const +)?(\w+)[ \t]*=(?!=)/gm,
  placeholder: /\$\(([^()]*)\)|\$(\w+)/g,
  saves: {
    figure: calls('savefig png pgfsave'),
    table: calls('regtable latexOutput'),
    text: calls('open(?=\\([^\\n]{0,300}?"[wa]\\+?")'),
    data: calls('write writedlm save wsave safesave jldsave serialize'),
  },
  runs: calls('include run'),
  loads: (code) => wordsOf(code, /(?<=\b(?:using|import) ).+/g, /\w+/g).map((name) => `${name}.jl`),
  draws: /\brandn\(|\brand\((?!(?:\w+, *)?(?:1:|eachindex|axes))/,
  reads: calls('(?:read|load|fetch|get)\\w* CSV\\.File deserialize dataset'),
  copies: /\b(?:cp|mv)\(/,
};

const stata: Language = {
  syntax: 'commands',
  extension: 'do',
  tokens: tokens([/\/\*[^]*?(?:\*\/|$(?![^]))/, /\/\/\/.*\n/, /(?<!\S)\/\/.*/, /^[ \t]*\*.*/], [/"[^"\n]*"/]),
  unfold: (code) =>
    code.replace(/^[ \t]*#d\w* *;([^]*?)(?:^[ \t]*#d\w* +cr|$(?![^]))/gm, (_, block: string) =>
      block.replaceAll('\n', ' ').replaceAll(';', '\n'),
    ),
  assignment: /^[ \t]*(?:gl\w*|loc\w*) +(\w+) *=? */gm,
  placeholder: /\$\{(\w+)\}|\$(\w+)|`([^`'"]*)'/g,
  saves: {
    figure: /\bgr(?:aph)? +export +|\bgraph2tex\b.{0,999}?epsfile\(/g,
    table:
      /\b(?:esttab|estout|outreg2?|texsave|tabout|frmttable|listtex|listtab)\b.{0,999}?\busing +|\b(?:collect +export|putexcel +set) +|\b(?:[ed]table\b.{0,999}?\bexport|iebaltab\b.{0,999}?\bsave\w*)\(/g,
    text: /\bfile +open\b(?=.{0,999}?\bwrite\b).{0,999}?\busing +/g,
    data: /(?:^|\b(?:qui|noi|cap)\w*:?)[ \t]*(?:saveold|save) +|\b(?:export +(?:delim\w*|excel)|outsheet)\b(?:.{0,999}?\busing)? +/gm,
  },
  runs: /(?:^|\{|\)|\b(?:qui|noi|cap)\w*:?)[ \t]*(?:do|run|include) +/gm,
  // Any word may be a command of the authors' own.
  loads: (code) => [...new Set(code.match(/\b\w+(?=[ ,\n])/g))].map((name) => `${name}.ado`),
  draws: /\b(?:r(?:normal|uniform|uniformint|binomial|poisson|beta|gamma|chi2|exponential)|uniform)\(|\bdrawnorm\b/,
  reads:
    /^[ \t]*(?:(?:qui|cap)\w*:? +)?(?:u|use|sysuse|webuse|import +\w+|insheet|infile|infix|merge|joinby|append|odbc)(?: .{0,999}?\busing| +using)? +/gm,
  copies: /^[ \t]*(?:cap\w* +)?copy /m,
};

const shell: Language = {
  syntax: 'commands',
  extension: 'sh',
  tokens: tokens([/(?<!\S)#.*/, /\\\n/], [/"[^"\n]*"/, /'[^'\n]*'/]),
  assignment: /^[ \t]*(?:export +|readonly +)?(\w+)=/gm,
  placeholder: /\$\{([^{}]*)\}|\$\([^()]*\)|\$(\w+|@)/g,
  saves: { data: REDIRECT },
  runs: INTERPRETER,
  statements: /[^\n;&]+/g,
  loads: programsLoad,
  copies: /\b(?:cp|mv|rsync|ln) /,
};

const make: Language = {
  ...shell,
  extension: 'mk',
  statements: /^\S.*(?:\n+[ \t].*)*/gm,
  assignment: /^(?:export +)?(\w+) *[:?]?= */gm,
  placeholder: /\$[({](\w+)[)}]|\$\$\w+|%/g,
  saves: { data: new RegExp(`${REDIRECT.source}|(?:^|(?<=^[^\\t:=\\n]{1,999} ))(?=\\S[^:=\\n]*:(?!=).*\\n\\t)`, 'gm') },
};

/** Snakemake, SCons and the like. Their rules are read as words, and they may include any other file of their kind. */
const build: Language = {
  ...make,
  extension: 'smk',
  placeholder: /\$?\{+([^{}]*)\}+|\$(\w+)|%(\w+)%|%s/g,
  saves: { data: /\b(?:output|target)[:= ]\s*(?:\w* *= *)?\[?/g },
  loads: (code) => [...programsLoad(code), `${UNKNOWN}.smk`, `${UNKNOWN}SConscript`],
};

export const LANGUAGES = { r, python, julia, stata, shell, make };

/** The language of a file by its extension or name. A notebook's is that of its chunks. */
export const EXTENSIONS = new Map(
  Object.entries({
    'r rmd qmd': r,
    'py ipynb': python,
    jl: julia,
    'do ado': stata,
    'sh bash zsh sbatch slurm bat ps1': shell,
    'mk make makefile gnumakefile': make,
    'snakefile smk sconstruct sconscript justfile dvc.yaml': build,
  }).flatMap(([names, language]) => names.split(' ').map((name) => [name, language] as const)),
);

function importedModules(code: string): string[] {
  const imports = code.matchAll(/^[ \t]*(?:from +([\w.]+) +)?import +(\([^()]*\)|.+)/gm);
  return [...imports].flatMap(([, from = '', names = '']) => {
    const members = names.replace(/\bas +\w+/g, '').match(/[\w.]+/g) ?? [];
    return [from, ...members.map((name) => `${from}.${name}`)].flatMap(moduleFiles);
  });
}

/** `%run cleaning` and `!python draw.py`. */
function notebookCommands(code: string): string[] {
  const words = wordsOf(code, /(?<=^[ \t]{0,40}(?:%run|!)).+/gm, /[\w./-]+/g);
  return words.flatMap((word) => [word, `${word}.py`, `${word}.ipynb`]);
}

function wordsOf(code: string, lines: RegExp, word: RegExp): string[] {
  return code.match(lines)?.join(' ').match(word) ?? [];
}

function programsLoad(code: string): string[] {
  const modules = [...code.matchAll(/ -m +([\w.]+)/g)].flatMap(([, name = '']) => moduleFiles(name));
  const makes = [...code.matchAll(/(?:\bmake\b|\$[({]MAKE[)}])(?:.{0,99}? -C *(\S+))?/g)];
  const doFiles = [...code.matchAll(/ do +([\w/-]+)(?![\w./$-])/g)].map(([, name]) => `${name}.do`);
  // After a `cd`, or in a folder that is computed, it could be any Makefile.
  const isElsewhere = (folder?: string) => (folder ? folder.includes('$') : /\bcd /.test(code));
  const makefiles = makes.flatMap(([, folder]) => [
    `${folder ?? '.'}/Makefile`,
    ...(isElsewhere(folder) ? [`${UNKNOWN}Makefile`] : []),
  ]);
  const tools = [...code.matchAll(/\b(?:snakemake|scons)\b/g)].map(([tool]) =>
    tool === 'scons' ? 'SConstruct' : 'Snakefile',
  );
  return [...modules, ...makefiles, ...tools, ...doFiles];
}

function moduleFiles(name: string): string[] {
  const path = name.split('.').filter(Boolean).join('/');
  return path ? [`${path}.py`, `${path}/__init__.py`, `${path}/__main__.py`] : [];
}
