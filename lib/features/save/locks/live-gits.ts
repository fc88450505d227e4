import { resolve } from 'node:path';
import { repoAround, type Repo } from '../../../core/git/locate.ts';
import { realPath } from '../../../core/system/files.ts';
import { isInside } from '../../../core/system/paths.ts';
import type { ProcessTable } from '../../../core/system/processes.ts';

export interface LiveGit {
  pid: number;
  command: string;
  /** `sibling` is another worktree of the same repository, which shares its branches. */
  place: 'here' | 'sibling' | 'unknown';
  /** The belay process that started it, if one did. */
  startedBy?: string;
}

/** Passed as `-c belay.owner=...`, so that the process list shows which gits are belay's from their first instant. */
export const OWNER_SETTING = 'belay.owner';

/** Commands that would break if the branch moved while they wait for an editor, a hook or the network. */
export const MOVES_BRANCH =
  /^(commit|merge|rebase|cherry-pick|revert|am|pull|stash|checkout|switch|reset|restore|add)$/;

const NEVER_LOCKS =
  /^(fsmonitor--daemon|credential.*|daemon|upload-pack|cat-file|log|show|shortlog|blame|grep|help|ls-(files|tree|remote)|rev-(parse|list)|for-each-ref|check-(ignore|attr))$/;
const TAKES_VALUE = ['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env'];

/** The running gits that could lock this repository. */
export async function liveGits(table: ProcessTable, repo: Repo): Promise<LiveGit[]> {
  return (await table.named('git')).flatMap(({ pid, args, cwd }) => {
    const command = commandOf(args);
    const place = placeOf(args, cwd, repo);
    const startedBy = args.find((arg) => arg.startsWith(`${OWNER_SETTING}=`))?.split('=')[1];
    return place && !NEVER_LOCKS.test(command) ? { pid, command, place, startedBy } : [];
  });
}

/** An option's value may have been split at its spaces, so any later word may be the command. The worst case counts. */
function commandOf(args: string[]): string {
  const words = args.filter(
    (arg, index) => index > 0 && !arg.startsWith('-') && !TAKES_VALUE.includes(args[index - 1] ?? ''),
  );
  const [first = ''] = words;
  const maySplit = args.slice(0, args.indexOf(first, 1)).some((arg) => TAKES_VALUE.includes(arg.split('=')[0] ?? ''));
  if (!maySplit) return first;
  return words.find((word) => MOVES_BRANCH.test(word)) ?? words.find((word) => NEVER_LOCKS.test(word)) ?? first;
}

function placeOf(args: string[], cwd: string | undefined, repo: Repo): LiveGit['place'] | undefined {
  if (cwd === undefined) return 'unknown';
  if (`${args.join(' ')} `.replaceAll('=', ' ').includes(` --git-dir ${repo.gitDir} `)) return 'here';
  // With --git-dir alone, git does not move to the worktree.
  const named =
    args.find((arg) => arg.startsWith('--git-dir='))?.slice(10) ??
    args.find((_, index) => args[index - 1] === '--git-dir');
  const gitDir = named ? realPath(resolve(cwd, named)) : repoAround(cwd)?.gitDir;
  if (gitDir === repo.gitDir) return 'here';
  return gitDir === repo.commonDir || (gitDir && isInside(gitDir, `${repo.commonDir}/worktrees`))
    ? 'sibling'
    : undefined;
}
