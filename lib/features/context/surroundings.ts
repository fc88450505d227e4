import { join } from 'node:path';
import { isLinkedWorktree, mainFolderOf } from '../../core/git/locate.ts';
import { operationInProgress } from '../../core/git/operation.ts';
import { foldersToSearch, linksOutside, shownPath } from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { isFile, readStored } from '../../core/system/files.ts';
import { withTilde } from '../../core/system/paths.ts';
import { joinLines, listSome, oneLine, shortCommit } from '../../core/text/shape.ts';
import { count, withCommas } from '../../core/text/units.ts';
import type { Section } from './sections.ts';
import { describeServices } from './services.ts';
import type { Standing } from './standing.ts';

/** For each language, the files that name its version, best first. */
const RUNTIMES = [
  {
    files: ['.venv/pyvenv.cfg', 'venv/pyvenv.cfg'],
    version: /^version(?:_info)?\s*=\s*(\d+(?:\.\d+){1,2})/m,
    describe: (version: string, file: string) => `Python ${version}: use ${file.replace('pyvenv.cfg', 'bin/python')}`,
  },
  {
    files: ['.nvmrc', '.node-version', '.tool-versions', 'mise.toml', 'package.json'],
    version: /(?:^v?(?=\d|lts)|^node(?:js)?[ =]+"?|"(?:engines|volta)"\s*:\s*\{[^}]*"node"\s*:\s*")([^"\n#]+)/m,
    describe: (version: string, file: string) => `Node ${version}, from ${file}`,
  },
];

/** Words that a number follows in branch names without being a ticket: release-2, node-22. */
const NO_TICKET =
  /^(?:release|hotfix|fix|feat|feature|patch|version|node|python|utf|sha|step|part|phase|try|wip|test)-/i;

export async function surroundingsSection(
  workspace: Workspace,
  folder: string,
  pendingStanding: Promise<Standing | undefined>,
): Promise<Section> {
  const [standing, services] = await Promise.all([
    pendingStanding,
    describeServices(workspace.config.context.services),
  ]);
  const lines = [
    ...(standing ? describeStanding(workspace, standing) : []),
    ...describeRuntimes(workspace, folder),
    services,
  ];
  return {
    title: 'Where you are',
    body: joinLines(lines.map((line) => line && `- ${oneLine(line, 400)}`)),
    rest: 'in git status',
  };
}

function describeStanding({ places }: Workspace, { repo, branch, commit, upstream, uncommitted, conflicts }: Standing) {
  const head = branch ? `Branch ${branch}` : `Detached HEAD at ${shortCommit(commit ?? '')}`;
  const ticket = branch && ticketIn(branch);
  const operation = operationInProgress(repo);
  return [
    joinLines([head, !commit && 'no commits yet', upstream, ticket && `ticket ${ticket}`], ', '),
    isLinkedWorktree(repo) && `Worktree ${withTilde(repo.root, places)} of ${withTilde(mainFolderOf(repo), places)}`,
    operation && `In progress: ${operation}`,
    conflicts > 0 && `Conflicts in ${count(conflicts, 'file')}`,
    uncommitted.length > 0
      ? `Uncommitted (${withCommas(uncommitted.length)}): ${listSome(uncommitted, 8)}`
      : 'Nothing uncommitted',
  ];
}

export function ticketIn(branch: string): string | undefined {
  const number = /(?:^|\/)(?:(?:issues?|gh)[-/]|#)?(\d{1,6})(?:[-_][a-z]|$)/i.exec(branch)?.[1];
  if (number && !/^release/i.test(branch)) return `#${number}`;
  const key = /(?<![A-Za-z\d])[A-Z][A-Z\d]{1,9}-\d+|(?<=^|\/)[a-z]{2,5}-\d+(?=$|[-_][a-z])/.exec(branch)?.[0];
  return key && !NO_TICKET.test(key) ? key.toUpperCase() : undefined;
}

function describeRuntimes(workspace: Workspace, folder: string): string[] {
  const folders = foldersToSearch(workspace, folder);
  return RUNTIMES.flatMap(({ files, version, describe }) => {
    for (const path of folders.flatMap((dir) => files.map((file) => join(dir, file))).filter(isFile)) {
      const found = !linksOutside(workspace, path) && version.exec(readStored(path) ?? '')?.[1];
      if (found) return describe(found.trim(), shownPath(workspace, path));
    }
    return [];
  });
}
