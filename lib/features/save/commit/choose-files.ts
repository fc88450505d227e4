import type { Obstacle } from '../../../core/git/obstacle.ts';
import { readable } from '../../../core/git/raw-path.ts';
import { isHeld, versionIn } from '../../../core/ownership/ledger.ts';
import { ownFiles } from '../../../core/ownership/uncommitted.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import type { Look } from '../turn/look.ts';
import { heldItems } from '../worktree/capture.ts';
import { ALLOW, type Held } from '../worktree/hold-back.ts';
import type { Occasion } from './commit-or-snapshot.ts';
import type { Versions } from './plan.ts';

/** The files that a save is for, and what the person should hear is held back. */
export function chooseFiles(
  { config }: Workspace,
  { captured, ledger }: Look,
  { session, whole, only }: Occasion,
  obstacle?: Obstacle,
): { files: Versions[]; held: Held[] } {
  const own = new Map(ownFiles(ledger, session).map((file) => [file.path, file]));
  const takesAll = whole || (config.commit.scope === 'all' && own.size > 0);
  const everything = () =>
    [...ledger.dirty].map(([path, { head, now }]) => ({
      path,
      head,
      now,
      after: now,
      before: whole ? head : (own.get(path)?.before ?? now),
    }));
  const given = only?.map(({ path, before, after }) => {
    const head = versionIn(before);
    return { path, head, before: head, after: versionIn(after), now: ledger.dirty.get(path)?.now ?? head };
  });
  // A snapshot is of the working tree, whatever the branch would have got.
  const chosen = (!obstacle && given) || (takesAll ? everything() : [...own.values()]);
  const wanted: Versions[] = chosen.filter(({ after }) => !isHeld(after));

  const holdOf = ({ path, after, now }: Versions): Held | undefined => {
    const name = readable(path);
    if (!whole && own.get(path)?.leftOut)
      return { name, reason: "left out of the agent's own commit", remedy: 'commit or discard it' };
    const hasMarkers = after === now && captured.conflicted.has(path);
    return hasMarkers ? { name, reason: 'new conflict markers', remedy: `resolve them, or ${ALLOW}` } : undefined;
  };
  // A snapshot keeps these too.
  const withheld = obstacle ? [] : wanted.flatMap((file) => holdOf(file) ?? []);
  const ownNames = new Set([...own.keys()].map(readable));
  const held = heldItems(captured).filter(({ forRoom, name }) => !forRoom || ownNames.has(name));
  return { files: wanted.filter((file) => obstacle || !holdOf(file)), held: [...held, ...withheld] };
}
