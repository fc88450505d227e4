import type { HookContext } from '../../core/hook/context.ts';
import { combine, recurringFault, type Outcome } from '../../core/hook/outcome.ts';
import type { Events } from '../../core/host/events.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import type { Session } from '../../core/session/session.ts';
import { shortHash } from '../../core/text/hash.ts';
import { clip } from '../../core/text/shape.ts';
import { count, MINUTE } from '../../core/text/units.ts';
import { contactNotes } from './contacts.ts';
import { matchingReminders, wordReminder } from './reminders.ts';

const REPEAT_AFTER = 30 * MINUTE;
const ROOM = 6000;

/** When each note was last given, by its hash. */
interface Reminded {
  at: Record<string, number>;
}

export function remind({ prompt, cwd, byMachine }: Events['UserPromptSubmit'], hook: HookContext): Outcome {
  if (byMachine) return {};
  const faults: Outcome[] = [];
  const gather = (step: string, notes: () => string[]) => {
    try {
      return notes();
    } catch (error) {
      faults.push(recurringFault(hook.session, step, error));
      return [];
    }
  };
  const notes = [
    ...matchingReminders(hook, prompt, cwd).flatMap((one) =>
      gather('a reminder', () => [wordReminder(hook, one, cwd)]),
    ),
    ...gather('reading contacts', () => contactNotes(hook, prompt)),
  ];
  return combine(...faults, notes.length > 0 ? give(notes, hook) : {});
}

/** After compaction the agent no longer knows what it was reminded of. */
export function forgetReminders(session: Session): void {
  session.memo('reminded').remove();
}

/** A note that does not fit is not marked as given, so the next prompt that matches gets it. */
function give(notes: string[], { session, now }: HookContext): Outcome {
  const earlier = Object.entries(session.memo<Reminded>('reminded').read()?.at ?? {});
  const at = Object.fromEntries(earlier.filter(([, time]) => now() - time < REPEAT_AFTER));
  const due = [...new Set(notes)].filter((note) => !(shortHash(note) in at));
  if (due.length === 0) return {};

  let used = 0;
  const given = due.filter((note, index) => (used += note.length) <= ROOM || index === 0);
  for (const note of given) at[shortHash(note)] = now();
  session.memo('reminded').write({ at } satisfies Reminded);
  const left = due.length - given.length;
  const rest = left > 0 ? [`belay left out ${count(left, 'more note')} for lack of room.`] : [];
  return {
    agent: [...given.map((note) => clip(note, ROOM)), ...rest].join('\n\n'),
    notes: [{ kind: 'told', step: 'reminders', detail: `added ${count(given.length, 'note')} to the prompt` }],
  };
}

/** Reads the contacts, and has the patterns for words compiled, before the first prompt needs them. */
export function warmReminders(workspace: Workspace): void {
  for (const prompt of ['Ask the Team', 'Please look at it']) {
    matchingReminders(workspace, prompt, workspace.project.dir);
    contactNotes(workspace, prompt);
  }
}
