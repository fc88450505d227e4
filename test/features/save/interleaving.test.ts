// RUNS=200 SEED=7 runs the long form.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sleep, waitUntil } from '../../../lib/core/system/waiting.ts';
import { changedIn, setUp } from '../../support/repo.ts';

const SEED = Number(process.env.SEED ?? 20270102);
const RUNS = Number(process.env.RUNS ?? 3);
const FILES = ['a.txt', 'b.txt', 'src/c.txt'];
/** Each author has a line of their own in every file, so whose text a version holds can be read off it. */
const AUTHORS = ['person', 'first', 'second'];
const GAP = '\n-\n-\n-\n';
const ACTIONS = [
  'person',
  'person',
  'person',
  'create',
  'edit',
  'edit',
  'sed',
  'script',
  'add',
  'read',
  'stop',
  'stop',
  'kill',
  'commit',
  'stash',
  'pull',
];
const step = fc.record({
  action: fc.constantFrom(...ACTIONS),
  who: fc.constantFrom('first', 'second'),
  file: fc.constantFrom(...FILES),
});

class World {
  /** What each file should hold, and which session's text each mark is. */
  files = Object.fromEntries(FILES.map((name) => [name, AUTHORS.map((author) => `${author}-0`).join(GAP)]));
  marks = new Map();
  sessions = {};
  atWork = new Set();
  count = 0;

  constructor(warm, onCleanup) {
    Object.assign(this, setUp({ warm, files: this.files, onCleanup }));
  }

  change(file, author, session) {
    const mark = `${author}-${++this.count}`;
    const [old] = new RegExp(`${author}-\\d+`).exec(this.files[file] ?? `${author}-0`);
    this.files[file] = (this.files[file] ?? old).replace(old, mark);
    this.marks.set(mark, session?.id);
    return { old, mark, write: () => this.project.write({ [file]: this.files[file] }) };
  }

  async sessionOf(who) {
    if (!this.sessions[who]) await (this.sessions[who] = this.project.session()).start();
    if (!this.atWork.has(who)) await this.sessions[who].prompt();
    this.atWork.add(who);
    return this.sessions[who];
  }

  /** The person acts, as ever, while no call runs and belay has had a moment. */
  async byHand(act) {
    await waitUntil(() => this.box.processes().every((line) => line.endsWith('--worker')), 20_000);
    await sleep(300);
    act();
    await sleep(30);
  }

  async take({ action, who, file }) {
    const { project } = this;
    const git = (command) => project.check(project.run('sh', ['-c', command]));
    const n = this.count;
    const byHand = {
      person: () => this.change(file, 'person').write(),
      create: () => this.change(`mine-${n}.txt`, 'person').write(),
      commit: () => git(`git commit -q --allow-empty -m "By hand" -- ${file}`),
      stash: () => git('if git stash | grep -q Saved; then git stash pop -q; fi'),
      pull: () =>
        git(
          `git merge -q --ff-only "$(git commit-tree -p HEAD -m Theirs "$({ git ls-tree HEAD; printf '100644 blob %s\\ttheirs-${++this.count}\\n' "$(git hash-object -w /dev/null)"; } | git mktree)")"`,
        ),
    }[action];
    if (byHand) return this.byHand(byHand);

    const session = await this.sessionOf(who);
    if (action === 'read') return session.shell(`grep -c - ${file}`);
    if (action === 'stop' || action === 'kill') this.atWork.delete(who);
    if (action === 'stop') return session.stop();
    if (action === 'kill') return ((this.sessions[who] = undefined), session.kill());
    const name = action === 'add' ? `new-${n}.txt` : file;
    const { old, mark, write } = this.change(name, who, session);
    if (action === 'edit') return session.edit(name, old, mark);
    if (action === 'add') return session.write(name, mark);
    if (action === 'sed') return session.shell(`sed -i.bak~ s/${old}/${mark}/ ${name} && rm ${name}.bak~`);
    await session.busy();
    // No script starts faster than belay looks.
    await this.byHand(write);
    return session.rest();
  }

  marksIn(text, author = '\\w+') {
    return [...text.matchAll(new RegExp(`${author}-[1-9]\\d*(?![\\d.])`, 'g'))].map(([mark]) => mark);
  }

  onDisk() {
    return Object.fromEntries(
      Object.keys(this.files).flatMap((name) => (this.project.has(name) ? [[name, this.project.read(name)]] : [])),
    );
  }
}

async function check(world, steps) {
  const { box, project } = world;
  for (const each of steps) await world.take(each);
  for (const who of world.atWork) await world.sessions[who].stop();
  await project.session().start();
  expect([world.onDisk(), box.notes('fault')]).toEqual([world.files, []]);

  // No commit of a session's adds anyone else's text, and a Belay-Before commit only comes with the same files' work.
  const added = (commit) =>
    world.marksIn(
      project
        .git('show', '--format=', '-U0', commit)
        .split('\n')
        .filter((line) => /^\+[^+]/.test(line))
        .join('\n'),
    );
  const log = project
    .git('log', '--format=%H %(trailers:only,separator=%x20)')
    .split('\n')
    .map((line) => line.split(' '));
  for (const [commit, , session] of log.filter(([, trailer]) => trailer === 'Belay-Session:'))
    expect(added(commit).filter((mark) => world.marks.get(mark) !== session)).toEqual([]);
  for (const before of log.filter(([, trailer]) => trailer === 'Belay-Before:')) {
    const [next] = log[log.indexOf(before) - 1];
    expect(changedIn(project, next)).toEqual(expect.arrayContaining(changedIn(project, before[0])));
  }

  const latest = world.marksIn(Object.values(world.files).join('\n'));
  const saved = project.git('log', '-p', '--branches', '--glob=refs/belay/snapshots');
  expect(latest.filter((mark) => world.marks.get(mark) && !world.marksIn(saved).includes(mark))).toEqual([]);

  // Undoing a session takes away its own text and nobody else's.
  for (const session of [...new Set([...world.marks.values()].toReversed())].filter(Boolean)) {
    const others = () =>
      world.marksIn(Object.values(world.onDisk()).join('\n')).filter((mark) => world.marks.get(mark) !== session);
    const before = others();
    project.check(project.belay('undo', session));
    expect(others()).toEqual(expect.arrayContaining(before));
    expect(world.marksIn(Object.values(world.onDisk()).join('\n'))).toEqual(others());
  }
}

test(
  "a person, two sessions, git and kills: nobody's edit is taken for another's, and all work is saved",
  { timeout: RUNS * 90_000 },
  async () => {
    const property = fc.asyncProperty(
      fc.boolean(),
      fc.array(step, { minLength: 18, maxLength: 24 }),
      async (warm, steps) => {
        let cleanUp;
        try {
          await check(new World(warm, (action) => (cleanUp = action)), steps);
        } finally {
          await cleanUp();
        }
      },
    );
    await expect(fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true })).resolves.toBeUndefined();
  },
);
