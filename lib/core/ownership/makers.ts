// How the sessions in a worktree came to change a file. It goes by file times, and starts no git.
import type { Workspace } from '../project/workspace.ts';
import { Session } from '../session/session.ts';
import { mayName } from '../shell/paths.ts';
import { allCallsOf } from './calls.ts';
import type { Call } from './timeline.ts';
import { overlaps } from './claims.ts';
import type { Program } from './means.ts';
import { turnsIn } from './turns.ts';

export type Making =
  /** `hand` is an edit, a copy or the like. `touch` writes nothing new, and `rework` is belay's own formatting. */
  | { how: 'hand' | 'inline' | 'touch' | 'rework' }
  /** These programs were running, the latest of them since `from`. */
  | { how: 'run'; programs: Program[]; from: number };

export class Makers {
  readonly #dir: string;
  readonly #calls: Call[];

  constructor(workspace: Workspace) {
    const { places, project, now } = workspace;
    this.#dir = project.dir;
    this.#calls = turnsIn(workspace, project.dir)
      .flatMap(({ session }) => allCallsOf(new Session(places, session), now()))
      .sort((a, b) => a.from - b.from);
  }

  /** `changed` is the file's change time. Undefined when no call is known to have been at work on it then. */
  of(name: string, changed: number): Making | undefined {
    const path = `${this.#dir}/${name}`;
    const during = this.#calls.filter(
      (call) => call.stamps?.includes(changed) || overlaps(call, { from: changed, to: changed }),
    );
    const writer = during.findLast(({ means, files }) => !means && files.includes(path));
    if (writer) return { how: writer.reworks ? 'rework' : 'hand' };

    const direct = during
      .flatMap(({ means }) => means?.direct ?? [])
      .filter((change) => change.path === path || mayName(change.path, path, change.recursive));
    const written = direct.findLast(({ how }) => how !== 'touch');
    if (written) return { how: written.how };

    const here = during.filter(({ anywhereIn, gitIn }) => [...anywhereIn, ...gitIn].includes(this.#dir));
    const programs = here.flatMap(({ means }) => means?.programs ?? []);
    const isTouched = direct.some(({ recursive }) => !recursive);
    if (programs.length > 0 && !isTouched) return { how: 'run', programs, from: here.at(-1)?.from ?? changed };
    return direct.length > 0 || here.some(({ means }) => means) ? { how: 'touch' } : undefined;
  }
}
