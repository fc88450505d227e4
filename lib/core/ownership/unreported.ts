// A client may raise no event when a call fails, or ends after the agent has stopped waiting for it.
import type { HookContext } from '../hook/context.ts';
import { transcriptsOf } from '../session/transcripts.ts';
import { lingeringTasks, noteCall, unendedCalls } from './calls.ts';

/**
 * Ends such calls from the transcripts, and gives those that still run, if the client's transcripts tell. `cutOff` says that the agent was stopped,
 * perhaps while it waited for one.
 */
export async function endUnreportedCalls(
  hook: HookContext,
  transcript?: string,
  cutOff = false,
): Promise<string[] | undefined> {
  const { client, session, arrived } = hook;
  if (!client.transcripts.fatesIn) return undefined;
  const tasks = lingeringTasks(session);
  const calls = unendedCalls(session).filter(({ id }) => session.isFirst(`looked up ${id}`));
  if (calls.length + tasks.length === 0) return [];

  const paths = transcriptsOf(hook, transcript);
  const { fates, anyRunning } = await client.transcripts.fatesIn(paths, [...calls.map(({ id }) => id), ...tasks]);
  const running: string[] = [];
  for (const { id, at: began, reach, isShell } of calls) {
    const fate = fates.get(id);
    if (fate === 'refused') continue;
    const task = !fate && isShell && anyRunning ? id : undefined;
    const mayHaveRun = isShell && (task || cutOff || paths.length === 0);
    noteCall(session, { kind: 'end', at: fate?.ended ?? (mayHaveRun ? arrived : began), id, reach, task });
    if (task) running.push(task);
  }
  for (const id of tasks) {
    const fate = fates.get(id);
    if (typeof fate === 'object')
      noteCall(session, { kind: 'notice', at: fate.ended, completed: fate.failed ? [] : [id] });
    else if (anyRunning) running.push(id);
  }
  return running;
}
