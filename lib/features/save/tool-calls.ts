// Records each tool call, and has the tree looked at around it. This runs for every call, so git is loaded on demand.
import { join } from 'node:path';
import { repoAt } from '../../core/git/locate.ts';
import type { HookContext } from '../../core/hook/context.ts';
import { attempt } from '../../core/hook/outcome.ts';
import { isAttended } from '../../core/host/client.ts';
import type { Events, FinishedTool } from '../../core/host/events.ts';
import { callsOf, forgetCalls, noteCall } from '../../core/ownership/calls.ts';
import { FILE_TIME_LAG } from '../../core/ownership/claims.ts';
import { LARGE_FILE, lastLook } from '../../core/ownership/ledger.ts';
import { NOWHERE, reachOf, type Reach } from '../../core/ownership/reach.ts';
import { openTurn, readTurn, worktreesEntered } from '../../core/ownership/turns.ts';
import { findProject } from '../../core/project/project.ts';
import { openWorkspace, type Workspace } from '../../core/project/workspace.ts';
import type { Model } from '../../core/shell/model.ts';
import { isPattern, splitPattern } from '../../core/shell/paths.ts';
import { gitRoleOf } from '../../core/shell/programs/fully-known.ts';
import { branchesForcedOut, gitCallOf } from '../../core/shell/programs/git.ts';
import { isKnown, type Command, type FileEffect } from '../../core/shell/types.ts';
import { lstatOf, statOf } from '../../core/system/files.ts';
import { isInside } from '../../core/system/paths.ts';
import { within } from '../../core/system/waiting.ts';
import { SECOND } from '../../core/text/units.ts';
import { noteOrder } from './no-commit-order.ts';

/** For all looks before one call. The launcher's deadline must not turn a slow repository into a denial. */
const LONGEST_WAIT = 5 * SECOND;
/** Nobody saves a file between two calls that follow each other this closely. */
const NO_TIME = 250;
/** Between the end of a call and the start of its hook. A busy machine takes longer, but so does a person at a dialog. */
const HOOK_DELAY = { attended: 200, unattended: 10 * SECOND };
/** More folders than this in one call lie in the same few worktrees. */
const MOST_FOLDERS = 20;

/** The prompt does not wait for git. The turn's first call that may write does. */
export function beginTurn({ prompt, byMachine, completedTasks }: Events['UserPromptSubmit'], hook: HookContext): void {
  const { session, now } = hook;
  if (byMachine) noteCall(session, { kind: 'notice', at: now(), completed: completedTasks });
  else noteOrder(session, prompt);
  const isFresh =
    worktreesEntered(session).every((dir) => dir === hook.project.dir) && readTurn(hook, session.id)?.open === false;
  if (isFresh) forgetCalls(session, now());
  const { started } = openTurn(hook, session);
  hook.later('checkpoint', (later) => lookAt(later, started - 1));
}

/** A call that would change something unseen waits until belay has looked, so that it can be told apart and got back. */
export async function beforeCall(event: Events['PreToolUse'], hook: HookContext, model?: Model): Promise<void> {
  if (!hook.project.optedIn) return;
  const reach = reachOf(event.call, hook.project.dir, (folder) => findProject(hook.places, folder)?.dir, model);
  const looks: Promise<void>[] = [];
  for (const workspace of worktreesReached(hook, reach)) {
    const [{ started }, seen, now] = [openTurn(workspace, hook.session), lastLook(workspace), hook.now()];
    const patient = { ...workspace, signal: new AbortController().signal };
    if (seen < started) looks.push(lookAt(patient, started - 1));
    else if (mayChangeUnseen(hook, workspace, reach, { seen, started, model })) looks.push(lookAt(patient, now));
    else if (reach.anywhereIn.includes(workspace.project.dir) && now - seen > NO_TIME) {
      // This look usually ends before the command writes, and so parts the person's last save from its work.
      hook.later('checkpoint', () => lookAt(patient, now - NO_TIME, true));
    }
  }
  for (const git of (model?.commands ?? []).flatMap((command) => gitCallOf(command) ?? [])) {
    const branches = branchesForcedOut(git);
    const project = branches.length > 0 && (isKnown(git.cwd) ? findProject(hook.places, git.cwd) : hook.project);
    if (project && repoAt(project.dir))
      looks.push(
        import('./turn/keep-branches.ts').then(({ keepBranches }) =>
          keepBranches(openWorkspace(hook, project), branches),
        ),
      );
  }
  const looked = attempt('checkpoint', () => Promise.all(looks).then(() => {}));
  hook.later('checkpoint', () => looked);
  if (looks.length > 0) await within(LONGEST_WAIT, looked);
  noteCall(hook.session, {
    kind: 'begin',
    at: hook.now(),
    id: event.callId,
    agent: event.agent,
    reach,
    isShell: event.call.kind === 'shell',
    isUnreported: event.isUnreported,
  });
}

