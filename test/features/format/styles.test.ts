import { describe, expect, test } from 'vitest';
import { Chooser, nameOf } from '../../../lib/features/format/style/chooser.ts';
import { hasTool, sandbox, TOOLS } from '../../support/sandbox.ts';

const scripts = (format) => JSON.stringify({ scripts: { format } });
const hook = (id, rest = '') => `repos:\n  - repo: local\n    hooks:\n      - id: ${id}\n${rest}`;
const RUFF_LINTS = '[tool.ruff.lint]\nselect = ["E"]\n';

// A star marks a tool that may also restyle a file which was not in its style.
test.each([
  ['a.ts', {}, 'prettier'],
  ['a.ts', { '.prettierrc': '' }, 'prettier*'],
  ['src/a.ts', { '.prettierrc': '', 'package.json': scripts('prettier --write "src/**/*.{ts,tsx}"') }, 'prettier*'],
  ['lib/a.ts', { '.prettierrc': '', 'package.json': scripts('prettier --write src') }, 'prettier'],
  ['a.ts', { 'package.json': scripts('prettier --no-semi --write .') }, 'options in a prettier command'],
  ['a.ts', { '.prettierrc': '', 'biome.json': '{}' }, 'prettier'],
  ['a.ts', { '.prettierrc': '', 'biome.json': '{}', 'package.json': scripts('biome check --write') }, 'biome*'],
  ['a.ts', { '.prettierrc': '', 'biome.jsonc': '// lints\n{"formatter":{"enabled":false}}' }, 'prettier*'],
  ['web/a.ts', { '.prettierrc': '', 'web/.oxfmtrc.json': '{}' }, 'oxfmt*'],
  ['a.md', { 'biome.json': '{}' }, 'no formatter'],
  ['a.ts', { 'dprint.json': '{"plugins":["https://plugins.dprint.dev/markdown-0.1.wasm"]}' }, 'no formatter'],
  ['a.ts', { 'eslint.config.js': "import antfu from '@antfu/eslint-config'" }, 'ESLint'],
  ['a.ts', { '.eslintrc.yml': 'rules:\n  semi: [error, never]' }, 'ESLint'],
  ['a.ts', { '.eslintrc.json': '{"extends":"airbnb"}', '.prettierrc': '' }, 'prettier*'],
  ['a.ts', { '.eslintrc.json': '{"rules":{"no-eval":2,"semi":"off"}}' }, 'prettier'],
  ['a.py', { 'pyproject.toml': RUFF_LINTS }, 'ruff'],
  ['a.py', { 'pyproject.toml': RUFF_LINTS, '.pre-commit-config.yaml': hook('ruff-format') }, 'ruff*'],
  ['a.py', { '.pre-commit-config.yaml': 'repos:\n  - repo: x\n    hooks:\n      - { id: black }\n' }, 'ruff black*'],
  ['a.py', { '.pre-commit-config.yaml': hook('black', '        exclude: old\n') }, 'ruff black'],
  ['a.py', { 'pyproject.toml': `[tool.black]\n${RUFF_LINTS}` }, 'ruff black*'],
  ['a.py', { 'pyproject.toml': '[tool.black]', Makefile: 'fmt:\n\truff format .\n' }, 'ruff*'],
  ['a.py', { 'requirements-dev.txt': 'black==24.1\n' }, 'ruff black'],
  ['a.py', { '.style.yapf': '' }, 'ruff another Python formatter'],
  ['a.sh', { '.editorconfig': '[*]\nindent_size = 2' }, 'shellcheck'],
  ['a.sh', { '.github/workflows/ci.yml': '- run: shfmt -d .' }, 'shfmt* shellcheck'],
  ['a.go', {}, ''],
])('%s beside %j gets: %s', (name, files, expected) => {
  const box = sandbox({ install: false }).write(files);
  const choices = new Chooser({ project: { dir: box.dir } }).choose(box.path(name), name.split('.').at(-1));
  expect(choices.map((choice) => nameOf(choice) + (choice.configured && choice.tool.run ? '*' : '')).join(' ')).toBe(
    expected,
  );
});

