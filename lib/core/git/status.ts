import { despiteFilters } from './broken-filters.ts';
import type { Git, GitOptions } from './git.ts';
import { readable, splitRecords, type RawPath } from './raw-path.ts';
import { ABSENT, type Entry } from './trees.ts';

const STATUS = ['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', '-uall'];

export interface PathStatus {
  path: RawPath;
  /** What HEAD holds. Undefined for an untracked path. */
  committed?: Entry;
  /** What the index holds, if that differs from HEAD. */
  staged?: Entry;
  /** How the working tree differs from the index. */
  unstaged?: 'changed' | 'deleted';
  workingMode?: string;
  unmerged?: boolean;
  /** A submodule with changes of its own. */
  dirtyInside?: boolean;
}

export interface Status {
  /** Undefined before the first commit. */
  head?: string;
  /** Undefined on a detached HEAD. */
  branch?: string;
  upstream?: string;
  paths: PathStatus[];
}

export async function readStatus(
  git: Git,
  config: string[],
  submodules: boolean,
  options: GitOptions,
): Promise<Status> {
  const args = [
    ...config.flatMap((setting) => ['-c', setting]),
    ...STATUS,
    `--ignore-submodules=${submodules ? 'none' : 'dirty'}`,
  ];
  const records = splitRecords(await despiteFilters(git, args, options));
  const header = (name: string) => records.find((record) => record.startsWith(`# branch.${name} `))?.split(' ')[2];
  const [head, branch] = [header('oid'), header('head')];
  return {
    head: head === '(initial)' ? undefined : head,
    branch: branch === '(detached)' ? undefined : Buffer.from(branch ?? '', 'latin1').toString(),
    upstream: header('upstream'),
    paths: records.filter((record) => record[0] !== '#').map(parseRecord),
  };
}

function parseRecord(record: string): PathStatus {
  if (record[0] === '?') return { path: record.slice(2), unstaged: 'changed' };
  const fields = record.split(' ');
  if (record[0] === 'u') {
    const [mode = '', , workingMode, , id = ''] = fields.slice(4);
    const path = fields.slice(10).join(' ');
    const unstaged = workingMode === ABSENT ? 'deleted' : 'changed';
    return { path, committed: { path, mode, id }, unstaged, workingMode, unmerged: true };
  }
  const [, state = '', submodule = '', headMode = '', indexMode = '', workingMode, headId = '', indexId = ''] = fields;
  const path = fields.slice(8).join(' ');
  return {
    path,
    committed: { path, mode: headMode, id: headId },
    staged: state[0] === '.' ? undefined : { path, mode: indexMode, id: indexId },
    unstaged: state[1] === '.' ? undefined : state[1] === 'D' ? 'deleted' : 'changed',
    workingMode,
    dirtyInside: /[MU]/.test(submodule),
  };
}

/** The files that are not as HEAD holds them, less those that git ignores. */
export async function uncommittedFiles(git: Git): Promise<Set<string>> {
  const { paths } = await readStatus(git, [], false, {});
  return new Set(paths.map(({ path }) => readable(path)));
}
