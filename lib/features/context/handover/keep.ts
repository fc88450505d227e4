// Notes what the next session and the report will be told, as it happens.
import type { HookContext } from '../../../core/hook/context.ts';
import type { Outcome } from '../../../core/hook/outcome.ts';
import type { Events, FinishedTool } from '../../../core/host/events.ts';
import { isFailing, replacesResult, STATE_FILE_STEP } from '../../../core/journal/entry.ts';
import { findProject } from '../../../core/project/project.ts';
import { redactorFor } from '../../../core/secrets/redact.ts';
import { updateHandover, type Exchange } from '../../../core/session/handover.ts';
import { removeRecords } from '../../../core/state/remove.ts';
import { withoutCommitLine } from '../../../core/text/commit-line.ts';
import { bothEnds, joinLines, oneLine, printable } from '../../../core/text/shape.ts';

const LONGEST = { asked: 600, said: 1200, todo: 160 };
const MOST = { turns: 8, todos: 50 };
/** Of each end of a long text. It is far more than is kept, so that no secret is cut before it is recognised. */
const READ_LIMIT = 20_000;

export function keepRequest({ prompt, byMachine }: Events['UserPromptSubmit'], hook: HookContext): void {
  if (byMachine) return;
  updateHandover(hook, ({ turns }) => {
    const earlier = turns.filter(({ asked, said }) => asked ?? said);
    return {
      turns: thinned([...earlier, { at: hook.arrived, asked: excerpt(hook, prompt, LONGEST.asked) }]),
      inPostscript: undefined,
    };
  });
}

export function keepTodos({ todos: change, agent }: FinishedTool, hook: HookContext): void {
  // A subagent's whole list is its own.
  if (!change || (agent && change.id === undefined)) return;
  const { id, items } = change;
  updateHandover(hook, ({ todos }) => {
    const known = id === undefined ? undefined : todos.find((todo) => todo.id === id);
    const open = items.slice(0, 4 * MOST.todos).flatMap(({ text, done }) => {
      const words = text ? oneLine(excerpt(hook, text, LONGEST.todo)) : known?.text;
      return words && !done ? { id, text: words } : [];
    });
    const all =
      id === undefined ? open : known ? todos.flatMap((todo) => (todo === known ? open : todo)) : [...todos, ...open];
    return { todos: all.slice(0, MOST.todos) };
  });
}

/** `closing` is absent for a turn that was cut short. */
export function keepEnding(hook: HookContext, { notes = [] }: Outcome, closing?: string, worked = false): void {
  const redact = redactorFor(hook.project);
  const isHere = (dir = hook.project.dir) =>
    dir === hook.project.dir || findProject(hook.places, dir)?.root === hook.project.root;
  const saved = notes.findLast((note) => 'commit' in note && isHere(note.dir));
  if (closing === undefined && !saved) return;
  const failure = notes.find((note) => note.kind !== 'fault' && 'step' in note && note.step === 'verify');
  const blocks = notes.filter((note) => note.kind === 'blocked');

  updateHandover(hook, ({ turns, checks, snapshot, inPostscript }) => {
    const last = turns.at(-1) ?? { at: hook.now() };
    const words = closing && (withoutCommitLine(closing).trim() || closing.trim());
    const said = words && inPostscript && words !== last.said ? joinLines([last.said, words], '\n\n') : words;
    for (const note of notes) {
      if (note.kind !== 'verified' || !isHere(note.dir)) continue;
      const dir = note.dir ?? hook.project.dir;
      const why = isFailing(note.result) && failure && 'detail' in failure && redact(failure.detail);
      if (replacesResult(note, checks[dir])) checks[dir] = joinLines([note.result, why], ': ');
    }
    return {
      turns: [
        ...turns.slice(0, -1),
        { ...last, said: said ? excerpt(hook, said, LONGEST.said) : last.said, worked: worked || last.worked },
      ],
      checks,
      snapshot: saved
        ? saved.kind === 'snapshot'
          ? { commit: saved.commit, cause: redact(saved.detail) }
          : undefined
        : snapshot,
      inPostscript: blocks.length > 0 && blocks.every((note) => 'step' in note && note.step === STATE_FILE_STEP),
    };
  });
}

/** What was kept before `context.handover` was turned off. */
export async function dropUnwanted({ config, places, project }: HookContext): Promise<void> {
  if (!config.context.handover) await removeRecords(places, ['handover'], { root: project.root });
}

/** The first turn usually sets the task, and the last that worked says where it stands. */
function thinned(turns: Exchange[]): Exchange[] {
  const working = turns.findLast(({ worked }) => worked);
  const spare = turns.slice(1).find((turn) => turn !== working);
  return turns.length > MOST.turns ? turns.filter((turn) => turn !== spare) : turns;
}

/** Both ends of a long text, since a request often follows what was pasted, and what is left to do closes a summary. */
function excerpt({ project }: HookContext, text: string, limit: number): string {
  const ends = text.length > 2 * READ_LIMIT ? `${text.slice(0, READ_LIMIT)}\n${text.slice(-READ_LIMIT)}` : text;
  return bothEnds(printable(redactorFor(project)(ends).replaceAll('\r\n', '\n')).trim(), limit);
}
