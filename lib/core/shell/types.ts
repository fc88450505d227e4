/** Stands in a word or path for a stretch that is known only once the command runs, such as a program's output. */
export const UNKNOWN = '\uE000';

export type Language = 'shell' | 'python' | 'r' | 'node' | 'julia' | 'stata' | 'ruby' | 'perl';

/** A program that would really run: wrappers are removed and words expanded, though globs stay as they are. */
export interface Command {
  /** Without its folder: `python3`. */
  program: string;
  /** As it was called: `.venv/bin/python3`. */
  called: string;
  args: string[];
  cwd: string;
  /** The variables that the command line itself set for it. */
  env: Readonly<Record<string, string>>;
  /** What it was run through, outermost first: `sudo`, `uv run`. */
  wrappers: string[];
  /** It runs in a container or on another machine, so its paths are not ours. */
  elsewhere: boolean;
  /** From a heredoc, a here-string or a pipe, as far as it is known. */
  stdin?: string;
  /** The file that `<` feeds to it. */
  stdinFile?: string;
  /** The code that an interpreter is given inline, by an option or on stdin. */
  code?: { language: Language; text: string };
  /** The file that an interpreter runs, or that is run by its path. `path` is absolute. */
  script?: { language: Language; path: string };
}

/** Something that would happen to a path. */
export interface FileEffect {
  /** `move` is the source of a move. `touch` changes no content: a new folder, a mode, an owner, a time. */
  kind: 'write' | 'delete' | 'move' | 'touch';
  /** Absolute, with links resolved. It may hold globs and UNKNOWN, and starts with UNKNOWN if its folder is unknown. */
  path: string;
  /** The same, with links left as they are. */
  named: string;
  /** It also reaches everything below the path. */
  recursive: boolean;
  /** Undefined for a file tool, and for a redirect that belongs to no one command. */
  by?: Command;
  /** What is written, as far as it is known. A replay lacks it, so read it through lib/core/verdict/content.ts. */
  text?: string;
  /** The file that is copied or moved here. */
  from?: string;
  /** The text is added to the file, and does not replace it. */
  partial?: boolean;
  /** The file is read and changed, as by a formatter or a database client, and not replaced. */
  inPlace?: boolean;
  /** A file that is there already stays, as with `cp -n`. */
  ifAbsent?: boolean;
  /** Where `text` is only the new part: makes the whole text from the file's, or from that of `from`. */
  edit?: (before: string) => string | undefined;
}

/** A change as a program's arguments name it. */
export type Effect = Pick<FileEffect, 'kind' | 'path'> &
  Partial<Pick<FileEffect, 'recursive' | 'text' | 'partial' | 'from' | 'inPlace' | 'ifAbsent' | 'edit'>>;

/** The folders that exist at some point of a command line: those on disk, and those that it has made by then. */
export interface Folders {
  isFolder(path: string): boolean;
  madeFolder(path: string): void;
}

/** What the model needs to know of the world. */
export interface Machine {
  /** A variable of the session's environment, or null when it is not set. */
  variable(name: string): string | null;
  isFolder(path: string): boolean;
  realPath(path: string): string;
  /** As the disk lists it, which may be in another case. */
  spelling(path: string): string;
  /** The top of the git worktree around a folder. */
  repoRoot(folder: string): string | null;
  /** The words that a git alias stands for there. */
  gitAlias(folder: string, name: string): string[] | null;
}

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

/** For people to read. */
export function shown(text: string): string {
  return text.replaceAll(UNKNOWN, '…');
}
