import { repoAt } from '../../core/git/locate.ts';
import type { HookContext } from '../../core/hook/context.ts';
import { told, type Outcome } from '../../core/hook/outcome.ts';
import { isAttended } from '../../core/host/client.ts';
import { STATE_FILE_STEP } from '../../core/journal/entry.ts';
import { readTurn, sessionBegan } from '../../core/ownership/turns.ts';
import { matchesAnywhere, shownPath } from '../../core/project/user-files.ts';
import { realPath, statOf } from '../../core/system/files.ts';
import { isInside } from '../../core/system/paths.ts';
import { isWritable } from '../../core/system/write-whole.ts';
import { readStanding } from './standing.ts';
import { ageOf, findStateFile, savesSince, STALE } from './state-age.ts';

/** For a session that has changed files and is handing over. */
export async function keepStateCurrent(hook: HookContext, cwd: string): Promise<Outcome> {
  const { session, project, config } = hook;
  const path = findStateFile(hook, realPath(cwd));
  if (!path) return {};
  const began = sessionBegan(hook, session);
  const modified = statOf(path)?.mtimeMs ?? 0;
  const name = shownPath(hook, path);
  if (isAttended(hook))
    return (await isWellBehind(hook, path, modified)) && session.isFirst(STATE_FILE_STEP)
      ? told(
          STATE_FILE_STEP,
          `${name} has fallen behind the work. Ask the agent to update it, since each new session reads it.`,
        )
      : {};

  const mayWrite =
    isInside(path, project.dir) && isWritable(path) && !matchesAnywhere(hook, config.guard.readonly, path);
  if (modified >= began || !mayWrite || !session.isFirst(`${STATE_FILE_STEP} ${began}`)) return {};
  return {
    block: `belay: you changed files but not ${name}, which the next session starts from. Update it with what is done, what is left and what to watch for, and then stop.`,
    notes: [{ kind: 'blocked', step: STATE_FILE_STEP, detail: `${name} was not updated` }],
  };
}

/** git is asked once. From then on, each turn that changes files is one save more. */
async function isWellBehind(hook: HookContext, path: string, modified: number): Promise<boolean> {
  if (modified >= (readTurn(hook, hook.session.id)?.started ?? 0)) return false;
  const memo = hook.session.memo<{ modified: number; saves: number }>('state-age');
  const [known, repo] = [memo.read(), repoAt(hook.project.dir)];
  const saves =
    known?.modified === modified
      ? known.saves + 1
      : savesSince(await ageOf(hook, path, repo && (await readStanding(hook, repo))));
  memo.write({ modified, saves });
  return saves >= STALE.saves;
}
