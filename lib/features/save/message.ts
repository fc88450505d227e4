import { basename } from 'node:path';
import { readable } from '../../core/git/raw-path.ts';
import { ABSENT, type TreeChange } from '../../core/git/trees.ts';
import { redact } from '../../core/secrets/scan.ts';
import { clip, joinLines, listSome, oneLine } from '../../core/text/shape.ts';
import { count } from '../../core/text/units.ts';

const SUBJECT_LIMIT = 72;
const MOST_LISTED = 20;
const VERBS = ['add', 'update', 'remove'] as const;

/** "add cart.ts, cart.test.ts; update api.ts", in the most detailed form that fits. */
export function summaryOf(changes: TreeChange[], room: number): string {
  const groups = VERBS.map((verb) => ({
    verb,
    names: changes.filter((change) => verbOf(change) === verb).map(nameOf),
  })).filter(({ names }) => names.length > 0);
  const phrase = (list: (names: string[]) => string) =>
    groups.map(({ verb, names }) => `${verb} ${list(names)}`).join('; ');
  const folders = [
    ...new Set(changes.map(nameOf).map((name) => (name.includes('/') ? name.replace(/\/.*/, '/') : name))),
  ];
  const forms = [
    phrase((names) => listSome(names, 4)),
    ...[4, 2, 1].map((most) =>
      phrase((names) =>
        listSome(
          names
            .slice(0, most)
            .map((name) => basename(name))
            .concat(names.slice(most)),
          most,
        ),
      ),
    ),
    `change ${count(changes.length, 'file')} in ${listSome(folders, 2)}`,
  ];
  return forms.find((form) => form.length <= room) ?? clip(forms.at(-1) ?? '', room);
}

/** A subject that starts with `lead` and says what changed, a list of the files, and the trailers. */
export function messageFor(lead: string, changes: TreeChange[], trailers: Record<string, string | undefined>): string {
  const listed = changes.slice(0, MOST_LISTED).map((change) => clip(`${verbOf(change)} ${nameOf(change)}`, 100));
  const rest = changes.length > MOST_LISTED && `and ${count(changes.length - MOST_LISTED, 'more file')}`;
  const paragraphs = [
    `${lead}${summaryOf(changes, Math.max(20, SUBJECT_LIMIT - lead.length))}`.trimEnd(),
    joinLines([...listed, rest]),
    joinLines(Object.entries(trailers).map(([name, value]) => value && `${name}: ${value}`)),
  ];
  return `${redact(joinLines(paragraphs, '\n\n'))}\n`;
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
