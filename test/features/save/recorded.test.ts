import { statSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sleep } from '../../../lib/core/system/waiting.ts';
import { changedIn, setUp } from '../../support/repo.ts';
import { noise } from '../../support/secrets.ts';

/** A turn in which a look has recorded the files, and could be reused. */
async function lookedAt(files) {
  const context = setUp({ warm: true, files: { '.gitignore': '.env\n' } });
  const { project, session } = context;
  await session.working();
  project.write(files);
  await sleep(50);
  await session.rest();
  await expect.poll(() => project.git('for-each-ref', 'refs/belay/checkpoints'), { timeout: 20_000 }).not.toBe('');
  await session.settled();
  return context;
}

test('a Stop that reuses the last look leaves a whole commit and a clean index', async () => {
  const { project, session } = await lookedAt({ 'a.txt': 'one' });
  const index = statSync(project.path('.git/belay/recorded')).ino;
  await session.stop();
  expect(statSync(project.path('.git/index')).ino).toBe(index);
  expect([project.git('show', 'HEAD:a.txt'), project.git('status', '--porcelain')]).toEqual(['one', '']);
});

test('a change that keeps the size and the date is seen', async () => {
  const { project, session } = await lookedAt({ 'a.txt': 'one' });
  const { mtime } = statSync(project.path('a.txt'));
  await session.busy();
  utimesSync(project.write({ 'a.txt': 'two' }).path('a.txt'), mtime, mtime);
  await session.stop();
  expect(project.git('show', 'HEAD:a.txt')).toBe('two');
});

test('objects that git has collected since are written again', async () => {
  const { project, session } = await lookedAt({ 'a.txt': 'one' });
  project.git('update-ref', '-d', project.git('for-each-ref', '--format=%(refname)', 'refs/belay/checkpoints'));
  project.git('gc', '-q', '--prune=now');
  await session.stop();
  expect(project.git('show', 'HEAD:a.txt')).toBe('one');
  project.git('fsck', '--connectivity-only');
});

test('a value that has since become a secret is held back', async () => {
  const value = noise(24);
  const { project, session } = await lookedAt({ 'a.txt': `${value}\n`, 'b.txt': 'fine' });
  project.write({ '.env': `API_KEY=${value}\n` });
  await session.stop();
  expect(changedIn(project)).toEqual(['b.txt']);
});
