// The fixture is the state folder and the repository as belay 0.1.0 left them: a sealed project, a session that was
// committed, one that went to a snapshot, and one that is mid-turn. Only the home folder's name is changed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pathsOf } from '../../../lib/core/state/locate.ts';
import { shortHash } from '../../../lib/core/text/hash.ts';
import { ROOT } from '../../support/home.ts';
import { changedIn } from '../../support/repo.ts';
import { sandbox } from '../../support/sandbox.ts';

const RELEASED = JSON.parse(readFileSync(join(ROOT, 'test/fixtures/released/0.1.0.json'), 'utf8'));

function upgraded() {
  const box = sandbox({ install: false }).personal('format.when = "never"\nnotify.desktop = false\n');
  const project = box.project('project', { optIn: false, files: null });
  project.check(project.run('git', ['fast-import', '--quiet'], { input: RELEASED.repository }));
  project.git('checkout', '-qf', 'main');
  const moved = (text) => text.replaceAll(RELEASED.home, box.dir).replaceAll(RELEASED.hash, shortHash(project.dir));
  box.at(box.places.state).write(Object.fromEntries(Object.entries(RELEASED.files).map((entry) => entry.map(moved))));
  box.install();
  return { box, project };
}

test('records are looked for under the names that it gave them', () => {
  expect(shortHash(`${RELEASED.home}/project`)).toBe(RELEASED.hash);
});

test('its approval, journal and seal open', async () => {
  const { box, project } = upgraded();
  expect(project.belay('report', '--since', '2027-01-01').stdout).toContain('git reset --hard');
  expect(project.json('replay')).toMatchObject({ same: 3, different: [], unreplayable: [] });
  expect(project.belay('seal', '--check').stdout).toContain('The seal is intact');
  expect((await project.session().prompt('ship it')).agent).toContain('Approved words.');
  expect([project.belay('doctor').status, pathsOf(box.places, 'damaged')]).toEqual([0, []]);
});

test('its sessions can be undone, and its snapshots restored', () => {
  const { project } = upgraded();
  const { id } = project.json('snapshots').find(({ session }) => session === 'snapshot');
  project.check(project.belay('undo', 'committed'));
  project.check(project.belay('restore', id, 'snapshot.txt'));
  expect([project.has('committed.txt'), project.read('snapshot.txt')]).toEqual([false, 'in a snapshot\n']);
});

test('a turn that began under it ends in a commit', async () => {
  const { project } = upgraded();
  await project.write({ 'half.txt': 'half\n' }).session({ id: 'mid-turn' }).stop();
  expect(changedIn(project)).toEqual(['half.txt']);
});
