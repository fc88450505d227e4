import { structuredPatch } from 'diff';
import { parseLayer } from '../../../core/config/parse.ts';
import { writeLauncherTable } from '../../../core/project/launcher-table.ts';
import { findProject } from '../../../core/project/project.ts';
import { CONFIG_FILES, register, type Approved } from '../../../core/project/registry.ts';
import { describeStranger, strangerIn, trustCommits } from '../../../core/project/strangers.ts';
import { approvedFor, configPath, openWorkspace, readConfigFile } from '../../../core/project/workspace.ts';
import { withTilde } from '../../../core/system/paths.ts';
import { joinLines } from '../../../core/text/shape.ts';
import { excludeLocalConfig } from '../../install/exclude.ts';
import type { Command } from '../command.ts';
import { projectToOptIn } from '../opt-in.ts';

export const trust: Command<{ dryRun?: boolean }> = {
  usage: 'trust [project]',
  summary: "show what changed in a project's configuration, and approve that and its commits",
  example: 'belay trust --dry-run',
  options: { '--dry-run': 'only show the changes' },
  async run(cli, [folder], { dryRun }) {
    const { places } = cli;
    const project = projectToOptIn(cli, folder);
    const wasOptedIn = findProject(places, project.dir)?.root === project.root;
    const before = approvedFor(places, project);
    const now: Approved = {};
    for (const file of CONFIG_FILES) {
      now[file] = readConfigFile(project, file);
      parseLayer(now[file] ?? '', configPath(project, file), 'project');
    }
    const changes = CONFIG_FILES.filter((file) => now[file] !== before[file]).map((file) => ({
      file,
      diff: differences(before[file], now[file]),
    }));
    const workspace = openWorkspace(cli, project);
    const stranger = wasOptedIn ? await strangerIn(workspace) : undefined;
    if (!dryRun) {
      await trustCommits(workspace);
      excludeLocalConfig(project.dir);
      register(places, project, now);
      writeLauncherTable(places);
    }
    const name = withTilde(project.root, places);
    const done = dryRun
      ? `Nothing was approved. To approve this for ${name}, run: belay trust`
      : `Approved and opted in: ${name}`;
    return {
      text: joinLines([
        ...changes.map(({ file, diff }) => `${file}\n${diff}\n`),
        stranger &&
          `${describeStranger(stranger)}. Approving lets belay run checks, formatters and commit hooks from it.`,
        changes.length === 0 && wasOptedIn && !stranger ? 'Nothing has changed.' : done,
      ]),
      data: { project: project.root, approved: !dryRun, changes, stranger: stranger ?? null },
    };
  },
};

function differences(before = '', after = ''): string {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context: 2 });
  return hunks
    .flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines.filter((line) => !line.startsWith('\\'))])
    .join('\n');
}
