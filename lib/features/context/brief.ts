import { repoAt } from '../../core/git/locate.ts';
import { combine, fault, type Outcome } from '../../core/hook/outcome.ts';
import { CONTEXT_LIMIT } from '../../core/host/reply.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { realPath } from '../../core/system/files.ts';
import { dayOf, timeOf } from '../../core/text/units.ts';
import { agentSection } from './agent-file.ts';
import { historySection } from './history.ts';
import { queueSection } from './queue.ts';
import { savingSection } from './saving.ts';
import { layOut, type Section } from './sections.ts';
import { readStanding } from './standing.ts';
import { stateSection } from './state.ts';
import { surroundingsSection } from './surroundings.ts';

const ROOM = CONTEXT_LIMIT - 100;

/** What a new session is told. It leaves room for `used` other characters in the same reply. */
export async function brief(workspace: Workspace, cwd: string, used = 0): Promise<Outcome> {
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
  const sections = await Promise.all([
    section('the session state', 35, () => stateSection(workspace, folder, standing, report)),
    section('the agent context', 25, () => agentSection(workspace, folder)),
    section('the queue', 12, () => queueSection(workspace, folder)),
    section('the surroundings', 8, () => surroundingsSection(workspace, folder, standing)),
    section('the history', 17, () => historySection(workspace, report)),
    section('the saving mode', 7, async () => savingSection(workspace, repo, await standing)),
  ]);
  const now = workspace.now();
  const title = `# Briefing from belay, ${dayOf(now)} ${timeOf(now)}\n\n`;
  return combine({ agent: title + layOut(sections.flat(), ROOM - used - title.length) }, ...faults);
}
