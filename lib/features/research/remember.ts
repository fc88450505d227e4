import { versionOf } from '../../core/system/files.ts';

export function oncePerKey<Key, Answer>(work: (key: Key) => Answer): (key: Key) => Answer {
  const answers = new Map<Key, Answer>();
  return (key) => (answers.has(key) ? answers : answers.set(key, work(key))).get(key) as Answer;
}

/** With this, a worker reads a file again only when it has changed. */
export function untilChanged<Content>(): (file: string, read: () => Content) => Content {
  const known = new Map<string, { version: string; content: Content }>();
  return (file, read) => {
    const [version, last] = [versionOf(file), known.get(file)];
    const content = last?.version === version ? last.content : read();
    known.set(file, { version, content });
    return content;
  };
}
