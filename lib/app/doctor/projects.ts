import { join } from 'node:path';
import { repoAt } from '../../core/git/locate.ts';
import { readJournal } from '../../core/journal/journal.ts';
import { findProject } from '../../core/project/project.ts';
import { allProjects } from '../../core/project/registry.ts';
import { awaitingTrust, mistakeIn, openWorkspace, type Workspace } from '../../core/project/workspace.ts';
import { alarmOf, worktreesSaved } from '../../core/saving/health.ts';
import { describeFaults } from '../../core/session/faults.ts';
import { folderOf, pathsOf } from '../../core/state/locate.ts';
import { messageOf } from '../../core/system/errors.ts';
import { statOf } from '../../core/system/files.ts';
import { withTilde } from '../../core/system/paths.ts';
import { run } from '../../core/system/run.ts';
import type { System } from '../../core/system/system.ts';
import { joinLines, shellWord } from '../../core/text/shape.ts';
import { count, DAY, durationOf } from '../../core/text/units.ts';
import { missingTools } from '../../features/format/in-use.ts';
import { stuckLocks } from '../../features/save/locks/foreign-locks.ts';
import { whyUnsavable } from '../../features/save/worktree/worktree.ts';
import { fail, warn, withAllClear, type Finding } from './finding.ts';
import { checkSettingsFile, clientsToCheck } from './setup.ts';

export async function checkProjects(system: System, cwd: string): Promise<Finding[]> {
  const roots = allProjects(system.places);
  const here = findProject(system.places, cwd);
  const findings: Finding[] = [];
  for (const root of roots) {
    const name = withTilde(root, system.places);
    try {
      const project = here?.root === root ? here : { root, dir: root, optedIn: true };
      findings.push(...(await checkProject(openWorkspace(system, project), name)));
    } catch (error) {
      findings.push(fail(`${name}: ${messageOf(error)}`, 'Correct that, or opt the project out with: belay forget'));
    }
  }
  return withAllClear(
    roots.length > 0
      ? `${count(roots.length, 'project')} opted in`
      : 'No project is opted in yet: run belay init in one',
    findings,
  );
}

async function checkProject(workspace: Workspace, name: string): Promise<Finding[]> {
  const { places, project, config } = workspace;
  if (!statOf(project.dir)) return [warn(`${name} is opted in but is not on this machine.`)];
  const unsavable = config.commit.mode !== 'off' && whyUnsavable(workspace);
  const findings = [
    ...clientsToCheck(workspace).flatMap((client) =>
      client.settings.inProject.hooks.flatMap((file) => checkSettingsFile(client, join(project.dir, file), places)),
    ),
    ...awaitingTrust(places, project).map((file) =>
      fail(
        joinLines([`${withTilde(project.dir, places)}/${file} awaits trust.`, mistakeIn(project, file)], ' '),
        `Read and approve it: belay trust ${shellWord(project.dir)}`,
      ),
    ),
    ...[...missingTools(workspace), ...(await missingCheckers(workspace))].map((tool) =>
      fail(`${name} is set up for ${tool}, which was not found.`, `Install ${tool}, or add its folder to PATH.`),
    ),
    ...(unsavable ? [warn(unsavable)] : []),
  ];
  for (const dir of new Set([project.dir, ...worktreesSaved(places, project.root)])) {
    if (unsavable || !repoAt(dir)) continue;
    const worktree = { ...workspace, project: { ...project, dir } };
    const [where, alarm] = [withTilde(dir, places), alarmOf(worktree)];
    if (alarm) findings.push(fail(`${where}: ${alarm}`, 'Put that right, then run there: belay save'));
    for (const lock of await stuckLocks(worktree)) findings.push(fail(`${where}: ${lock.text}`, lock.fix));
  }
  return findings;
}

/** The programs that start the [verify] commands, where a shell cannot find them. */
async function missingCheckers(workspace: Workspace): Promise<string[]> {
  const programs = workspace.config.verify.run.flatMap(
    (command) => /^[\w./-]+(?=\s|$)/.exec(command.trim())?.[0] ?? [],
  );
  if (programs.length === 0) return [];
  const script = 'for program; do command -v "$program" >/dev/null || echo "$program"; done';
  const { stdout } = await run(workspace, 'bash', ['-c', script, 'bash', ...programs], {
    cwd: workspace.project.dir,
    timeoutMs: 10_000,
  });
  return stdout.toString().split('\n').filter(Boolean);
}

export function checkFaults({ places, now }: System): Finding[] {
  const faults = describeFaults(places, now() - 7 * DAY);
  return faults ? [warn(`In the last week ${faults.text}`)] : [];
}

export function checkState({ places }: System): Finding[] {
  const damaged = pathsOf(places, 'damaged');
  const folder = withTilde(folderOf(places, 'damaged'), places);
  return damaged.length > 0
    ? [
        warn(
          `${count(damaged.length, 'damaged record')} set aside in ${folder}.`,
          'Check the disk. They can be deleted.',
        ),
      ]
    : [];
}

/** How a dead cron job shows: nothing fails, because nothing runs. */
export function checkActivity({ places, project, now }: Workspace, within: number): Finding[] {
  const [name, period] = [withTilde(project.root, places), durationOf(within)];
  for (const entry of readJournal(places, 'events', now() - within)) {
    if (entry.project === project.root && entry.session && entry.event !== 'Recovery')
      return withAllClear(`${name} had a session in the last ${period}`, []);
  }
  return [fail(`${name} has had no session in ${period}.`, 'Check the job that starts them, and its log.')];
}