/** Call it once the files that the call wrote have been formatted, which is then part of its work. */
export function afterCall(event: FinishedTool, hook: HookContext): void {
  const { call, callId: id, durationMs, task, background, failed, written } = event;
  if (call.kind === 'other') return;
  const at = hook.now();
  const reach = reachOf(call, hook.project.dir, () => undefined);
  const delay = HOOK_DELAY[isAttended(hook) ? 'attended' : 'unattended'];
  const ranFrom = durationMs === undefined ? undefined : hook.arrived - durationMs - delay;
  const stamps = written.flatMap(({ path }) => statOf(path)?.ctimeMs ?? []);
  for (const workspace of reach.files.length > 0 ? worktreesReached(hook, reach) : [])
    if (!readTurn(workspace, hook.session.id)) openTurn(workspace, hook.session);
  noteCall(hook.session, { kind: 'end', at, id, ranFrom, reach, background: background && !failed, task, stamps });
  if (stamps.length > 0) hook.session.memo('last-write').write({ at });

  hook.later('checkpoint', async (later) => {
    const ended = callsOf(hook.session, at).filter(({ to }) => to >= at);
    const worktrees = new Map(
      ended.flatMap((each) => worktreesReached(later, each)).map((each) => [each.project.dir, each]),
    );
    for (const workspace of worktrees.values()) await lookAt(workspace, at, true);
  });
}

/** What `work` does to these files is the session's too. */
export async function reworking<T>(
  { session, now }: Pick<HookContext, 'session' | 'now'>,
  files: string[],
  work: () => Promise<T>,
): Promise<T> {
  const [id, reach] = [`belay ${now()}`, { ...NOWHERE, files, reworks: true }];
  noteCall(session, { kind: 'begin', at: now(), id, agent: id, reach });
  try {
    return await work();
  } finally {
    noteCall(session, { kind: 'end', at: now(), id, reach: NOWHERE });
  }
}

async function lookAt(workspace: Workspace, asOf: number, inBackground = false): Promise<void> {
  if (lastLook(workspace) > asOf) return;
  await (await import('./turn/checkpoint.ts')).checkpoint(workspace, asOf, { inBackground });
}

function worktreesReached(hook: HookContext, { paths, files, anywhereIn, gitIn }: Reach): Workspace[] {
  const folders = new Set([...anywhereIn, ...gitIn, ...[...files, ...paths].map((path) => splitPattern(path)[0])]);
  const projects = [...folders]
    .slice(0, MOST_FOLDERS)
    .flatMap((folder) => (folder === hook.project.dir ? hook.project : findProject(hook.places, folder)) ?? []);
  return [...new Map(projects.map((project) => [project.dir, project])).values()].map((project) =>
    project.dir === hook.project.dir ? hook : openWorkspace(hook, project),
  );
}

/** Judged by file times alone, so that an ordinary call does not pay for git. */
function mayChangeUnseen(
  { session }: HookContext,
  { project: { dir } }: Workspace,
  reach: Reach,
  { seen, started, model }: { seen: number; started: number; model?: Model },
): boolean {
  const isUnseen = (path: string) => {
    const stats = lstatOf(path);
    if (!stats || stats.isDirectory()) return false;
    return stats.ctimeMs + FILE_TIME_LAG >= (stats.size > LARGE_FILE ? started : seen);
  };
  const isMany = ({ kind, path, recursive }: FileEffect) =>
    (kind !== 'touch' || recursive || isPattern(path)) &&
    (isInside(path, dir) || !path.startsWith('/')) &&
    (isPattern(path) || lstatOf(path)?.isDirectory());
  const named = [...reach.files, ...reach.paths, ...(reach.mentions ?? [])].filter((path) => isInside(path, dir));
  if (named.some(isUnseen) || model?.changes.some(isMany)) return true;

  const repo = reach.gitIn.includes(dir) && repoAt(dir);
  const swapsFiles = (command: Command) => {
    const git = gitCallOf(command);
    return git && ['shuffles', 'writes'].includes(gitRoleOf(git));
  };
  if (repo && (model?.commands.some(swapsFiles) || isUnseen(join(repo.gitDir, 'index')))) return true;
  return reach.anywhereIn.includes(dir) && (session.memo<{ at: number }>('last-write').read()?.at ?? 0) >= seen;
}
