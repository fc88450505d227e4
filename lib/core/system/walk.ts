import { readdirSync } from 'node:fs';
import { unless } from './errors.ts';
import { realPath, statOf } from './files.ts';
import type { System } from './system.ts';

const STEPS_BETWEEN_PAUSES = 500;

export interface Listing {
  files: string[];
  folders: string[];
}

/** Does quick synchronous work on many items, and lets the event loop turn in between. */
export async function forEachPaced<T>({ signal }: System, items: Iterable<T>, work: (item: T) => void): Promise<void> {
  let steps = 0;
  for (const item of items) {
    work(item);
    if (++steps % STEPS_BETWEEN_PAUSES > 0) continue;
    await new Promise(setImmediate);
    signal.throwIfAborted();
  }
}

/** What lies at and below `starts`, relative to `top`. Links are followed, except those that lead back up. */
export async function walk(system: System, top: string, starts: string[], wanted: (path: string) => boolean) {
  const listing: Listing = { files: [], folders: [] };
  const queue = starts.map((path) => ({ path, above: [] as string[] }));
  await forEachPaced(system, queue, ({ path, above }) => {
    const stats = statOf(`${top}/${path}`);
    if (!stats?.isDirectory()) {
      if (stats) listing.files.push(path);
      return;
    }
    const real = realPath(`${top}/${path}`);
    if (above.includes(real)) return;
    listing.folders.push(path);
    for (const entry of unless(['EACCES', 'ENOENT'], () => readdirSync(real, { withFileTypes: true })) ?? []) {
      const child = path ? `${path}/${entry.name}` : entry.name;
      if (!wanted(child)) continue;
      if (entry.isFile()) listing.files.push(child);
      else queue.push({ path: child, above: [...above, real] });
    }
  });
  return listing;
}
