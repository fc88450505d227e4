// Whether the person has taken a session's work back with `belay undo`.
import { workIn } from '../ownership/spans.ts';
import type { Places } from '../system/system.ts';
import { Session } from './session.ts';

interface Undoing {
  at: number;
  /** The session that the undo was saved as. */
  by: string;
  dir: string;
  /** It took back only one turn. */
  turn?: boolean;
}

export type Undone = 'all' | 'part';

export function noteUndoing(session: Session, undoing: Undoing): void {
  session.memo<Undoing>('undone').append(undoing);
}

export function howMuchUndone(places: Places, id: string): Undone | undefined {
  const session = new Session(places, id);
  const standing = session
    .memo<Undoing>('undone')
    .readLines()
    .filter(({ by }) => !howMuchUndone(places, by));
  if (standing.length === 0) return undefined;
  const left = workIn(session, ({ at, dir }) => !standing.some((one) => !one.turn && one.dir === dir && one.at >= at));
  return left.length > 0 ? 'part' : 'all';
}
