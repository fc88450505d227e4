import { join } from 'node:path';
import { Git } from '../git/git.ts';
import { repoAt } from '../git/locate.ts';
import { uncommittedFiles } from '../git/status.ts';
import type { Workspace } from '../project/workspace.ts';
import { statOf } from '../system/files.ts';
import { mapLimited } from '../system/waiting.ts';
import { shellWord } from '../text/shape.ts';
import { MEGABYTE, SECOND } from '../text/units.ts';
import type { Difference } from './check.ts';
import { hashFile, hashOf } from './hash.ts';
import { MANIFEST } from './manifest.ts';
import { keptManifest, type Seal } from './record.ts';

/** A larger copy is offered without being hashed. */
const VERIFIED_BYTES = 32 * MEGABYTE;
const COMMITS_TRIED = 5;

/** One line for each difference. The first `most` say how to undo it, which takes a search. */
export function describeDifferences(workspace: Workspace, seal: Seal, differences: Difference[], most: number) {
  return mapLimited([...differences.entries()], 4, async ([index, difference]) => {
    const what = `${difference.path} ${difference.kind === 'missing' ? 'is' : 'was'} ${difference.kind}.`;
    return index < most ? `${what} ${await wayBack(workspace, seal, difference)}` : what;
  });
}

/** Those of the files that HEAD does not hold as they are now. */
export async function beyondGit(workspace: Workspace, files: string[]): Promise<string[]> {
  const repo = repoAt(workspace.project.dir);
  if (!repo) return files;
  const git = new Git(workspace, repo);
  const tree = (await git.maybe(['ls-tree', '-r', '-z', 'HEAD'])) ?? '';
  // Of a link, git holds only where it points.
  const committed = new Set(tree.split('\0').flatMap((entry) => /^100\d+ blob \w+\t(.+)/s.exec(entry)?.[1] ?? []));
  const uncommitted = await uncommittedFiles(git);
  return files.filter((path) => !committed.has(path) || uncommitted.has(path));
}

async function wayBack(workspace: Workspace, seal: Seal, difference: Difference): Promise<string> {
  if (difference.kind === 'added') return 'Move it out of the raw data, or seal again to accept it.';
  const command = (await fromCopy(workspace, seal, difference)) ?? (await fromGit(workspace, difference));
  return command ? `Get it back with: ${command}` : 'Neither git nor a backup holds it: fetch it from its source.';
}

async function fromCopy(workspace: Workspace, seal: Seal, { path, sealedHash, sealedSize }: Difference) {
  const copy = path === MANIFEST ? keptManifest(workspace, seal) : seal.backup && join(seal.backup, path);
  const size = copy && statOf(copy)?.size;
  if (!copy || typeof size !== 'number') return undefined;
  const isSealed = size > VERIFIED_BYTES ? size === sealedSize : (await hashFile(workspace, copy)) === sealedHash;
  return isSealed ? `cp -f ${shellWord(copy)} ${shellWord(path)}` : undefined;
}

async function fromGit(workspace: Workspace, { path, sealedHash, sealedSize = 0 }: Difference) {
  const repo = repoAt(workspace.project.dir);
  if (!repo) return undefined;
  const git = new Git(workspace, repo);
  const options = { timeoutMs: 5 * SECOND, env: { GIT_LITERAL_PATHSPECS: '1' } };
  const log = await git.maybe(['log', `-${COMMITS_TRIED}`, '--diff-filter=AM', '--format=%h', '--', path], options);
  for (const commit of log ? log.split('\n') : []) {
    const show = () => git.attempt(['cat-file', '--filters', `${commit}:${path}`], options);
    if (sealedSize > VERIFIED_BYTES || hashOf((await show()).stdout) === sealedHash) {
      return `git restore --source=${commit} -- ${shellWord(path)}`;
    }
  }
  return undefined;
}
