import { resolve } from 'node:path';
import { linkedWorktrees, repoAt } from '../../../core/git/locate.ts';
import { workSpansOf } from '../../../core/ownership/spans.ts';
import { writeLauncherTable } from '../../../core/project/launcher-table.ts';
import { findProject } from '../../../core/project/project.ts';
import { listedProjects } from '../../../core/project/registry.ts';
import { worktreesSaved } from '../../../core/saving/health.ts';
import { allSessions, isRunning, lifeOf } from '../../../core/session/life.ts';
import { removeScratch } from '../../../core/session/scratch.ts';
import { RECORDS } from '../../../core/state/records.ts';
import { removeProjectRecords, removeRecords } from '../../../core/state/remove.ts';
import { Problem } from '../../../core/system/errors.ts';
import { realPath, statOf } from '../../../core/system/files.ts';
import { withTilde } from '../../../core/system/paths.ts';
import type { Cli, Command } from '../command.ts';

export const forget: Command = {
  usage: 'forget [project]',
  summary: "opt a project out and remove belay's records of it",
  example: 'belay forget ~/code/shop',
  async run(cli, [folder = '.']) {
    const { cwd, places } = cli;
    const path = resolve(cwd, folder);
    const root = findProject(places, path)?.root;
    if (!root) return { text: `${withTilde(path, places)} is not opted in.`, data: { project: path, optedIn: false } };
    // A deleted project is forgotten by its own name, but a mistyped name must not opt out the project around it.
    if (!statOf(path) && realPath(path) !== root) throw new Problem(`${path} is not a folder.`);
    const optedIn = listedProjects(places).includes(root);
    await (optedIn ? removeRecords(places, ['approval'], { root }) : removeRecordsOf(cli, root));
    writeLauncherTable(places);
    const name = withTilde(root, places);
    const text = optedIn
      ? `${name} is still opted in. Remove it from "projects" in ${withTilde(places.personalConfig, places)}.`
      : `Opted out: ${name}\nIts snapshots stay in git, and its events in the journal for up to ${RECORDS.journal.lasts} days.`;
    return { text, data: { project: root, optedIn }, failed: optedIn };
  },
};

async function removeRecordsOf(cli: Cli, root: string): Promise<void> {
  const { places } = cli;
  const repo = repoAt(root);
  const saved = worktreesSaved(places, root);
  await removeProjectRecords(places, root, [root, ...saved, ...(repo ? linkedWorktrees(repo) : [])]);
  for (const session of allSessions(places)) {
    const life = lifeOf(session);
    // `undo` in another project needs the records of a session that worked there too.
    const isNeeded = workSpansOf(session).some(({ project }) => findProject(places, project));
    if (life?.project !== root || isNeeded) continue;
    // A running agent may still be using its scratch folder, which is swept by way of the session's own.
    const isOver = !isRunning(life, cli.now());
    if (isOver) await removeScratch(places, session.id);
    await removeRecords(places, isOver ? ['session'] : ['workSpans'], { session: session.id });
  }
}
