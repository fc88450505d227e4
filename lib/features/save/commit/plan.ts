import { messageFor, type Marks } from '../../../core/git/auto-commit.ts';
import { treeWith } from '../../../core/git/tree-with.ts';
import type { TreeChange } from '../../../core/git/trees.ts';
import type { Verification } from '../../../core/journal/entry.ts';
import { changeFor } from '../../../core/ownership/ledger.ts';
import type { OwnFile } from '../../../core/ownership/uncommitted.ts';
import { redactorFor } from '../../../core/secrets/redact.ts';
import { subjectsFor } from '../message/subjects.ts';
import type { Look } from '../turn/look.ts';
import { unfitToKeep } from '../worktree/inspect-content.ts';
import { Worktree } from '../worktree/worktree.ts';

/** One commit to make. */
export interface Planned {
  tree: string;
  changes: TreeChange[];
  /** Best first. `recent` are the subjects of the latest commits, from which the later ones take their form. */
  subjects: (changes: TreeChange[], recent: string[]) => string[];
  marks: Marks;
  /** One commit for the whole series, should the repository's hooks refuse this one. */
  instead?: Planned;
}

export interface Plan {
  /** Anyone else's earlier changes, if there are any, and then the session's work. */
  commits: Planned[];
  /** What the commits change together. */
  changes: TreeChange[];
  /** The working tree has changes that the commits lack. */
  isPartial: boolean;
}

export interface Authorship {
  session: string;
  verified?: Verification;
  /** The agent's last words. */
  closing?: string;
  /** Goes before the list of files in the subject. */
  label?: string;
  /** What to commit, where that is not the files as the session left them. */
  only?: TreeChange[];
}

/** A file's way from HEAD to the commit. */
export type Versions = Pick<OwnFile, 'path' | 'head' | 'before' | 'after' | 'now'>;

/** Undefined when there is nothing to commit. */
export async function planCommits(
  worktree: Worktree,
  { captured, ledger }: Look,
  wanted: Versions[],
  by: Authorship,
): Promise<Plan | undefined> {
  const changesOf = (files: Versions[], from: keyof Versions, to: keyof Versions) =>
    files.filter((file) => file[from] !== file[to]).map((file) => changeFor(ledger, file.path, file[from], file[to]));
  // The capture has scanned only the files as they are now, and an earlier version may hold what has since become a secret.
  const unfit = (version: 'before' | 'after') =>
    unfitToKeep(
      worktree,
      changesOf(
        wanted.filter((file) => file[version] !== file.now),
        'head',
        version,
      ),
    );
  const [unfitBefore, unfitAfter] = await Promise.all([unfit('before'), unfit('after')]);
  const files = wanted
    .filter(({ path }) => !unfitAfter.has(path))
    .map((file) => (unfitBefore.has(file.path) ? { ...file, before: file.head } : file));

  const [changes, earlier, work] = [
    changesOf(files, 'head', 'after'),
    changesOf(files, 'head', 'before'),
    changesOf(files, 'before', 'after'),
  ];
  if (work.length === 0) return undefined;
  const isPartial = changes.length < captured.changes.length || files.some(({ after, now }) => after !== now);
  const treeFor = (some: TreeChange[]) =>
    treeWith(
      worktree,
      captured.base,
      some.map(({ after }) => after),
    );
  const tree = isPartial ? await treeFor(changes) : captured.tree;

  const { prefix } = worktree.workspace.config.commit;
  const wording =
    (label = '', closing = ''): Planned['subjects'] =>
    (some, recent) =>
      subjectsFor({ closing, changes: some, prefix, label, recent }, redactorFor(worktree.workspace.project));
  const marks = { session: by.session, verified: by.verified === 'passed' && isPartial ? 'partial' : by.verified };
  const own: Planned = { tree, changes: work, marks, subjects: wording(by.label, by.closing) };
  if (earlier.length === 0) return { commits: [own], changes, isPartial };

  const before: Planned = {
    tree: await treeFor(earlier),
    changes: earlier,
    marks: { before: by.session },
    subjects: wording("before the agent's turn: "),
    instead: { ...own, changes, subjects: wording(`${by.label ?? ''}with earlier changes: `) },
  };
  return { commits: [before, own], changes, isPartial };
}

export function messageOfPlanned(
  { subjects, marks }: Planned,
  changes: TreeChange[],
  subject = subjects(changes, [])[0] ?? '',
): string {
  return messageFor(subject, marks);
}
