// Questions about text. Only the answers are journaled, so a rule reads text in no other way.
import { readFileSync } from 'node:fs';
import type { FileEffect } from '../shell/types.ts';
import { unless } from '../system/errors.ts';
import { statOf } from '../system/files.ts';
import { MEGABYTE } from '../text/units.ts';
import type { Answer } from './facts.ts';
import type { Scene } from './rule.ts';

const LARGEST_READ = 2 * MEGABYTE;

type Judge<A> = (text: string) => A;

/** About the text that the call puts into `path`: for an Edit, only the new part. Null when none is known. */
export function askAboutNewText<A extends Answer>(scene: Scene, question: string, path: string, judge: Judge<A>) {
  return scene.facts.ask(`${question}, in the new text of ${path}`, () => {
    const texts = writesTo(scene, path).flatMap(({ text }) => text ?? []);
    return texts.length > 0 ? judge(texts.join('\n')) : null;
  });
}

/** About the whole file as the call would leave it. Null when there is no such file, or it is very large. */
export function askAboutFile<A extends Answer>(scene: Scene, question: string, path: string, judge: Judge<A>) {
  return scene.facts.ask(`${question}, in ${path}`, () => {
    const text = writesTo(scene, path).reduce(textAfter, textOnDisk(path));
    return text === undefined ? null : judge(text);
  });
}

/** A rule uses it only inside a question. Bytes that are not UTF-8 are replaced, since a guard must judge any file. */
export function textOnDisk(path: string, limit = LARGEST_READ): string | undefined {
  return unless(['EACCES', 'EPERM'], () => {
    const stats = statOf(path);
    return stats?.isFile() && stats.size <= limit ? readFileSync(path, 'utf8') : undefined;
  });
}

export function textAfter(before: string | undefined, { text, edit, partial, from }: FileEffect): string | undefined {
  if (text === undefined) return before;
  const source = edit && from ? textOnDisk(from) : before;
  if (edit) return (source === undefined ? undefined : edit(source)) ?? text;
  return partial && before ? `${before}\n${text}` : text;
}

function writesTo({ changes }: Scene, path: string): FileEffect[] {
  return changes.filter((change) => change.kind === 'write' && (change.path === path || change.named === path));
}
