import { basename } from 'node:path';
import { redact } from '../secrets/redact.ts';
import { clip, joinLines, listSome, oneLine } from '../text/shape.ts';
import { count } from '../text/units.ts';
import { readable } from './raw-path.ts';
import { ABSENT, type TreeChange } from './trees.ts';

/** What belay's commits and snapshots say about themselves. */
export interface Marks {
  /** The session whose work it holds. */
  session?: string;
  /** The session before whose turn the person had made these changes. */
  before?: string;
  verified?: string;
  /** Of a checkpoint: HEAD at the time. */
  base?: string;
}

export interface AutoCommit extends Marks {
  subject: string;
  /** Those that the subject names, if it is a list of files. */
  files: NamedFile[];
}

export interface NamedFile {
  verb: (typeof VERBS)[number];
  name: string;
}

const TRAILERS: Record<keyof Marks, string> = {
  session: 'Belay-Session',
  before: 'Belay-Before',
  verified: 'Belay-Verified',
  base: 'Belay-Base',
};
const SUBJECT_LIMIT = 72;
const VERBS = ['add', 'update', 'remove'] as const;

/** "add cart.ts, cart.test.ts; update api.ts", in the most detailed form that fits. */
export function summaryOf(changes: TreeChange[], room: number): string {
  const files = changes.map((change) => ({ verb: verbOf(change), name: nameOf(change) }));
  const short = files.map(({ verb, name }) => ({ verb, name: basename(name) }));
  const folders = [
    ...new Set(changes.map(nameOf).map((name) => (name.includes('/') ? name.replace(/\/.*/, '/') : name))),
  ];
  const forms = [
    describeFiles(files, 4),
    ...[4, 2, 1].map((most) => describeFiles(short, most)),
    `change ${count(changes.length, 'file')} in ${listSome(folders, 2)}`,
  ];
  return forms.find((form) => form.length <= room) ?? clip(forms.at(-1) ?? '', room);
}

/** A subject that starts with `lead` and says which files changed. */
export function subjectAfter(lead: string, changes: TreeChange[]): string {
  return `${lead}${summaryOf(changes, Math.max(20, SUBJECT_LIMIT - lead.length))}`;
}

export function messageFor(subject: string, marks: Marks): string {
  const trailers = Object.entries(TRAILERS).map(([mark, name]) => {
    const value = marks[mark as keyof Marks];
    return value && `${name}: ${value}`;
  });
  return `${joinLines([oneLine(redact(subject)), joinLines(trailers)], '\n\n')}\n`;
}

/** Reads what `messageFor` wrote. Anyone else's commit has no marks. */
export function parseAutoCommit(message: string): AutoCommit {
  const trailer = (name: string) => new RegExp(`^${name}: (.+)$`, 'm').exec(message)?.[1];
  const subject = subjectOf(message);
  const groups = subject.matchAll(
    new RegExp(`(?:^|[ :\\]])(${VERBS.join('|')}) (.+?)(?: and \\d+ more)?(?=; |$)`, 'g'),
  );
  const files = [...groups].flatMap(([, verb, names = '']) =>
    names.split(', ').map((name) => ({ verb, name }) as NamedFile),
  );
  return {
    subject,
    // "add a retry to the upload" names no file.
    files: files.every(({ name }) => !name.includes(' ')) ? files : [],
    session: trailer(TRAILERS.session),
    before: trailer(TRAILERS.before),
    verified: trailer(TRAILERS.verified),
    base: trailer(TRAILERS.base),
  };
}

export function isAutoCommit(message: string): boolean {
  const { session, before } = parseAutoCommit(message);
  return session !== undefined || before !== undefined;
}

/** "add a.ts, b.ts; update c.ts", with at most `most` names after each verb. */
export function describeFiles(files: NamedFile[], most: number): string {
  const groups = VERBS.map((verb) => {
    const names = files.filter((file) => file.verb === verb).map(({ name }) => name);
    return names.length > 0 && `${verb} ${listSome(names, most)}`;
  });
  return joinLines(groups, '; ');
}

export function subjectOf(message: string): string {
  return message.split('\n')[0] ?? '';
}

function verbOf({ before, after }: TreeChange): (typeof VERBS)[number] {
  return before.mode === ABSENT ? 'add' : after.mode === ABSENT ? 'remove' : 'update';
}

function nameOf({ path }: TreeChange): string {
  return oneLine(readable(path));
}
