import { UNKNOWN } from '../../../core/shell/types.ts';
import { connect } from '../exhibits/pipeline.ts';
import { codeOf, scriptOf, type ProjectScript } from '../exhibits/project-files.ts';
import { Evaluator } from '../scripts/evaluate.ts';
import { nameOf } from '../scripts/paths.ts';

/** Reads the scripts again, knowing the folders that a master or a settings script puts into variables for the others. */
export function withSharedVariables(dir: string, scripts: ProjectScript[]) {
  const read = scripts.map(({ path, unread }) => ({ path, code: unread ? undefined : codeOf(dir, path) }));
  const shared = new Map<string, string>();
  for (const [name, given] of read.flatMap(({ code }) =>
    code?.language.draws ? new Evaluator(code).variables() : [],
  )) {
    if (!given.includes('/')) continue;
    const [first = given, last] = [shared.get(name), (path: string) => nameOf(path.replace(/\/+$/, ''))];
    // Each author may have a path of their own to the same folder.
    shared.set(name, last(first) === last(given) ? first : UNKNOWN);
  }
  return { steps: connect(read.map(({ path, code }) => scriptOf(path, code, shared))), folders: [...shared.values()] };
}