describe.each([
  {
    tool: 'biome',
    files: { 'biome.json': '{"files":{"includes":["**","!old"]}}' },
    name: 'a.ts',
    texts: ['if(a){b("✔")}', 'if (a) {\n\tb("✔");\n}\n', '\na=('],
    excluded: 'old/a.ts',
  },
  {
    tool: 'oxfmt',
    files: { '.oxfmtrc.json': '{"semi":false,"ignorePatterns":["old"]}' },
    name: 'a.ts',
    texts: ['a=1;', 'a = 1\n', '\na=('],
    excluded: 'old/a.ts',
  },
  {
    tool: 'dprint',
    files: {
      'dprint.json': JSON.stringify({
        excludes: ['old'],
        plugins: [`${TOOLS}/../npm/node_modules/@dprint/json/plugin.wasm`],
      }),
    },
    name: 'a.json',
    texts: ['{"a":1}', '{ "a": 1 }\n', '{\n"a":}'],
    excluded: 'old/a.json',
  },
  {
    tool: 'black',
    files: { 'pyproject.toml': '[tool.black]\nextend-exclude = "^/old/"', Makefile: 'fmt:\n\tblack -S .\n' },
    name: 'a.py',
    texts: ["a='b'", "a = 'b'\n", 'a = 1\ndef )\n'],
    excluded: 'old/a.py',
  },
  {
    tool: 'gofmt',
    files: { 'go.mod': 'module a' },
    name: 'a.go',
    texts: ['package a\nvar b=1', 'package a\n\nvar b = 1\n', 'package a\nfunc ('],
    excluded: 'testdata/a.go',
  },
  {
    tool: 'rustfmt',
    files: { 'Cargo.toml': '[package]\nedition = "2021"', 'src/b.rs': 'fn  b( ){}' },
    name: 'src/lib.rs',
    texts: ['mod b;async fn a( ){}', 'mod b;\nasync fn a() {}\n', '\nfn a( {'],
  },
  {
    tool: 'shfmt',
    files: { '.pre-commit-config.yaml': hook('shfmt', '        args: [-w, -i, "2"]\n') },
    name: 'a.sh',
    texts: ['#!/bin/sh\nif a\nthen b\nfi', '#!/bin/sh\nif a; then\n  b\nfi\n', '#!/bin/sh\nif a'],
  },
])('$tool', ({ tool, files, name, texts: [messy, tidy, broken], excluded }) => {
  test.skipIf(!hasTool(tool))('formats that one file as the project would, and reports a syntax error', async () => {
    const box = sandbox({ warm: true });
    const project = box.project('project', { files });
    const session = project.session({ env: { FORCE_COLOR: '1', CLICOLOR_FORCE: '1' } });
    await session.write(name, messy);
    expect(project.read(name)).toBe(tidy);
    expect((await session.write(name, broken)).agent).toContain(`${name}:2 syntax`);
    if (excluded) await session.write(excluded, messy);
    for (const [other, text] of Object.entries({ ...files, ...(excluded && { [excluded]: messy }) })) {
      expect(project.read(other)).toBe(text);
    }
    expect(box.notes('fault')).toEqual([]);
  });
});

test.skipIf(!hasTool('ruff'))('as a linter, ruff changes no old line, and formats under forced colour', async () => {
  const legacy = "import sys\nimport os\nA = f'a'\nprint(os, sys)\n";
  const project = sandbox().project('project', {
    files: { 'ruff.toml': 'lint.select = ["F", "I"]', 'old.py': legacy },
  });
  const session = project.session({ env: { FORCE_COLOR: '1', CLICOLOR_FORCE: '1' } });
  await session.write('old.py', `${legacy}B = 1\n`);
  await session.write('new.py', "A=f'a'\n");
  expect([project.read('old.py'), project.read('new.py')]).toEqual([`${legacy}B = 1\n`, 'A = "a"\n']);
});

test.skipIf(!hasTool('oxfmt'))('status names the tools and why, and counts the contacts', () => {
  const box = sandbox().write({ '.claude/contexts/contacts.md': '- Ada Brook: billing\n- Bo Li: design\n' });
  const project = box.project('project', { files: { 'web/.oxfmtrc.json': '{}', 'cli/deno.json': '{}' } });
  const { stdout } = project.belay('status');
  expect(stdout).toContain('Deno (cli/deno.json; left as written), oxfmt (web/.oxfmtrc.json), prettier (the default)');
  expect(stdout).toContain('2 people in ~/.claude/contexts/contacts.md');
});
