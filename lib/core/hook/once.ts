import { fault, type Outcome } from './outcome.ts';
import type { Session } from '../session/session.ts';

/** A fault that would come back at every event: it is journaled each time, and shown once per session. */
export function recurringFault(session: Session, step: string, error: unknown): Outcome {
  const { person = '', notes } = fault(step, error);
  return session.isFirst(person) ? { person, notes } : { notes };
}
