import { expect, test } from 'vitest';
import { readStored } from '../../../lib/core/system/files.ts';
import { waitUntil } from '../../../lib/core/system/waiting.ts';
import { sandbox } from '../../support/sandbox.ts';

/** Shouts .sql files, and notes each text that it is given. */
const PLUGIN = `import { appendFileSync } from 'node:fs';
export const languages = [{ name: 'x', extensions: ['.sql'], parsers: ['x'] }];
export const parsers = { x: { astFormat: 'x', parse: (text) => ({ text }), locStart: () => 0, locEnd: () => 0 } };
const print = ({ node: { text } }) => (appendFileSync(process.env.HOME + '/asked', text + ' '), text.toUpperCase());
export const printers = { x: { print } };`;

test('an edit is formatted while the client writes it, and only what was really written is replaced', async () => {
  const box = sandbox({ warm: true });
  const files = { '.prettierrc': '{"plugins":["./plugin.mjs"]}', 'plugin.mjs': PLUGIN, 'a.sql': 'OLD' };
  const project = box.project('project', { files });
  const session = project.session();
  await session.start();
  const asked = () => readStored(box.path('asked')) ?? '';
  const edit = async (new_string, written) => {
    const originalFile = project.read('a.sql');
    const input = { file_path: project.path('a.sql'), old_string: originalFile, new_string };
    const finish = await session.begin('Edit', input);
    expect(await waitUntil(() => asked().includes(new_string), 10_000)).toBe(true);
    expect(project.read('a.sql')).toBe(originalFile);
    project.write(written);
    await finish({ tool_response: { originalFile } });
    return project.read('a.sql');
  };

  expect(await edit('one', { 'a.sql': 'one' })).toBe('ONE');
  expect(await edit('two', { 'a.sql': 'other' })).toBe('OTHER');
  expect(await edit('three', { 'a.sql': 'three', '.prettierignore': 'a.sql' })).toBe('three');
  expect(asked()).toBe('one two other three ');
});
