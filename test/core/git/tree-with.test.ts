import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Git } from '../../../lib/core/git/git.ts';
import { repoAt } from '../../../lib/core/git/locate.ts';
import { treeWith } from '../../../lib/core/git/tree-with.ts';
import { ABSENT, setEntries } from '../../../lib/core/git/trees.ts';
import { isInside } from '../../../lib/core/system/paths.ts';
import { createSystem } from '../../../lib/core/system/system.ts';
import { sandbox } from '../../support/sandbox.ts';

const name = fc.constantFrom('a', 'a.b', 'a-b', 'b', 'c d', '*', 'line\nbreak', '\xE9');
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const entries = fc.uniqueArray(fc.record({ path, mode: fc.constantFrom('100644', '100755', '120000', ABSENT) }), {
  minLength: 1,
  maxLength: 6,
  comparator: (a, b) => isInside(a.path, b.path) || isInside(b.path, a.path),
});

test.each(['sha1', 'sha256'])('it gives the tree that an index would, under %s', async (format) => {
  const box = sandbox({ install: false });
  const project = box.project('project', { optIn: false, initArgs: [`--object-format=${format}`] });
  const git = new Git(createSystem(box.env), repoAt(project.dir));
  const id = project.git('rev-parse', 'HEAD:README.md');
  let tree = project.git('rev-parse', 'HEAD^{tree}');
  for (const some of fc.sample(entries, { seed: 20270102, numRuns: 40 })) {
    const withIds = some.map((entry) => ({ ...entry, id }));
    await setEntries(git, project.path('.git/index'), withIds);
    tree = await treeWith(git, tree, withIds);
    expect(tree).toBe(project.git('write-tree'));
  }
});
