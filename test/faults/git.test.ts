import { symlinkSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { repoAt } from '../../lib/core/git/locate.ts';
import { findOnPath } from '../../lib/core/system/paths.ts';
import { startFromPs } from '../../lib/core/system/process-id.ts';
import { liveGits } from '../../lib/features/save/locks/live-gits.ts';
import { backdate, changedIn, setUp } from '../support/repo.ts';
import { sandbox } from '../support/sandbox.ts';

const BROKEN_FILTER = { 'filter.broken.clean': 'false', 'filter.broken.required': 'true' };

test.each([
  ['line ends that git refuses', { 'core.autocrlf': 'input', 'core.safecrlf': 'true' }, 'new.bin'],
  ['a broken filter on a new file', BROKEN_FILTER, 'new.bin'],
  ['a broken filter on a tracked file', BROKEN_FILTER, 'old.bin'],
  [
    'a missing filter process',
    { 'filter.broken.process': 'no-such-filter', 'filter.broken.required': 'true' },
    'old.bin',
  ],
])('%s: that file is named, and the rest is committed', async (_, settings, name) => {
  const { project, session } = setUp({ files: { 'old.bin': 'ab\n', '.gitattributes': '*.bin filter=broken\n' } });
  // A file that is as new as the index is read again, through its filter, whenever the index is written.
  for (const path of ['old.bin', '.git/index']) utimesSync(project.path(path), 1e9, 1e9);
  project.git('update-index', '--refresh');
  utimesSync(project.path('.git/index'), 1e9, 1e9);
  for (const setting of Object.entries(settings)) project.git('config', ...setting);
  project.write({ 'mine.txt': 'mine' });
  const { person } = await session.turn({ 'a.txt': 'a', [name]: 'a\r\n', 'z.txt': 'z' });
  expect(person).toMatch(new RegExp(`${name}.*git refuses it`));
  expect([changedIn(project), project.read(name)]).toEqual([['a.txt', 'z.txt'], 'a\r\n']);
});

test.each(['--skip-worktree', '--assume-unchanged'])(
  'an edit to a file marked %s is said to be unsaved',
  async (mark) => {
    const { project, session } = setUp({ files: { 'local.txt': 'old', 'other.txt': 'old' } });
    project.git('update-index', mark, 'local.txt', 'other.txt');
    const { person } = await session.turn({ 'local.txt': 'edited' });
    expect(person).toMatch(/local.txt.*not saved/);
    expect(person).not.toContain('other.txt');
  },
);

test('~ in core.hooksPath and gpg.program means the home folder', async () => {
  const { box, project, session } = setUp();
  box.write({
    'hooks/pre-commit': '#!/bin/sh\n: >~/hooked\n',
    signer: `#!/bin/sh\ncat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signature\n`,
  });
  project.git('config', 'core.hooksPath', '~/hooks');
  project.git('config', 'gpg.program', '~/signer');
  project.git('config', 'commit.gpgSign', 'true');
  await session.turn({ 'a.txt': 'a' });
  expect([changedIn(project), box.has('hooked')]).toEqual([['a.txt'], true]);
  expect(project.git('cat-file', 'commit', 'HEAD')).toContain('gpgsig signature');
});

// A git before 2.52 takes the prefix for part of the name.
test('with :(optional) in core.hooksPath, belay runs the hook that git runs', async () => {
  const { box, project, session } = setUp();
  const hook = (name) => `#!/bin/sh\necho ${name} >>~/ran\n`;
  project.write({ '.git/info/exclude': '*hooks\n', 'hooks/pre-commit': hook('new') });
  project.write({ ':(optional)hooks/pre-commit': hook('old') }).git('config', 'core.hooksPath', ':(optional)hooks');
  project.commit('By hand');
  const byGit = box.read('ran');
  await session.turn({ 'a.txt': 'a' });
  expect(box.read('ran')).toBe(byGit.repeat(2));
});

test.each(['git -C My Shop commit', 'git -C My Shop -c user.name=A B commit -m log', 'git -C My log Shop commit'])(
  'where the process list splits arguments at spaces, `%s` is a commit',
  async (line) => {
    const project = sandbox({ install: false }).project('My Shop', { optIn: false });
    const table = { named: async () => [{ pid: 7, args: line.split(' '), cwd: project.dir }] };
    expect(await liveGits(table, repoAt(project.dir))).toEqual([{ pid: 7, command: 'commit', place: 'here' }]);
  },
);

test.runIf(process.platform === 'linux')('without ps, a stale lock is still cleared', async () => {
  const { box, project } = setUp();
  box.write({ 'slim/.keep': '' });
  for (const tool of ['git', 'bash']) symlinkSync(findOnPath(tool, box.env), box.path('slim', tool));
  backdate(project.write({ '.git/index.lock': '' }).path('.git/index.lock'), 60);
  await project.session({ env: { PATH: box.path('slim') } }).turn({ 'a.txt': 'a' });
  expect(changedIn(project)).toEqual(['a.txt']);
});

test('a ps that hangs or is missing does not declare a process dead', () => {
  const box = sandbox({ install: false }).write({ ps: '#!/bin/sh\nexec /bin/sleep 600\n' });
  expect(['ps', 'absent'].map((name) => startFromPs(process.pid, box.path(name)))).toEqual(['0', '0']);
});
