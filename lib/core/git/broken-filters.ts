// git rereads a file that is as new as the index whenever it compares or writes that index, so one broken filter fails all.
import { statOf } from '../system/files.ts';
import { sleep } from '../system/waiting.ts';
import { SECOND } from '../text/units.ts';
import { gitFailure, type Git, type GitOptions } from './git.ts';

/** For a command that stores no file's content. With the filters off, their files at worst show as changed. */
export async function despiteFilters(git: Git, args: string[], options: GitOptions): Promise<Buffer> {
  const result = await git.attempt(args, options);
  if (result.exitCode === 0) return result.stdout;
  const keys = result.timedOut ? undefined : await git.maybe(['config', '--name-only', '--get-regexp', '^filter\\.']);
  if (!keys) throw gitFailure(args, result);
  const off = keys.split('\n').flatMap((key) => ['-c', `${key}=`]);
  return git.bytes([...off, ...args], { ...options, env: { ...options.env, GIT_OPTIONAL_LOCKS: '0' } });
}

/** Makes a temporary index newer than its files, if a filter keeps it from being written. True if that was so. */
export async function outdateFiles(git: Git, index: string): Promise<boolean> {
  const args = ['update-index', '--force-write-index'];
  if ((await git.attempt(args, { index })).exitCode === 0) return false;
  // git may compare whole seconds.
  if (git.system.now() - (statOf(index)?.mtimeMs ?? 0) < SECOND) await sleep(SECOND);
  await despiteFilters(git, args, { index });
  return true;
}
