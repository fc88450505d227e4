import { join } from 'node:path';
import type { Workspace } from '../../../core/project/workspace.ts';
import { checkSeal } from '../../../core/seal/check.ts';
import { currentSeal, readRevisions, sealedHashes } from '../../../core/seal/record.ts';
import { recordOf } from '../../../core/state/store.ts';
import { versionOf } from '../../../core/system/files.ts';
import { shortHash } from '../../../core/text/hash.ts';
import { textOnDisk } from '../../../core/verdict/content.ts';
import { couldBe, extensionOf } from '../scripts/paths.ts';
import { datesOf, isOlder } from './history.ts';
import { inputsOf } from './origin.ts';
import type { Index, Step } from './pipeline.ts';

const MOST_INPUTS = 200;

/** What an exhibit's sources held when it was last seen up to date. It outlasts a checkout, which dates do not. */
interface Baseline {
  version: string;
  sources: [path: string, digest: string][];
}

/** For each stale exhibit, the script or sealed input that has changed since it was made. */
export async function staleAgainst(workspace: Workspace, index: Index, made: Map<string, Step>) {
  const stale = new Map<string, string>();
  if (made.size === 0) return stale;
  const { dir } = workspace.project;
  const seal = currentSeal(workspace);
  const sealed = seal ? sealedHashes(workspace, seal) : new Map<string, string>();
  const sources = await sourcesByScript(index, new Set(made.values()), [...sealed.keys()]);
  const dates = await datesOf(workspace, [...new Set([...made.keys(), ...[...sources.values()].flat()])]);
  const revisions = readRevisions(workspace);
  for (const { path, kind, stamp } of seal ? await checkSeal(workspace, seal, { quick: true }) : []) {
    if (kind !== 'changed') continue;
    sealed.set(path, stamp);
    revisions.set(path, dates.get(path)?.modified ?? 0);
  }
  const digestOf = (path: string) => sealed.get(path) ?? shortHash(textOnDisk(join(dir, path)) ?? '');
  const byDate = (exhibit: string, source: string) => {
    const [built, changed] = [dates.get(exhibit), dates.get(source)];
    if (!built || !changed) return false;
    // Raw data that git does not hold is dated by when it was copied here, which says nothing.
    if (sealed.has(source) && !changed.commit) return built.modified < (revisions.get(source) ?? 0);
    return isOlder(built, changed);
  };

  const record = recordOf<{ exhibits: [string, Baseline][] }>(workspace, 'exhibits');
  const baselines = new Map(record.read()?.exhibits);
  for (const [exhibit, script] of made) {
    const [version, baseline] = [versionOf(join(dir, exhibit)), baselines.get(exhibit)];
    const before = new Map(baseline?.version === version ? baseline.sources : []);
    const now = (sources.get(script) ?? []).map((path): [string, string] => [path, digestOf(path)]);
    const newer = now.find(([path, digest]) =>
      before.has(path) ? before.get(path) !== digest : byDate(exhibit, path),
    );
    if (newer) stale.set(exhibit, newer[0]);
    else baselines.set(exhibit, { version, sources: now });
  }
  record.write({ exhibits: [...baselines].filter(([exhibit]) => made.has(exhibit)) });
  return stale;
}

async function sourcesByScript(index: Index, scripts: Set<Step>, sealed: string[]): Promise<Map<Step, string[]>> {
  const matches = new Map<string, string[]>();
  const sources = new Map<Step, string[]>();
  for (const script of scripts) {
    await new Promise(setImmediate);
    const names = inputsOf(index, script).filter(extensionOf);
    for (const name of names.filter((candidate) => !matches.has(candidate))) {
      matches.set(name, sealed.filter((path) => couldBe(name, path)).slice(0, MOST_INPUTS));
      await new Promise(setImmediate);
    }
    sources.set(script, [script.path, ...new Set(names.flatMap((name) => matches.get(name) ?? []))]);
  }
  return sources;
}
