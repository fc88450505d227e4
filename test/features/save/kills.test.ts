// KILLS=500 runs the long form.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { signalGroup } from '../../../lib/core/system/process-id.ts';
import { sleep } from '../../../lib/core/system/waiting.ts';
import { setUp } from '../../support/repo.ts';

const KILLS = Number(process.env.KILLS ?? 10);
const SEED = Number(process.env.SEED ?? 20270102);

/** The process groups of everything that the hook has started: git leads one of its own. */
function groupsUnder(box, pid) {
  const rows = box
    .run('ps', ['-ax', '-o', 'pid=,ppid=,pgid='])
    .stdout.trim()
    .split('\n')
    .map((row) => row.trim().split(/\s+/).map(Number));
  const family = new Set(rows.filter(([, , group]) => group === pid).map(([member]) => member));
  for (const [member, parent] of rows) if (family.has(parent)) family.add(member);
  return rows.filter(([member, , group]) => family.has(member) && family.has(group)).map(([, , group]) => group);
}

test.each([
  ['without hooks', {}],
  ['with a pre-commit hook', { '.git/hooks/pre-commit': '#!/bin/sh\nsleep 0.02\n' }],
])(
  `killed at random moments %s, nothing is lost and the next Stop commits at once`,
  { timeout: 90_000 + KILLS * 5000 },
  async (_, hooks) => {
    const { box, project, session } = setUp();
    project.write(hooks);
    await session.working();
    project.write({ 'first.txt': '' });
    await session.rest();
    const started = performance.now();
    await session.stop();
    const span = 1.3 * (performance.now() - started);

    const moments = fc.sample(fc.tuple(fc.noBias(fc.nat(1000)), fc.boolean()), { seed: SEED, numRuns: KILLS });
    for (const [round, [moment, withChildren]] of moments.entries()) {
      project.write({ 'mine.txt': `mine ${round}`, 'both.txt': `mine ${round}` });
      await session.working();
      project.write({ 'work.txt': `work ${round}`, 'both.txt': `work ${round}` });
      await session.rest();
      const { child, done } = session.launch('Stop', session.payload('Stop'));
      if (!(await Promise.race([done, sleep((span * moment) / 1000)]))) {
        signalGroup(child.pid, 'SIGSTOP');
        for (const group of [...(withChildren ? groupsUnder(box, child.pid) : []), child.pid])
          signalGroup(group, 'SIGKILL');
        await done;
      }

      // Anything more would mean a snapshot, a lock that had to age, or a fault.
      expect((await session.stop()).person ?? '', `round ${round}`).toMatch(/^(belay: Committed .*\.)?$/);
      const versions = ['HEAD:work.txt', 'HEAD:both.txt', 'HEAD~:both.txt'].map((name) => project.git('show', name));
      expect(versions, `round ${round}`).toEqual([`work ${round}`, `work ${round}`, `mine ${round}`]);
      expect([project.git('status', '--porcelain'), project.has('.git/index.lock')], `round ${round}`).toEqual([
        '?? mine.txt',
        false,
      ]);
      expect(project.run('git', ['fsck', '--no-dangling'])).toMatchObject({ status: 0, stdout: '' });
    }
  },
);
