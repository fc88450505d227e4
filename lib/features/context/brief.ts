import { setImmediate as breathe } from 'node:timers/promises';
import { repoAt } from '../../core/git/locate.ts';
import { combine, fault, told, type Outcome } from '../../core/hook/outcome.ts';
import { fitting } from '../../core/host/reply.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { Session } from '../../core/session/session.ts';
import { messageOf } from '../../core/system/errors.ts';
import { realPath } from '../../core/system/files.ts';
import { oneLine } from '../../core/text/shape.ts';
import { dayOf, timeOf } from '../../core/text/units.ts';
import { agentSection } from './agent-file.ts';
import { commandSection } from './commands.ts';
import { handoverSection, sessionSection } from './handover/tell.ts';
import { historySection } from './history.ts';
import { savingSection } from './saving.ts';
import { layOut, type Section } from './sections.ts';
import { readStanding } from './standing.ts';
import { surroundingsSection } from './surroundings.ts';

/** For what joins the parts of a reply. */
const MARGIN = ' '.repeat(99);

interface Briefed {
  session?: Session;
  compacted?: boolean;
  /** The other text in the same reply. */
  beside?: string;
}

/** What a session is told at its start, and again after compaction. */
export async function brief(
  workspace: Workspace,
  cwd: string,
  { session, compacted, beside = '' }: Briefed = {},
): Promise<Outcome> {
  const folder = realPath(cwd);
  const repo = repoAt(workspace.project.dir);
  const faults: Outcome[] = [];
  const report = (step: string, error: unknown) => void faults.push(fault(`reading ${step}`, error));
  const orNothing = async <T>(step: string, read: () => T | Promise<T>) => {
    try {
      return await read();
    } catch (error) {
      return report(step, error);
    }
  };
  const section = async (
    step: string,
    share: number,
    read: () => Promise<Section | undefined> | Section | undefined,
  ) => {
    const found = await orNothing(step, read);
    return found?.body ? [{ ...found, share }] : [];
  };

  const standing = orNothing('the git status', () => repo && readStanding(workspace, repo));
  // git starts first, and runs while the rest is loaded and read.
  await breathe();
  const { command: commands } = workspace.config.context;
  // A ticket that is missing, or a server that is down, is no fault of belay's.
  const leftOut = (title: string) => (error: unknown) => {
    faults.push(told('context', `The briefing lacks "${oneLine(title, 100)}". ${messageOf(error)}`));
    return undefined;
  };
  const sections = await Promise.all([
    section('the handover', 35, async () =>
      session && compacted
        ? sessionSection(workspace, session, await standing)
        : handoverSection(workspace, await standing, session),
    ),
    section('the session state', 35, async () =>
      (await import('./state.ts')).stateSection(workspace, folder, standing, report),
    ),
    section('the agent context', 25, () => agentSection(workspace, folder)),
    section('the queue', 12, async () => (await import('./queue.ts')).queueSection(workspace, folder)),
    ...commands.map((command) =>
      section(command.title, 25 / commands.length, async () =>
        commandSection(workspace, command, (await standing)?.branch).catch(leftOut(command.title)),
      ),
    ),
    section('the surroundings', 8, () => surroundingsSection(workspace, folder, standing)),
    section('the history', 17, () => historySection(workspace, report)),
    section('the saving mode', 7, async () => savingSection(workspace, repo, await standing)),
  ]);
  const now = workspace.now();
  const title = `# Briefing from belay${compacted ? ' after compaction' : ''}, ${dayOf(now)} ${timeOf(now)}\n\n`;
  const body = fitting(workspace.client.replies, (room) => layOut(sections.flat(), room), title + beside + MARGIN);
  return combine({ agent: title + body }, ...faults);
}
