import type { Outcome } from '../hook/outcome.ts';
import { readJournal } from '../journal/journal.ts';
import type { Workspace } from '../project/workspace.ts';
import { recordOf } from '../state/store.ts';
import type { Places } from '../system/system.ts';
import { count, DAY, dayOf, timeOf } from '../text/units.ts';

/** One line on the faults since a time, in one project or in all. */
export function describeFaults(
  places: Places,
  since: number,
  project?: string,
): { text: string; last: number } | undefined {
  const entries = [...readJournal(places, 'faults', since)].filter(
    (entry) => !project || !entry.project || entry.project === project,
  );
  const last = entries.at(-1);
  const note = last?.notes.find(({ kind }) => kind === 'fault');
  if (!last || note?.kind !== 'fault') return undefined;
  const when = `${dayOf(last.at)} ${timeOf(last.at)}`;
  const text = `${count(entries.length, 'hook')} failed, the last on ${when} (${note.step}): ${note.detail} See: belay log --outcome fault`;
  return { text, last: Math.max(last.at, since) };
}

/** Tells the person of faults since the last session started, which print mode or a closing window may have hidden. */
export function recentFaults({ places, project, now }: Workspace): Outcome {
  const told = recordOf<{ until: number }>({ places, project }, 'faultsTold');
  const faults = describeFaults(places, told.read()?.until ?? now() - 30 * DAY, project.root);
  if (!faults) return {};
  told.write({ until: faults.last + 1 });
  return { person: `belay: since the last start, ${faults.text}` };
}
