import { basename, dirname, join } from 'node:path';
import { editsOf, type ToolCall } from '../host/events.ts';
import type { Model } from '../shell/model.ts';
import { isAmong } from '../shell/options.ts';
import { absolute, isPattern } from '../shell/paths.ts';
import { gitRoleOf, isFullyKnown } from '../shell/programs/fully-known.ts';
import { gitCallOf, worktreeNamed, type GitCall } from '../shell/programs/git.ts';
import { isKnown, type FileEffect } from '../shell/types.ts';
import { realPath } from '../system/files.ts';
import type { FileEdit } from '../text/edits.ts';
import { meansOf, type Means } from './means.ts';

/** What a tool call may change. All paths are absolute. */
export interface Reach {
  /** It may change these, and what lies below them. They may be patterns. */
  paths: string[];
  /** It may change just these. */
  files: string[];
  /** The worktrees in which it may change any file, since its effects are not known in full. */
  anywhereIn: string[];
  /** The worktrees in which it stages, commits or moves HEAD. */
  gitIn: string[];
  /** What its arguments name, should they be files. */
  mentions?: string[];
  /** Where it moves files to. One from another disk arrives as a new file. */
  movesTo?: string[];
  /** For a shell command that the model could follow. */
  means?: Means;
  /** It brings back stashed changes, which are not of its making. */
  unstashes?: boolean;
  /** It runs the repository's commit hooks, which may mend what the session wrote. */
  commits?: boolean;
  /** It leaves something running. */
  detaches?: boolean;
  /** It is one of belay's own steps, which only rework what a session wrote. */
  reworks?: boolean;
}

export const NOWHERE: Reach = { paths: [], files: [], anywhereIn: [], gitIn: [] };

const MOST_MENTIONS = 30;

/** Finds the worktree around a folder, if that is opted in. */
type WorktreeOf = (folder: string) => string | undefined;

/** Without a model, a shell command may do anything. */
export function reachOf(call: ToolCall, here: string, worktreeOf: WorktreeOf, model?: Model): Reach {
  if (call.kind === 'other') return NOWHERE;
  if (call.kind !== 'shell' && call.kind !== 'external')
    return { ...NOWHERE, files: editsOf(call).flatMap(filesEdited) };
  if (!model) return { ...NOWHERE, anywhereIn: [here] };

  const { commands, changes } = model;
  const worktrees = (folders: string[]) =>
    unique(unique(folders).flatMap((folder) => (isKnown(folder) ? (worktreeOf(folder) ?? []) : here)));
  const unknown = commands.filter((command) => !isFullyKnown(command));
  const gits = commands.flatMap((command) => (!command.elsewhere && gitCallOf(command)) || []);
  const named = changes.filter(({ path }) => path.startsWith('/'));
  const moved = new Set(changes.flatMap(({ kind, named }) => (kind === 'move' ? named : [])));
  const isOneFile = ({ kind, recursive, path }: FileEffect) => kind === 'touch' && !recursive && !isPattern(path);
  const isVague = model.sourcesUnread || unknown.length > 0 || named.length < changes.length;
  return {
    paths: named.filter((change) => !isOneFile(change)).map(({ path }) => path),
    files: [...named.filter(isOneFile).map(({ path }) => path), ...gits.flatMap(filesAdded)],
    anywhereIn: unique([
      ...(isVague ? [here] : []),
      ...worktrees(unknown.map((command) => gitCallOf(command)?.cwd ?? command.cwd)),
    ]),
    gitIn: worktrees(
      gits
        .filter((git) => gitRoleOf(git) !== 'reads')
        .flatMap((git) => [git.cwd, worktreeNamed(git, 'remove') ?? git.cwd]),
    ),
    mentions: unknown.flatMap(({ args, cwd }) => pathsAmong(args, cwd)).slice(0, MOST_MENTIONS),
    movesTo: named.flatMap(({ path, from }) => (from && moved.has(from) ? path : [])),
    means: meansOf(model),
    unstashes: gits.some(({ subcommand, args }) => subcommand === 'stash' && isAmong(args[0] ?? '', 'pop apply')),
    commits: gits.some(({ subcommand }) => subcommand === 'commit'),
    detaches: model.detaches || commands.some(({ wrappers }) => wrappers.includes('setsid')),
  };
}

export function mayWrite({ paths, files, anywhereIn, gitIn }: Reach): boolean {
  return [paths, files, anywhereIn, gitIn].some((list) => list.length > 0);
}

/** A write goes through a link, and anything else takes the link itself. */
function filesEdited(edit: FileEdit): string[] {
  const itself = (path: string) => join(realPath(dirname(path)), basename(path));
  if (edit.kind === 'delete') return [itself(edit.path)];
  return edit.kind === 'patch' && edit.from ? [itself(edit.from), realPath(edit.path)] : [realPath(edit.path)];
}

/** `git add` is how a file that was held back is let through. */
function filesAdded({ subcommand, args, cwd }: GitCall): string[] {
  return subcommand === 'add' ? pathsAmong(args, cwd) : [];
}

/** Only words that look like a file's name, since they are stored. */
function pathsAmong(words: string[], cwd: string): string[] {
  return words
    .filter((word) => /^[\w./-]{1,200}\.\w{1,8}$/.test(word) && !word.startsWith('-'))
    .map((word) => absolute(word, cwd));
}

function unique(items: string[]): string[] {
  return [...new Set(items)];
}
