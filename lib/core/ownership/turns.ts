import { clientProcess, isAttended } from '../host/client.ts';
import type { Verification } from '../journal/entry.ts';
import type { Workspace } from '../project/workspace.ts';
import { isRunning, lifeOf } from '../session/life.ts';
import { Session } from '../session/session.ts';
import { readEach, recordOf } from '../state/store.ts';
import { statOf } from '../system/files.ts';
import type { ProcessId } from '../system/process-id.ts';
import { MINUTE } from '../text/units.ts';
import { callsOf } from './calls.ts';
import type { Call } from './timeline.ts';
import { NOWHERE } from './reach.ts';

/** Where a session stands in one worktree. It exists from when the session enters that until it ends. */
export interface Turn {
  session: string;
  dir: string;
  client?: ProcessId;
  attended?: boolean;
  /** When the session entered the worktree. */
  joined: number;
  /** When its latest turn there began. */
  started: number;
  /** The agent is at work. */
  open: boolean;
  /** Its last save did not reach the branch, and should be tried again. */
  owed?: boolean;
  /** What the agent called the work that has yet to be committed, and when that turn began. */
  named?: { subject?: string; turn: number };
  /** What the checks said of that work, and the working tree that they saw. */
  checked?: { result: Verification; tree: string };
  /** belay's latest commit for it. */
  lastCommit?: string;
  /** It is no agent's, but that of a `belay undo`. */
  undoes?: boolean;
  /** No call was recorded in the turn, which began under version 1 of this record. */
  unrecorded?: boolean;
}

/** The client's usual limit on a shell command, which leaves no trace while it runs. */
const TOOL_CALL = 2 * MINUTE;

export function readTurn(workspace: Workspace, session: string): Turn | undefined {
  return recordOfTurn(workspace, session).read();
}

/** Notes that the agent is at work in the worktree. A turn that is open goes on. */
export function openTurn(workspace: Workspace, session: Session): Turn {
  const { project, now } = workspace;
  const last = readTurn(workspace, session.id);
  if (last?.open) return last;
  const who = {
    session: session.id,
    dir: project.dir,
    client: clientProcess(workspace),
    attended: isAttended(workspace),
  };
  const turn: Turn = { joined: now(), ...last, ...who, started: now(), open: true };
  recordOfTurn(workspace, session.id).write(turn);
  if (!last) session.memo('entered').append({ dir: project.dir });
  return turn;
}

export function updateTurn(workspace: Workspace, session: string, change: Partial<Turn>): void {
  const turn = readTurn(workspace, session);
  if (turn) recordOfTurn(workspace, session).write({ ...turn, ...change });
}

export function forgetTurn(workspace: Workspace, session: string): void {
  recordOfTurn(workspace, session).remove();
}

/** Those of all sessions, in one of the project's worktrees or in all. */
export function turnsIn({ places, project }: Workspace, dir?: string): Turn[] {
  return readEach<Turn>(places, 'turn', { root: project.root, dir });
}

export function worktreesEntered(session: Session): string[] {
  return [
    ...new Set(
      session
        .memo<{ dir: string }>('entered')
        .readLines()
        .map(({ dir }) => dir),
    ),
  ];
}

export function sessionBegan(workspace: Workspace, session: Session): number {
  return lifeOf(session)?.started ?? readTurn(workspace, session.id)?.joined ?? 0;
}

/** The calls of the session that the turn belongs to. */
export function callsInTurn({ places, now }: Workspace, turn: Turn): Call[] {
  const session = new Session(places, turn.session);
  const until = turn.client && !isRunning(turn, now()) ? deathOf(session) : undefined;
  const whole = { ...NOWHERE, anywhereIn: [turn.dir], session: turn.session, from: turn.started, to: until ?? now() };
  return [...callsOf(session, now(), { attended: turn.attended, until }), ...(turn.unrecorded ? [whole] : [])];
}

/** The latest that a killed session can have written anything. */
function deathOf(session: Session): number {
  const signs = [session.record('calls').path, lifeOf(session)?.transcript ?? []].flat();
  return Math.max(...signs.map((path) => statOf(path)?.mtimeMs ?? 0)) + TOOL_CALL;
}

function recordOfTurn(workspace: Workspace, session: string) {
  return recordOf<Turn>(workspace, 'turn', { session });
}
