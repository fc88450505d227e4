import { join, relative } from 'node:path';
import { repoAt } from '../../../core/git/locate.ts';
import { writeLauncherTable } from '../../../core/project/launcher-table.ts';
import { type ConfigFile, register } from '../../../core/project/registry.ts';
import { trustAtFirstSight } from '../../../core/project/strangers.ts';
import {
  approvedFor,
  awaitingTrust,
  configOf,
  configPath,
  neverApproved,
  openWorkspace,
} from '../../../core/project/workspace.ts';
import { lstatOf } from '../../../core/system/files.ts';
import { escapeGlob } from '../../../core/system/globs.ts';
import { withTilde } from '../../../core/system/paths.ts';
import { writeWhole } from '../../../core/system/write-whole.ts';
import { joinLines, listSome, shellWord } from '../../../core/text/shape.ts';
import { findStateFile } from '../../../features/context/state-age.ts';
import { describeLayout, detectLayout } from '../../../features/research/layout/detect.ts';
import { excludeLocalConfig, LOCAL_CONFIG } from '../../install/exclude.ts';
import { sharedBranches, starterConfig } from '../../install/starter-config.ts';
import type { Command } from '../command.ts';
import { projectToOptIn } from '../opt-in.ts';

export const init: Command<{ local?: boolean }> = {
  usage: 'init [project]',
  summary: 'opt a project in and write its configuration',
  example: 'belay init ~/code/shop',
  options: { '--local': 'write only belay.local.toml, which stays out of git' },
  async run(cli, [folder], { local }) {
    const { places } = cli;
    const project = projectToOptIn(cli, folder);
    const shared = await sharedBranches(cli, project.dir);
    // Where others commit too, a file in git would go into the next pull request, and be missing on other branches.
    const isPersonal = local || (shared.length > 0 && !lstatOf(configPath(project, '.claude/belay.toml')));
    const file: ConfigFile = isPersonal ? LOCAL_CONFIG : '.claude/belay.toml';
    const approved = approvedFor(places, project);
    const path = configPath(project, file);

    // Only a file that this very run wrote is approved unseen.
    const isNew = !lstatOf(path);
    const research = isNew ? await detectLayout(cli, project.dir) : undefined;
    if (isNew) {
      // The key replaces the list in force, so that is kept in it.
      const inForce = configOf(places, project.root, project.dir).guard.readonly;
      const raw = research?.raw.length ? [...new Set([...inForce, ...research.raw.map(escapeGlob)])] : [];
      approved[file] = starterConfig(project.dir, shared, research && { ...research, raw });
      writeWhole(path, approved[file]);
    }
    excludeLocalConfig(project.dir);
    register(places, project, approved);
    const workspace = openWorkspace(cli, project);
    await trustAtFirstSight(workspace);
    writeLauncherTable(places);

    const untrusted = awaitingTrust(places, project);
    return {
      text: joinLines([
        `Opted in: ${withTilde(project.root, places)}`,
        isNew && `Wrote ${file}. After you edit it, run: belay trust`,
        isNew &&
          shared.length > 0 &&
          `Others commit on ${listSome(shared)} too, so there belay takes only snapshots. It commits on other branches.`,
        research && describeLayout(research, file),
        ...untrusted.map(
          (name) =>
            `${name} does not count until you approve it${name === neverApproved(places, project) ? ', and until then belay takes only snapshots' : ''}. Read it with: belay trust --dry-run`,
        ),
        !findStateFile(workspace, project.dir) &&
          `To tell each session where the work stands, keep a state file. Start one with: cp ${withTilde(join(places.base, 'contexts', 'SESSION-STATE.template.md'), places)} ${shellWord(relative(cli.cwd, join(project.dir, workspace.config.context.state)))}`,
        !repoAt(project.dir) && 'This is not a git repository, so nothing is saved until you run: git init',
      ]),
      data: { project: project.root, wrote: isNew ? path : null, awaitingTrust: untrusted, research },
    };
  },
};
