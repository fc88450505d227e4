/** Why the branch does not get the commit, so that the work goes to a snapshot. */
export interface Obstacle {
  /** Completes "not committed, because ...". */
  cause: string;
  /** `expected` needs no telling. `passing` clears by itself. `lasting` needs the person. */
  kind: 'expected' | 'passing' | 'lasting';
}

export class Obstructed extends Error {
  readonly obstacle: Obstacle;

  constructor(kind: Obstacle['kind'], cause: string) {
    super(cause);
    this.obstacle = { kind, cause };
  }
}

/** The index or the branch moved since the capture, so it must be taken again. */
export class Outdated extends Obstructed {
  constructor() {
    super('passing', 'the repository kept changing');
  }
}

/** For git's refusal to make a commit, from what it printed. */
export function refusal(output: string): Obstructed {
  const isIdentity = /identity unknown|who you are|empty ident|auto-detect/.test(output);
  return new Obstructed('lasting', isIdentity ? 'git does not know who you are. Set user.name and user.email' : output);
}
