import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pathOf, pathsOf } from '../../lib/core/state/locate.ts';
import { ROOT } from '../support/home.ts';
import { setUp } from '../support/repo.ts';
import { githubToken } from '../support/secrets.ts';

test('a crash is journaled with a stack that points into the source', async () => {
  const { box, project, session } = setUp({ config: 'remind = [{ words = ["ship"], text = "By hand." }]' });
  const memo = pathOf(box.places, 'memo', { session: session.id, name: 'reminded' });
  mkdirSync(memo, { recursive: true });
  expect((await session.prompt('ship it')).person).toContain('reminders failed');
  const log = project.belay('log', '--outcome', 'fault').stdout;
  const [, file, line] = /at (lib\/features\/remind\/remind.ts):(\d+)/.exec(log);
  expect(readFileSync(join(ROOT, file), 'utf8').split('\n')[line - 1]).toContain("'reminded'");
});

test('so is a crash of the guard, which the launcher reports', async () => {
  const { box, session } = setUp();
  box.personal('not toml');
  rmSync(pathOf(box.places, 'personal'));
  mkdirSync(pathOf(box.places, 'personal'));
  const { block } = await session.check('Bash', { command: 'ls' });
  expect(block).toMatch(/could not check this call[^\n]*EISDIR[^\n]*\nTell the person/);
  expect(box.notes('fault')[0].stack).toContain('lib/core/config/personal.ts:');
});

test('BELAY_DEBUG=1 logs each step and child process, without secrets', async () => {
  const { box, project, session } = setUp({ config: `verify.run = ["true ${githubToken()}"]` });
  await session.turn({ 'a.txt': 'a' });
  expect(pathsOf(box.places, 'debugLog')).toEqual([]);
  await project.session({ env: { BELAY_DEBUG: '1' } }).turn({ 'b.txt': 'b' });
  const log = readFileSync(pathOf(box.places, 'debugLog'), 'utf8');
  expect(log).toMatch(/start event Stop[^]*end child git .*status.*: exit 0, [^]*true \[redacted\][^]*end step save/);
  expect(log).not.toContain(githubToken());
});
