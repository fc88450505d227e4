import { join } from 'node:path';
import { describeObstacle } from '../../core/git/obstacle.ts';
import { readable } from '../../core/git/raw-path.ts';
import { isFailing } from '../../core/journal/entry.ts';
import { heldPaths, readLedger } from '../../core/ownership/ledger.ts';
import { findProject } from '../../core/project/project.ts';
import { describeStranger, strangerIn } from '../../core/project/strangers.ts';
import { describeUntrusted, neverApproved, openWorkspace } from '../../core/project/workspace.ts';
import { pauseIn } from '../../core/saving/standing-obstacle.ts';
import { lstatOf, statOf } from '../../core/system/files.ts';
import type { System } from '../../core/system/system.ts';
import { mapLimited, once } from '../../core/system/waiting.ts';
import { listSome } from '../../core/text/shape.ts';
import { count } from '../../core/text/units.ts';
import { worktreeOf, type Story } from './story.ts';

/** A few refusals in a night of work are the permission rules doing their job. */
const REFUSED_SHARE = 1 / 4;

/** Why someone should look at a session. `latest` is the last one to save in its project. */
export function concernsOf(
  system: System,
  story: Story & { snapshotCommitted: boolean },
  latest: Story | undefined,
): string[] {
  const { ending, verification, snapshot, snapshotCommitted, unattended, refused, toolCalls } = story;
  const held = story.session === latest?.session ? stillHeld(system, story) : [];
  const isIdle = unattended && !unattended.changed && !hasSaved(story) && story.ownCommits.length === 0;
  const wasHindered = refused > 0 && (isIdle || refused >= REFUSED_SHARE * (refused + toolCalls));
  return [
    ending?.abnormal && ending.detail,
    wasHindered &&
      `the client refused ${refused} of ${count(refused + toolCalls, 'tool call')}, so check its permissions`,
    unattended?.asks && 'ended in a question',
    isIdle && 'changed nothing',
    isFailing(verification) && `checks ${verification}`,
    snapshot &&
      (!snapshot.expected || ending?.abnormal) &&
      !snapshotCommitted &&
      'work is in a snapshot, not on the branch',
    held.length > 0 && `held back: ${listSome(held)}`,
  ].filter((concern) => typeof concern === 'string');
}

export function hasSaved({ commits, snapshot, held }: Story): boolean {
  return commits.length > 0 || snapshot !== undefined || Object.keys(held).length > 0;
}

/** What holds belay back in the worktrees of these sessions, until the person acts. */
export async function pausesOf(system: System, stories: Story[]): Promise<{ dir: string; why: string }[]> {
  const dirs = new Set(stories.map(worktreeOf).filter(Boolean));
  const pauses = await mapLimited([...dirs], 4, async (dir) => {
    const project = statOf(dir) && findProject(system.places, dir);
    if (!project) return [];
    const workspace = openWorkspace(system, project);
    const [pause, stranger] = await Promise.all([pauseIn(workspace), strangerIn(workspace).catch(() => undefined)]);
    const reasons = [
      pause && `only snapshots, because ${describeObstacle(pause)}`,
      stranger && `${describeStranger(stranger)}, so nothing is checked. Once you have read it, run: belay trust`,
      ...(pause && neverApproved(system.places, project) ? [] : describeUntrusted(system.places, project)),
    ];
    return reasons.flatMap((why) => (why ? { dir, why } : []));
  });
  return pauses.flat();
}

/** Each session names all that it holds back, so only a project's latest can still call for attention. */
function stillHeld(system: System, story: Story): string[] {
  const dir = worktreeOf(story);
  const isGone = (path: string) => statOf(dir) && !lstatOf(join(dir, path)) && !story.held[path]?.includes('sealed');
  const heldNow = once(() => {
    const project = statOf(dir) && findProject(system.places, dir);
    const ledger = project && readLedger(openWorkspace(system, project));
    return ledger && heldPaths(ledger).map(readable);
  });
  const isMended = (path: string) => story.held[path]?.startsWith('a secret at') && heldNow()?.includes(path) === false;
  return Object.keys(story.held).filter((path) => !isGone(path) && !isMended(path));
}
