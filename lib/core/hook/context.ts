import type { Workspace } from '../project/workspace.ts';
import { Session } from '../session/session.ts';
import type { Outcome } from './outcome.ts';

/** What a handler is given beside its event. */
export interface HookContext extends Workspace {
  session: Session;
  /** When the client sent the event. */
  arrived: number;
  /** Runs `work` once the reply is on its way, so that the session does not wait for it. */
  later: (step: string, work: (hook: HookContext) => Outcome | void | Promise<Outcome | void>) => void;
}
