// What belay has seen of each exhibit and data file: its content, what made it, and from what.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Makers, type Making } from '../../../core/ownership/makers.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { hashOf } from '../../../core/seal/hash.ts';
import { recordOf } from '../../../core/state/store.ts';
import { CANNOT_WRITE, unless } from '../../../core/system/errors.ts';
import { statOf, versionOf } from '../../../core/system/files.ts';
import { MEGABYTE } from '../../../core/text/units.ts';
import { oncePerKey } from '../remember.ts';

/** A larger file is told by its size and time. */
const LARGEST_HASHED = 16 * MEGABYTE;
const CONTENTS_KEPT = 3;

export interface Content {
  hash: string;
  /** When this content was last really written. */
  made: number;
  /** Absent when no session made it. */
  by?: Making;
  /** What its scripts and inputs held when each was last judged. It outlasts a checkout, which dates do not. */
  sources?: [path: string, judged: Judged][];
}

export interface Judged {
  digest: string;
  /** Absent when the file was up to date with that. */
  staleness?: Staleness;
}

export interface Staleness {
  /** The script or input that has changed. */
  source: string;
  /** Only the order of commits from elsewhere says so, and a rebuild that gave the same bytes would not show there. */
  byHistory?: boolean;
}

interface Sighting {
  version: string;
  /** What it holds now, and then what it held before, so that a file which is put back is known again. */
  contents: Content[];
}

export class Sightings {
  readonly #workspace: Workspace;
  readonly #files: Map<string, Sighting>;
  readonly #record;
  readonly #stored: string;
  #makers?: Makers;

  constructor(workspace: Workspace) {
    this.#record = recordOf<{ files: [string, Sighting][] }>(workspace, 'exhibits');
    const stored = this.#record.read();
    this.#workspace = workspace;
    this.#files = new Map(stored?.files);
    this.#stored = JSON.stringify(stored?.files);
  }

  /** Brings the record of a file up to date, the first time that it is asked for. Undefined when there is no such file. */
  readonly of = oncePerKey((path: string) => this.#look(path));

  #look(path: string): Content | undefined {
    const file = join(this.#workspace.project.dir, path);
    const [stats, version, last] = [statOf(file), versionOf(file), this.#files.get(path)];
    if (!stats?.isFile()) return undefined;
    if (last?.version === version) return last.contents[0];

    const bytes = stats.size > LARGEST_HASHED ? undefined : unless(['EACCES', 'ENOENT'], () => readFileSync(file));
    const hash = hashOf(bytes ?? version).slice(0, 20);
    const by = (this.#makers ??= new Makers(this.#workspace)).of(path, stats.ctimeMs);
    const content = contentNow({ hash, made: stats.mtimeMs, by }, last?.contents ?? []);
    const earlier = last?.contents.filter((each) => each.hash !== hash) ?? [];
    this.#files.set(path, { version, contents: [content, ...earlier].slice(0, CONTENTS_KEPT) });
    return content;
  }

  /** The other files on record that hold the same. */
  twinsOf(path: string): string[] {
    const hash = this.of(path)?.hash;
    const isSame = (other: string) => this.#files.get(other)?.contents[0]?.hash === hash;
    return this.paths().filter((other) => other !== path && isSame(other) && this.of(other)?.hash === hash);
  }

  paths(): string[] {
    return [...this.#files.keys()];
  }

  /** The record can be made again, so a state folder that cannot be written stops nothing. */
  save(): void {
    for (const path of this.paths()) if (!this.of(path)) this.#files.delete(path);
    const files = [...this.#files];
    if (JSON.stringify(files) === this.#stored) return;
    unless(CANNOT_WRITE, () => this.#record.write({ files }));
  }
}

/** Only a program, or something outside the sessions, can have built the same bytes again. */
function contentNow(seen: Content, known: Content[]): Content {
  const how = seen.by?.how;
  if (how === undefined || how === 'run') return seen;
  const same = known.find(({ hash }) => hash === seen.hash) ?? (how === 'rework' ? known[0] : undefined);
  if (same) return { ...same, hash: seen.hash };
  return how === 'touch' || how === 'rework' ? { ...seen, by: undefined } : seen;
}
