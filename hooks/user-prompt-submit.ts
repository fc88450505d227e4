import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, combine, type Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { lifeOf, updateLife } from '../lib/core/session/life.ts';
import { remind } from '../lib/features/remind/remind.ts';
import { announceRecording, noteEntered } from '../lib/features/save/turn/activity.ts';

export default async function onUserPromptSubmit(
  event: Events['UserPromptSubmit'],
  hook: HookContext,
): Promise<Outcome> {
  return combine(
    await attempt('reminders', () => remind(event, hook)),
    await attempt('turn', () => recordTreeLater(hook)),
  );
}

/** The prompt does not wait for git; the turn's first tool call does. */
function recordTreeLater({ session, project, now, later }: HookContext): void {
  const begun = now();
  const done = announceRecording(session);
  later('turn', async (hook) => {
    try {
      noteEntered(session, [project.dir]);
      if (lifeOf(session)?.error) updateLife(hook, { error: undefined });
      const { beginTurn } = await import('../lib/features/save/turn/record-turn.ts');
      await beginTurn(hook, session.id, begun);
    } finally {
      done();
    }
  });
}
