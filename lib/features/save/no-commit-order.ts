// "Don't commit" holds until there is work for it to hold. From then on the pause does.
import { Session } from '../../core/session/session.ts';
import { commitLineOf } from './message/closing-words.ts';
import { forbidsCommit } from './message/orders.ts';

interface Order {
  obeyed?: boolean;
}

export function noteOrder(session: Session, prompt: string): void {
  if (forbidsCommit(prompt)) memoOf(session).write({});
  else if (memoOf(session).read()?.obeyed) memoOf(session).remove();
}

/** Why the work at hand is not to be committed, if the prompt or the agent's closing words say so. */
export function takeOrder(session: Session, closing = ''): string | undefined {
  if (!memoOf(session).read())
    return commitLineOf(closing)?.kind === 'none' ? 'the agent closed with "Commit: none"' : undefined;
  memoOf(session).write({ obeyed: true });
  return 'the prompt says not to commit';
}

function memoOf(session: Session) {
  return session.memo<Order>('no-commit');
}
