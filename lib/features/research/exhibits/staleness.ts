import type { Workspace } from '../../../core/project/workspace.ts';
import { checkSeal } from '../../../core/seal/check.ts';
import { currentSeal, readRevisions, sealedHashes } from '../../../core/seal/record.ts';
import { statOf } from '../../../core/system/files.ts';
import { digestOf } from '../scripts/digest.ts';
import { languageOf, sourceOfFile } from '../scripts/source.ts';
import { type History, isCheckedOut, isOlder } from './history.ts';
import type { Index, Step } from './pipeline.ts';
import type { Content, Sightings, Staleness } from './sightings.ts';
import type { SourcesOf } from './sources.ts';

export interface RawData {
  hashes: Map<string, string>;
  /** When each file was last found different from the seal before. */
  revisions: Map<string, number>;
}

export async function rawDataOf(workspace: Workspace): Promise<RawData> {
  const seal = currentSeal(workspace);
  const hashes = seal ? sealedHashes(workspace, seal) : new Map<string, string>();
  const revisions = readRevisions(workspace);
  for (const { path, kind, stamp } of seal ? await checkSeal(workspace, seal, { quick: true }) : []) {
    if (kind !== 'changed') continue;
    hashes.set(path, stamp);
    revisions.set(path, statOf(`${workspace.project.dir}/${path}`)?.mtimeMs ?? 0);
  }
  return { hashes, revisions };
}

/** Tells what has changed since a file was made, anywhere up its chain. */
export function agesIn(history: History, { origins }: Index, sourcesOf: SourcesOf, sightings: Sightings, raw: RawData) {
  const known = new Map<string, Staleness | undefined>();
  return stalenessOf;

  async function stalenessOf(path: string, script: Step): Promise<Staleness | undefined> {
    if (known.has(path)) return known.get(path);
    // Scripts may read each other's files in a circle.
    known.set(path, undefined);
    const found = await direct(path, script);
    for (const input of sourcesOf(script).inputs) {
      const maker = origins.makerOf(input);
      if (maker && !raw.hashes.has(input)) found.push(await stalenessOf(input, maker));
    }
    const staleness = found.find((each) => each && !each.byHistory) ?? found.find(Boolean);
    known.set(path, staleness);
    return staleness;
  }

  async function direct(path: string, script: Step): Promise<(Staleness | undefined)[]> {
    const content = sightings.of(path);
    if (!content) return [];
    const { scripts, inputs } = sourcesOf(script);
    const now = [
      ...scripts.map((step) => ({ source: step.path, digest: step.digest })),
      ...inputs.map((source) => ({ source, digest: raw.hashes.get(source) ?? sightings.of(source)?.hash ?? '' })),
    ];
    const [judged, found] = [new Map(content.sources), [] as (Staleness | undefined)[]];
    for (const { source, digest } of now) {
      let last = judged.get(source);
      if (!last || (last.staleness && last.digest !== digest)) {
        last = { digest, staleness: await byDate(path, content, source, digest) };
        judged.set(source, last);
      }
      found.push(last.digest === digest ? last.staleness : { source });
    }
    content.sources = [...judged];
    return found;
  }

  async function byDate(
    path: string,
    content: Content,
    source: string,
    digest: string,
  ): Promise<Staleness | undefined> {
    const language = languageOf(source);
    const isRaw = raw.hashes.has(source);
    const input = language || isRaw ? undefined : sightings.of(source);
    // Within one run, a later step may write again what an earlier one has read.
    if (content.by?.how === 'run' && input?.by?.how === 'run' && input.by.from === content.by.from) return undefined;
    if (content.by?.how === 'run' && !isRaw) {
      const modified = input?.made ?? history.modified(source);
      if (modified <= content.made) return undefined;
      if (input?.by) return { source };
    }

    const built = { ...(await history.dateOf(path)), modified: content.made };
    const changed = { ...(await history.dateOf(source)), ...(input && { modified: input.made }) };
    // Data that git does not hold is dated by when it was copied here, which says nothing.
    if (!language && !changed.commit && !input?.by) {
      return built.modified < (raw.revisions.get(source) ?? 0) ? { source } : undefined;
    }
    if (!isOlder(built, changed)) return undefined;
    const then = language && (await history.textAsOf(built, source));
    if (language && then && digestOf(sourceOfFile(source, then, language)) === digest) return undefined;
    return { source, byHistory: isCheckedOut(changed) };
  }
}
