// Who may decide a file's style, and how a project shows which one does.
import { parse } from 'jsonc-parser';
import type { Tool } from '../tool.ts';
import { biome, black, dprint, gofmt, oxfmt, rustfmt, shfmt } from '../tools/formatters.ts';
import { prettier, PRETTIER_CONFIG } from '../tools/prettier.ts';
import { ruff, ruffAsLinter } from '../tools/ruff.ts';
import { shellcheck } from '../tools/shellcheck.ts';
import type { Sign, Signs } from './evidence.ts';

export interface Style extends Signs {
  /** Just a name for one that belay does not run. Its files are left as written. */
  tool: Tool | string;
  extensions: string[];
}

const SCRIPTS = ['js', 'jsx', 'cjs', 'mjs', 'ts', 'tsx', 'cts', 'mts'];
const JSONS = ['json', 'jsonc', 'json5'];
const SHEETS = ['css', 'scss', 'less'];
export const DOCUMENTS = [...JSONS, ...SHEETS, 'vue', 'html', 'yaml', 'yml', 'md', 'mdx', 'graphql', 'gql'];
const BY_PLUGIN = ['svelte', 'astro', 'php', 'java', 'rb', 'xml', 'sql', 'liquid', 'prisma', 'pug', 'sol'];
const WEB = [...SCRIPTS, ...DOCUMENTS];
const PYTHON = ['py', 'pyi'];
const SHELL = ['sh', 'bash', 'ksh', 'bats'];

const PACKAGE = /^package\.json$/;
const PYPROJECT = /^pyproject\.toml$/;
const PYTHON_NEEDS =
  /^(?:pyproject\.toml|setup\.(?:cfg|py)|Pipfile|(?:tox\.ini|noxfile\.py)|.*requirements.*\.(?:txt|in))$/;
const RUFF = /^\.?ruff\.toml$/;
const BIOME = /^\.?biome\.jsonc?$/;
const DPRINT = /^\.?dprint\.jsonc?$/;
const ESLINT = /^(?:eslint\.config\.[cm]?[jt]s|\.eslintrc(?:\.\w+)?)$/;

