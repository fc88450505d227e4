import type { HookContext } from '../../core/hook/context.ts';
import type { Outcome } from '../../core/hook/outcome.ts';
import { unendedCalls } from '../../core/ownership/calls.ts';

/** Journals what the report must know of a turn that nobody watched. */
export function noteUnattended(
  { session }: HookContext,
  ending: { changed: boolean; asks: boolean; afterBlock: boolean },
): Outcome {
  const refused = unendedCalls(session).filter(({ id }) => session.isFirst(`refused ${id}`)).length;
  return { notes: [{ kind: 'unattended', ...ending, refused }] };
}
