import { chmodSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BARE_PATH, BOTH_WAYS, ROOT, sandbox } from '../../support/sandbox.ts';

const MESSY = "const a = {b:'c'}\n";
const TIDY = 'const a = { b: "c" };\n';

/** A plugin for .sql files, whose output is the value of `expression`. */
const plugin = (expression) => `import * as fs from 'node:fs';
export const languages = [{ name: 'x', extensions: ['.sql'], parsers: ['x'] }];
export const parsers = { x: { astFormat: 'x', parse: (text) => ({ text }), locStart: () => 0, locEnd: () => 0 } };
export const printers = { x: { print: ({ node: { text } }, { filepath }) => ${expression} } };`;
const withPlugin = (expression) => ({
  '.prettierrc': '{"plugins":["./plugin.mjs"]}',
  'plugin.mjs': plugin(expression),
});

function open(warm, options) {
  const box = sandbox({ warm });
  const project = box.project('project', options);
  const session = project.session();
  const written = async (name, text) => (await session.write(name, text), project.read(name));
  return { box, project, session, written };
}

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('it formats silently, whatever the name, and sees each change of configuration', async () => {
    const { box, project, session, written } = open(warm);
    const name = '-app/[id]/$(x) *.ts';
    expect(await session.write(name, MESSY)).toMatchObject({ status: 0, stdout: '' });
    expect(project.read(name)).toBe(TIDY);
    expect(box.notes('formatted')).toMatchObject([{ detail: name }]);

    project.write({ 'prettier.config.mjs': 'export { default } from "./style.mjs"' });
    project.write({ 'style.mjs': 'export default { semi: false }' });
    chmodSync(project.path(name), 0o755);
    expect(await written(name, MESSY)).toBe('const a = { b: "c" }\n');
    expect(statSync(project.path(name)).mode & 0o777).toBe(0o755);
    project.write({ 'style.mjs': 'export default { singleQuote: true }' });
    expect(await written(name, MESSY)).toBe("const a = { b: 'c' };\n");
  });

  test('without a configuration, only a file that was in its style is formatted, even across a broken edit', async () => {
    const { project, session, written } = open(warm, { files: { 'legacy.js': MESSY, 'tidy.js': TIDY } });
    expect(await written('legacy.js', `${MESSY}f( a )\n`)).toBe(`${MESSY}f( a )\n`);
    const { agent } = await session.write('tidy.js', `${TIDY}f( a;\n`);
    expect(agent).toMatch(/does not parse, so it was left as written.\ntidy.js:2 syntax Unexpected token.*$/);
    expect(project.read('tidy.js')).toBe(`${TIDY}f( a;\n`);
    expect(await written('tidy.js', `${TIDY}f( a )\n`)).toBe(`${TIDY}f(a);\n`);
  });

  test('a changed plugin is loaded afresh, and an edit made meanwhile is not overwritten', async () => {
    const { box, project, written } = open(warm, { files: withPlugin('text.toUpperCase()') });
    expect(await written('a.sql', 'select')).toBe('SELECT');
    project.write({ 'plugin.mjs': plugin('(fs.writeFileSync(filepath, "the person"), "the formatter")') });
    expect(await written('a.sql', 'select')).toBe('the person');
    expect(box.notes('skipped')).toMatchObject([{ detail: 'a.sql changed while it was being tidied.' }]);
  });

  test('a broken configuration is shown once, and the thread recovers', async () => {
    const { project, session, written } = open(warm, { files: { '.prettierrc': '{"plugins":["./gone.mjs"]}' } });
    expect((await session.write('a.ts', MESSY)).person).toMatch(/prettier failed.*gone.mjs/);
    expect((await session.write('a.ts', MESSY)).person).toBeUndefined();
    project.write({ 'gone.mjs': plugin('text') });
    expect(await written('a.ts', MESSY)).toBe(TIDY);
  });
});

test('a thread that hangs is replaced, and delays no guard', async () => {
  const { session, written } = open(true, { files: withPlugin('{ while (text === "hang"); return "fine"; }') });
  await session.start();
  const hanging = session.write('a.sql', 'hang');
  expect(await Promise.race([hanging, session.check('Bash', { command: 'ls' })])).toMatchObject({ stdout: '' });
  expect((await hanging).person).toContain('prettier failed. It was stopped after');
  expect(await written('a.sql', 'select')).toBe('fine');
});

test('what is ignored, read-only, generated, not text or outside the project is not touched', async () => {
  const files = { '.prettierignore': 'vendor\n', 'web/.gitignore': 'out\n', 'lint/deno.json': '{}' };
  const config =
    '[guard]\nreadonly = ["data/raw", "scans"]\n[[guard.generated]]\npaths = ["gen/**"]\nsource = "Run codegen."';
  const { box, project, session, written } = open(true, { files, config });
  symlinkSync(box.dir, project.path('home'));
  symlinkSync('data/raw', project.path('alias'));
  symlinkSync('disk', project.write({ 'disk/a': '' }).path('scans'));
  const ignored = ['vendor/a.js', 'web/out/a.js', 'lint/a.js', 'node_modules/x/a.js'];
  for (const name of [
    ...ignored,
    'data/raw/a.js',
    'alias/b.js',
    'disk/a.js',
    'gen/a.js',
    '../outside.js',
    'home/linked.js',
  ]) {
    expect(await written(name, MESSY), name).toBe(MESSY);
  }
  await session.write('latin.js', Buffer.from("a( 'é' )", 'latin1'));
  expect(box.notes('skipped')).toMatchObject([{ detail: expect.stringContaining('latin.js is not UTF-8') }]);
  expect(box.notes('fault')).toEqual([]);
});

test('a template that never parsed is not reported', async () => {
  const template = 'a: {{- if .b }}\n  - ]\n';
  const { session } = open(false, { files: { 'chart.yaml': template } });
  expect((await session.write('chart.yaml', `${template}c: d\n`)).stdout).toBe('');
});

test("the project's own prettier wins, and a missing one is mentioned once", async () => {
  const project = sandbox().project();
  const session = project.session({ env: { PATH: `${BARE_PATH}:${process.execPath.replace(/\/node$/, '')}` } });
  expect((await session.write('notes.md', '*  a')).stdout).toBe('');
  expect((await session.write('a.ts', MESSY)).person).toContain('prettier was not found');
  expect((await session.write('b.ts', MESSY)).stdout).toBe('');

  project.write({
    'node_modules/prettier/package.json': '{}',
    'node_modules/prettier/index.js':
      'exports.resolveConfig = exports.resolveConfigFile = () => null; exports.format = () => "own"',
  });
  await project.session().write('c.ts', MESSY);
  expect(project.read('c.ts')).toBe('own');
});

test('a prettier behind a shim formats, honours its ignore file and reports a syntax error', async () => {
  const box = sandbox().write({ 'shims/prettier': `#!/bin/sh\nexec '${ROOT}/node_modules/.bin/prettier' "$@"\n` });
  const project = box.project('project', { files: { '.prettierignore': 'kept.ts\n' } });
  const session = project.session({ env: { PATH: `${box.path('shims')}:${box.env.PATH}` } });
  for (const name of ['a.ts', 'kept.ts']) await session.write(name, 'const  a=1');
  expect([project.read('a.ts'), project.read('kept.ts')]).toEqual(['const a = 1;\n', 'const  a=1']);
  expect((await session.write('b.ts', '\nconst = 1')).agent).toContain('b.ts:2 syntax');
});
