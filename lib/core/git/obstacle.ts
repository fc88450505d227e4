import type { Config } from '../config/schema.ts';
import { globMatcher } from '../system/globs.ts';
import { joinLines } from '../text/shape.ts';
import type { Repo } from './locate.ts';
import { operationInProgress } from './operation.ts';
import type { Status } from './status.ts';

/** Why the branch does not get the commit, so that the work goes to a snapshot. */
export interface Obstacle {
  /** Completes "not committed, because ...". */
  cause: string;
  /** For the person. The agent is told only the cause. */
  remedy?: string;
  /** `expected` needs no telling. `paused` is someone's wish. `passing` clears by itself. `lasting` needs the person. */
  kind: 'expected' | 'paused' | 'passing' | 'lasting';
  /** What a commit hook said as it refused. */
  hookOutput?: string;
}

export class Obstructed extends Error {
  readonly obstacle: Obstacle;

  constructor(kind: Obstacle['kind'], cause: string, hookOutput?: string) {
    super(cause);
    this.obstacle = { kind, cause, hookOutput };
  }
}

/** The index or the branch moved since the capture, so it must be taken again. */
export class Outdated extends Obstructed {
  constructor() {
    super('passing', 'the repository kept changing');
  }
}

/** For git's refusal to make a commit, from what it printed. */
export function refusal(output: string, hookOutput?: string): Obstructed {
  const isIdentity = /identity unknown|who you are|empty ident|auto-detect/.test(output);
  if (isIdentity) return new Obstructed('lasting', 'git does not know who you are. Set user.name and user.email');
  return new Obstructed('lasting', output, hookOutput);
}

/** What the configuration has against a commit on this branch. */
export function chosenObstacle({ mode, snapshot_on }: Config['commit'], branch?: string): Obstacle | undefined {
  if (mode === 'snapshot') return { kind: 'expected', cause: 'commit.mode is "snapshot"' };
  if (branch && globMatcher(snapshot_on)(branch))
    return { kind: 'expected', cause: `${branch} is in commit.snapshot_on` };
  return undefined;
}

/** What the state of the repository has against one. */
export function stateObstacle(repo: Repo, { branch, paths }: Status): Obstacle | undefined {
  const operation = operationInProgress(repo);
  if (operation) return { kind: 'lasting', cause: `a ${operation} is in progress`, remedy: 'Finish or abort it' };
  if (paths.some(({ unmerged }) => unmerged))
    return { kind: 'lasting', cause: 'there are unmerged paths', remedy: 'Resolve them' };
  if (!branch) return { kind: 'lasting', cause: 'HEAD is detached', remedy: 'Switch to a branch' };
  return undefined;
}

/** The cause, and what the person can do about it, without a closing full stop. */
export function describeObstacle({ cause, remedy }: Obstacle): string {
  return joinLines([cause.replace(/\.$/, ''), remedy], '. ');
}
