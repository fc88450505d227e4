import type { Outcome } from '../session/outcome.ts';
import type { Hook } from '../session/session.ts';

export interface Alert {
  kind: 'started' | 'waiting' | 'finished' | 'failed';
  /** A few fixed words, such as "needs permission": never a prompt or a file's content. */
  detail: string;
}

export function notify(_hook: Hook, _alert: Alert): Outcome {
  return {};
}