/** The key's value is a table or the name of a shared configuration, where a dependency's is a version. */
const PRETTIER_KEY = /"prettier"\s*:\s*(?:\{|"(?!latest"|next"|\w+:|prettier\s)(?:@|\.|[a-z])[^"\s]*")/;
/** A layout rule, or a shared configuration that has or may have some. */
const ESLINT_STYLE =
  /\b(?:semi|quotes|indent|comma-dangle|brace-style|singleQuote|useTabs|tabWidth)["']?\s*:(?!\s*\[?\s*(?:0|["']?off))|stylistic|\b(?:airbnb|(?:neo|semi)?standard|google|xo)\b(?![./])|eslint-config(?!-(?:next|prettier|react-app|turbo))/;
const DPRINT_PLUGINS: [RegExp, string[]][] = [
  [/typescript|biome|oxc|prettier/, SCRIPTS],
  [/\bjson-|\/json\b|biome|prettier/, JSONS],
  [/markdown|prettier/, ['md']],
  [/malva|prettier/, SHEETS],
  [/markup|prettier/, ['html', 'vue', 'svelte', 'astro']],
  [/yaml|prettier/, ['yaml', 'yml']],
  [/toml/, ['toml']],
  [/ruff/, PYTHON],
];

/** A program's name where it starts a command, and not where it is a key or a dependency. */
const runs = (start: string) => new RegExp(`(?<![\\w.-])(?:${start})(?=\\s*$|\\s+[^\\s=<>~!])`);
const dependency = (name: string): Sign => [PACKAGE, new RegExp(`"(?:${name})"\\s*:`)];
const hasPlugin = (plugin: RegExp) => ({
  test: (text: string) => {
    const { plugins, extends: inherited } = parse(text) ?? {};
    return plugins ? plugin.test(String(plugins)) : Boolean(inherited);
  },
});

/** Of two with equal evidence, the earlier wins. */
export const STYLES: Style[] = [
  {
    tool: 'options in a prettier command',
    extensions: WEB,
    command: /\bprettier(?=\s.*--(?:single-quote|no-semi|tab-width|use-tabs|print-width|trailing-comma|config)\b)/,
  },
  {
    tool: prettier,
    extensions: [...WEB, ...BY_PLUGIN],
    command: runs('prettier'),
    config: [[PRETTIER_CONFIG], [PACKAGE, PRETTIER_KEY], [/^package\.yaml$/, /^prettier:/m]],
    hints: [dependency('prettier')],
  },
  {
    tool: biome,
    extensions: [...SCRIPTS, 'json', 'jsonc', 'css', 'graphql', 'gql', 'vue', 'svelte', 'astro'],
    command: runs('biome (?:format|check|ci)'),
    config: [[BIOME]],
    hints: [dependency('@biomejs/biome')],
    unless: [[BIOME, { test: (text) => parse(text)?.formatter?.enabled === false }]],
  },
  {
    tool: oxfmt,
    extensions: [...WEB, 'toml'],
    command: runs('oxfmt'),
    config: [[/^(?:\.oxfmtrc\.jsonc?|oxfmt\.config\.[cm]?[jt]s)$/]],
    hints: [dependency('oxfmt')],
  },
  ...DPRINT_PLUGINS.map(([plugin, extensions]): Style => ({
    tool: dprint,
    extensions,
    config: [[DPRINT, hasPlugin(plugin)]],
  })),
  {
    tool: 'ESLint',
    extensions: [...SCRIPTS, 'vue', 'svelte', 'astro'],
    config: [
      [ESLINT, ESLINT_STYLE],
      [PACKAGE, { test: (text) => ESLINT_STYLE.test(JSON.stringify(parse(text)?.eslintConfig ?? '')) }],
      dependency('(?:ts-|semi)?standard|xo'),
    ],
  },
  { tool: 'Deno', extensions: WEB, config: [[/^deno\.jsonc?$/]] },
  // What these do not format, the project has chosen to leave.
  { tool: 'no formatter', extensions: WEB, hints: [[BIOME], [DPRINT], dependency('vite-plus|ultracite')] },
  {
    tool: black,
    extensions: PYTHON,
    command: runs('black'),
    config: [[PYPROJECT, /^\s*\[tool\.black\]/m]],
    hints: [[PYTHON_NEEDS, /(?:^\s*|(?<!profile\s*=\s*)["'])black(?![\w-])/m]],
  },
  {
    tool: ruff,
    extensions: PYTHON,
    command: runs('ruff format'),
    config: [
      [RUFF, /^\s*(?:\[format\]|format\.)/m],
      [PYPROJECT, /^\s*(?:\[tool\.ruff\.format\]|format\.(?:quote|indent|docstring|line|skip|preview))/m],
    ],
  },
  {
    tool: 'another Python formatter',
    extensions: PYTHON,
    command: runs('yapf|autopep8|pyink'),
    config: [[/^\.style\.yapf$/], [PYTHON_NEEDS, /^\s*\[(?:tool\.)?(?:yapf|autopep8|blue|pyink)\]/m]],
    hints: [[PYTHON_NEEDS, /(?:^\s*|["'])(?:yapf|autopep8|pyink)\b/m]],
  },
  { tool: gofmt, extensions: ['go'], command: runs('gofmt|go fmt'), hints: [[/^go\.(?:mod|work)$/]] },
  {
    tool: rustfmt,
    extensions: ['rs'],
    command: runs('cargo fmt'),
    config: [[/^\.?rustfmt\.toml$/]],
    hints: [[/^Cargo\.toml$/]],
  },
  {
    tool: shfmt,
    extensions: SHELL,
    command: runs('shfmt'),
    config: [
      [/^\.editorconfig$/, /shfmt|shell_variant|binary_next_line|case_indent|space_redirects|function_next_line/],
    ],
  },
];

/** For a project that shows no choice. */
export const DEFAULTS: { tool: Tool; extensions: string[] }[] = [
  { tool: prettier, extensions: WEB },
  { tool: ruff, extensions: PYTHON },
];

/** They run whoever formats: before the formatter if they fix, else after it, so that their line numbers hold. */
export const LINTERS: { tool: Tool; extensions: string[]; config: Sign[]; fixes: boolean }[] = [
  { tool: ruffAsLinter, extensions: PYTHON, config: [[RUFF], [PYPROJECT, /^\s*\[tool\.ruff[.\]]/m]], fixes: true },
  { tool: shellcheck, extensions: SHELL, config: [[/^\.?shellcheckrc$/]], fixes: false },
];
