// SESSIONS=50 runs the long form of the last test.
import { describe, expect, test } from 'vitest';
import { claude, hasClient, modelSaw, write } from '../support/client.ts';
import { changedIn, setUp, snapshots } from '../support/repo.ts';

const SESSIONS = Number(process.env.SESSIONS ?? 4);

/** A session that writes a file and gets the signal while it waits for the model. */
function signalled(project, signal, content = 'half') {
  let client;
  const hang = () => (client.kill(signal), { text: 'late', delayMs: 60_000 });
  return claude(project, [write(project, 'work.txt', content), hang], { onSpawn: (child) => (client = child) });
}

describe.skipIf(!hasClient)('the real client', () => {
  test.each([
    [
      'an API error',
      (project) => claude(project, [write(project, 'work.txt', 'half'), ...Array(9).fill({ status: 400 })]),
      'API error',
    ],
    [
      '--max-turns',
      (project) => claude(project, [write(project, 'work.txt', 'half')], { args: ['--max-turns', '1'] }),
      'cut off',
    ],
    ['SIGTERM', (project) => signalled(project, 'SIGTERM'), 'cut off'],
  ])('leaves its work committed when ended by %s', async (_, runSession, ending) => {
    const { box, project } = setUp();
    await runSession(project);
    expect([changedIn(project), project.git('status', '--porcelain')]).toEqual([['work.txt'], '']);
    expect(box.notes('ended')).toMatchObject([{ abnormal: true, detail: expect.stringMatching(ending) }]);
  });

  test('after SIGKILL, the next session is told where the work is', async () => {
    const { project } = setUp();
    await signalled(project, 'SIGKILL');
    const { requests } = await claude(project, []);
    expect(modelSaw(requests[0])).toMatch(/was killed mid-turn.*safe in snapshot/);
    expect(project.git('show', `${snapshots(project).at(-1)}:work.txt`)).toBe('half');
  });

  test('leaves no process behind, whether it ends or is killed', { timeout: 60_000 + SESSIONS * 15_000 }, async () => {
    const { box, project } = setUp();
    const seen = [];
    const watch = () => (seen.push(...box.processes()), { text: 'done' });
    for (let n = 0; n < SESSIONS; n++) {
      await (n % 2
        ? signalled(project, 'SIGKILL', `${n}`)
        : claude(project, [{ ...write(project, 'work.txt', `${n}`), delayMs: 300 }, watch]));
    }
    expect(seen.join()).toContain('--worker');
    await expect.poll(() => box.processes(), { timeout: 20_000 }).toEqual([]);
  });
});
