import type { Note } from '../journal/entry.ts';
import type { Workspace } from '../project/workspace.ts';
import type { Outcome } from '../session/outcome.ts';
import { withTilde } from '../system/paths.ts';
import { joinLines, listSome, oneLine } from '../text/shape.ts';
import { count } from '../text/units.ts';
import type { Held } from './hold-back.ts';
import type { Saved } from './save.ts';
import { shortId } from './snapshots.ts';
import type { Stored } from './store.ts';

const MOST_LINES = 6;
const MOST_NOTES = 50;

/** Journals a save, and tells the person what is out of the ordinary. `isFirst` keeps that to once. */
export function tell(
  workspace: Workspace,
  saved: Saved,
  isFirst: (subject: string) => boolean,
  elsewhere = false,
): Outcome {
  const { stored, verified, cleared } = saved;
  const { dir } = workspace.project;
  const where = elsewhere ? ` in ${withTilde(dir, workspace.places)}` : '';
  const held = saved.held.filter(({ name }, index) => isFirst(`held ${dir}/${index < MOST_NOTES ? name : ''}`));
  const obstacle = stored?.obstacle;
  const isNews = obstacle && obstacle.kind !== 'expected' && isFirst(`snapshot ${dir} ${obstacle.cause.split(':')[0]}`);

  const notes: Note[] = [
    ...cleared.map((detail): Note => ({ kind: 'told', step: 'save', detail })),
    ...held.slice(0, MOST_NOTES).map(({ name, reason }): Note => ({ kind: 'held', path: name, detail: reason })),
  ];
  if (stored) {
    const { kind, commit, files, branch } = stored;
    const detail = `${obstacle?.cause ?? `on ${branch}`}${where}`;
    notes.push({ kind, commit, files, detail, ...(obstacle?.kind === 'expected' && { expected: true }) });
  }
  if (verified && (stored || verified !== 'not run') && !elsewhere)
    notes.push({ kind: 'verified', result: verified, detail: verified });
  const lines = [...cleared, isNews && stored && describeStored(stored), held.length > 0 && describeHeld(held)];
  return { person: joinLines(lines.map((line) => line && `belay${where}: ${line}`)), notes };
}

export function describeStored({ kind, commit, files, branch, obstacle }: Stored): string {
  if (kind === 'committed') return `Committed ${count(files, 'file')} on ${branch} as ${shortId(commit)}.`;
  return `Not committed, because ${obstacle?.cause.replace(/\.$/, '')}. The work is safe in snapshot ${shortId(commit)} (belay snapshots).`;
}

export function describeHeld(held: Held[], mostLines = MOST_LINES): string {
  const whyOf = ({ reason, remedy }: Held) => `${reason}. To clear this, ${remedy}.`;
  const groups = new Map(held.map((item) => [whyOf(item), [] as string[]]));
  for (const item of held) groups.get(whyOf(item))?.push(oneLine(item.name, 100));
  const lines = [...groups].map(([why, names]) => `  ${listSome(names)}: ${why}`);
  const rest = lines.length > mostLines && `  and ${lines.length - mostLines} more: belay status`;
  return joinLines(['Held back from git:', ...lines.slice(0, mostLines), rest]);
}

/** The guard cannot see what a program writes, so the agent hears of such a secret here. */
export function reportSecrets({ config }: Workspace, { newSecrets }: Saved): Outcome {
  if (newSecrets.length === 0 || config.guard.mode === 'observe') return {};
  const lines = newSecrets.slice(0, MOST_LINES).map(({ name, reason }) => `  ${oneLine(name, 100)}: ${reason}`);
  return {
    block: joinLines([
      'belay kept these files out of git:',
      ...lines,
      'Read the value from the environment or a git-ignored file instead. If it is no real secret, say so and stop.',
    ]),
    notes: [
      { kind: 'blocked', step: 'secrets', detail: `a secret in ${listSome(newSecrets.map(({ name }) => name))}` },
    ],
  };
}
