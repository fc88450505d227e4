import type { HookContext } from '../../core/hook/context.ts';
import { attempt, combine, type Outcome } from '../../core/hook/outcome.ts';
import { fitting } from '../../core/host/reply.ts';
import { scratchFolder } from '../../core/session/session.ts';
import { splitPattern } from '../../core/shell/paths.ts';
import { realPath, statOf } from '../../core/system/files.ts';
import { expandPath } from '../../core/system/paths.ts';
import { joinLines, listSome, oneLine } from '../../core/text/shape.ts';
import { agentSection } from './agent-file.ts';
import { layOut, type SharedSection } from './sections.ts';

/** Each subagent pays for it, and a session may start dozens. */
const ROOM = 2800;

/** A subagent sees none of the session's briefing, so it gets the rules of the place. */
export async function briefSubagent(hook: HookContext, cwd: string): Promise<Outcome> {
  const { config, project, places, session } = hook;
  const isThere = (glob: string) => statOf(splitPattern(expandPath(glob, project.dir, places))[0]);
  const readonly = config.guard.readonly.filter(isThere).map((glob) => oneLine(glob, 80));
  const rules = joinLines([
    readonly.length > 0 && `- Read these, but never change them: ${listSome(readonly, 10)}`,
    `- Put throwaway files in ${scratchFolder(places, session.id)}${hook.client.environment.exportToAgent ? ' ($BELAY_SCRATCH)' : ''}. It is removed when the session ends.`,
  ]);
  const sections: SharedSection[] = [
    { title: 'Rules here, from belay', body: rules, rest: 'in belay status', share: 1 },
  ];
  const read = await attempt('reading the agent context', () => {
    const context = agentSection(hook, realPath(cwd));
    if (context?.body) sections.push({ ...context, share: 1 });
  });
  return combine({ agent: fitting(hook.client.replies, (room) => layOut(sections, Math.min(room, ROOM))) }, read);
}
