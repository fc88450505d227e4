import { chmodSync, copyFileSync, lstatSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reachable, setUp, workingFiles } from '../../support/repo.ts';
import { githubToken } from '../../support/secrets.ts';

const SEED = Number(process.env.SEED ?? 20270102);
const RUNS = Number(process.env.RUNS ?? 30);

const path = fc
  .array(fc.constantFrom('a', 'b', 'c d', 'é\n', '-x', 'x.log', '.env'), { minLength: 1, maxLength: 2 })
  .map((parts) => parts.join('/'));
const step = fc.record({
  path,
  content: fc.nat(99),
  action: fc.constantFrom(
    'write',
    'write',
    'write',
    'secret',
    'remove',
    'link',
    'chmod',
    'stage',
    'stage',
    'unstage',
    'intend',
  ),
});

function apply(project, { path, content, action }) {
  const gitArgs = { stage: ['add', '-A'], unstage: ['rm', '-r', '--cached', '-f'], intend: ['add', '-N'] }[action];
  if (gitArgs) return void project.run('git', [...gitArgs, '--', path]);
  const parent = project.path(dirname(path));
  if (!lstatSync(parent, { throwIfNoEntry: false })?.isDirectory()) rmSync(parent, { force: true });
  mkdirSync(parent, { recursive: true });
  rmSync(project.path(path), { recursive: true, force: true });
  if (action === 'link') symlinkSync(`target-${content}`, project.path(path));
  else if (action !== 'remove') project.write({ [path]: action === 'secret' ? githubToken(content) : String(content) });
  if (action === 'chmod') chmodSync(project.path(path), 0o755);
}

function entriesOf(listing) {
  return Object.fromEntries(
    listing
      .split('\0')
      .filter(Boolean)
      .map((line) => [
        line.slice(line.indexOf('\t') + 1),
        line
          .match(/^\d+|\w{40}/g)
          .slice(0, 2)
          .join(' '),
      ]),
  );
}

function afterAddAll(project) {
  const env = { GIT_INDEX_FILE: project.box.path('expected-index') };
  copyFileSync(project.path('.git/index'), env.GIT_INDEX_FILE);
  project.check(project.run('git', ['add', '-A'], { env }));
  project.check(project.run('git', ['add', '--renormalize', '.'], { env }));
  return entriesOf(project.run('git', ['ls-files', '-s', '-z'], { env }).stdout);
}

test('the commit is `git add -A` less what is held, no working file changes, and nothing staged is lost', () => {
  // One repository throughout, so that each round starts from what the last one left.
  const { project } = setUp({ files: { '.gitignore': '*.log\n' } });
  const round = fc.property(fc.array(step, { minLength: 1, maxLength: 8 }), (steps) => {
    for (const each of steps) apply(project, each);
    const files = workingFiles(project);
    const isHeld = (name) => name in files && (name.split('/').at(-1) === '.env' || files[name].includes('ghp_'));
    const [before, staged] = [
      entriesOf(project.git('ls-tree', '-r', '-z', 'HEAD')),
      entriesOf(project.git('ls-files', '-s', '-z')),
    ];
    const all = Object.entries(afterAddAll(project));
    const expected = Object.fromEntries(
      all.flatMap(([name, entry]) => (isHeld(name) ? (before[name] ? [[name, before[name]]] : []) : [[name, entry]])),
    );

    project.check(project.belay('save'));

    expect(entriesOf(project.git('ls-tree', '-r', '-z', 'HEAD'))).toEqual(expected);
    expect(workingFiles(project)).toEqual(files);
    const kept = [...reachable(project), project.git('ls-files', '-s'), project.git('hash-object', '/dev/null')].join();
    expect(Object.values(staged).filter((entry) => !kept.includes(entry.split(' ')[1]))).toEqual([]);
  });
  fc.assert(round, { seed: SEED, numRuns: RUNS, endOnFailure: true });
}, 600_000);
