/** What an agent's own tool does to one file. */
export type FileEdit =
  | { kind: 'write'; path: string; content: string }
  | { kind: 'edit'; path: string; oldText: string; newText: string; replaceAll: boolean }
  | { kind: 'notebook'; path: string; content: string }
  /** With `from`, the file is moved from there as it is changed. */
  | { kind: 'patch'; path: string; hunks: Hunk[]; from?: string }
  | { kind: 'delete'; path: string };

/** A stretch of a file, found by its lines. Each line starts with " ", "-" or "+". */
export interface Hunk {
  /** A line somewhere above the stretch. */
  below?: string;
  lines: string[];
  /** The stretch ends the file. */
  isLast?: boolean;
}

/** For the journal, which keeps no file's text. */
export function withoutText(edit: FileEdit): FileEdit {
  if (edit.kind === 'edit') return { ...edit, oldText: '', newText: '' };
  if (edit.kind === 'patch') return { ...edit, hunks: [] };
  return edit.kind === 'delete' ? edit : { ...edit, content: '' };
}
