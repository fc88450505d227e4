// On a Mac, one folder answers to several spellings.
import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { canMount, withMounts } from '../support/mounts.ts';
import { changedIn, setUp } from '../support/repo.ts';
import { sandbox } from '../support/sandbox.ts';

/** Makes Node look paths up as a disk that ignores case does. Its `realpath` keeps the caller's spelling there too. */
const IGNORE_CASE = `const fs = require('node:fs'), { basename, dirname, join } = require('node:path');
const listed = (path) => {
  if (typeof path !== 'string' || dirname(path) === path) return path;
  const [folder, name] = [listed(dirname(path)), basename(path)];
  let names = [];
  try { names = readdirSync(folder); } catch {}
  return join(folder, names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
};
const { readdirSync } = fs;
for (const name of ['lstatSync', 'statSync', 'readdirSync']) {
  const real = fs[name];
  fs[name] = (path, ...rest) => real(listed(path), ...rest);
}`;

test.skipIf(!canMount).each([
  ['NFD', 'NFC'],
  ['NFC', 'NFD'],
])('a project named in %s on disk is guarded and saved when the client says %s', (onDisk, said) => {
  const box = sandbox();
  const project = box.project('Universität'.normalize(onDisk));
  const other = box.at(project.dir.normalize(said));
  mkdirSync(other.dir, { recursive: true });
  const session = other.session();
  const send = (event, fields) =>
    withMounts(other, `mount --bind '${project.dir}' '${other.dir}'`, session.command(event), {
      input: session.payload(event, fields),
      env: session.env,
    });
  expect(send('PreToolUse', { tool_input: { command: 'git reset --hard' } }).stderr).toContain('git/reset-hard');

  const call = { tool_name: 'Write', tool_input: { file_path: other.path('a.txt'), content: 'a' } };
  send('PreToolUse', call);
  project.write({ 'a.txt': 'a' });
  send('PostToolUse', call);
  send('Stop');
  expect(changedIn(project)).toEqual(['a.txt']);
});

test('where the disk ignores case, a protected folder is known by any spelling', async () => {
  const { box, project } = setUp({ files: { 'data/raw/a.csv': '1' }, config: 'guard.readonly = ["data/raw"]' });
  box.write({ 'ignore-case.cjs': IGNORE_CASE });
  const [plain, lenient] = [{}, { NODE_OPTIONS: `--require ${box.path('ignore-case.cjs')}` }].map((env) =>
    project.session({ env }),
  );
  for (const [tool, input] of [
    ['Bash', { command: 'mv Data old' }],
    ['Bash', { command: 'echo x > DATA/Raw/new.csv' }],
    ['Bash', { command: 'rm Data/RAW/*.csv' }],
    ['Write', { file_path: project.path('Data/raw/A.csv'), content: '' }],
  ]) {
    expect((await lenient.check(tool, input)).block, JSON.stringify(input)).toContain('files/readonly');
    expect((await plain.check(tool, input)).block, JSON.stringify(input)).toBeUndefined();
  }
});
