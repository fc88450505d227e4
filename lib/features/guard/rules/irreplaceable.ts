// Other files that git cannot bring back get a private copy, which the saving feature makes.
import { relative } from 'node:path';
import { filesAtRisk, MOST_COPIED, wipesOut, type FileAtRisk } from '../../../core/loss/files-at-risk.ts';
import { keptFilesOf, matchesCopy } from '../../../core/loss/kept-files.ts';
import { Handiwork } from '../../../core/ownership/handiwork.ts';
import { isSecretFile } from '../../../core/secrets/names.ts';
import { Session } from '../../../core/session/session.ts';
import { isAmong } from '../../../core/shell/options.ts';
import { absolute } from '../../../core/shell/paths.ts';
import type { FileEffect } from '../../../core/shell/types.ts';
import { isInside } from '../../../core/system/paths.ts';
import type { System } from '../../../core/system/system.ts';
import { listSome } from '../../../core/text/shape.ts';
import { sizeOf } from '../../../core/text/units.ts';
import { recordFacts } from '../../../core/verdict/facts.ts';
import type { Rule, Scene } from '../../../core/verdict/rule.ts';
import { homeOf, tempFolderOf } from '../../../core/verdict/temp.ts';
import { nameOf } from '../paths.ts';
import { isTracked } from '../repository.ts';

const DATABASE = /(?<!(^|\/)Thumbs)\.(db|db3|sqlite3?|duckdb|mdb|accdb|realm|rdb)(-wal)?$/;
const TEST_DATABASE = /(^|[/._-])tests?[._-][^/]*$/;
const DOTFILE = /^\.[^/]+$|^\.(ssh|gnupg|aws|azure|kube|docker|config)\//;
const IN_SOME_HOME = /^\/(home|Users)\/[^/]+\/\.[^/]+$/;

export const irreplaceable: Rule = {
  id: 'files/irreplaceable',
  summary: 'deleting or replacing a secrets file, a database, a dotfile in home, or more than can be copied',
  instead:
    'Change it with an edit or by appending, or move it aside under another name. Otherwise leave it to the person.',
  check: (scene) => {
    const changes = scene.changes.filter((change) => wipesOut(change) && !isBackedUp(scene, change));
    if (changes.length === 0) return undefined;
    const look = () =>
      scene.facts.askIfUnusual('what the call destroys for good', null, (system) =>
        lossBy(changes, { ...scene, facts: recordFacts(system) }, system),
      );
    const worst = suspicionOf(
      changes.filter((change) => !isTestedFor(scene, change)),
      scene,
    );
    const reason = scene.facts.ofTree({ best: null, worst }, look);
    return reason ? { reason } : undefined;
  },
};

function lossBy(changes: FileEffect[], scene: Scene, system: System): string | null {
  const files = filesAtRisk(scene, changes);
  const precious = files.flatMap((file) => {
    const kind = kindOfPrecious(scene, file.path, file.change.named);
    return kind && !isTestedFor(scene, file.change) ? { ...file, kind } : [];
  });
  const isLarge = (some: FileAtRisk[]) => some.reduce((sum, { size }) => sum + size, 0) > MOST_COPIED;
  if (precious.length === 0 && !isLarge(files)) return null;

  const own = new Handiwork(system, scene.session);
  const isLost = ({ path, size }: FileAtRisk) =>
    !own.made(path) && !isTracked(system, path, { unchanged: size > MOST_COPIED });
  const kept = keptFilesOf(new Session(system.places, scene.session));
  const isPutBack = ({ path, change: { from } }: FileAtRisk) =>
    from && kept.some((file) => file.path === path && matchesCopy(from, file));
  const first = precious.find((file) => isLost(file) && !isPutBack(file));
  if (first)
    return `This would destroy ${nameOf(scene, first.path)}, ${first.kind} that git does not hold and this session is not known to have made.`;
  const lost = isLarge(files) ? files.filter(isLost) : [];
  const names = listSome(lost.map(({ path }) => nameOf(scene, path)));
  return isLarge(lost)
    ? `This would destroy ${names}, which git does not hold. belay copies only ${sizeOf(MOST_COPIED)} before a call.`
    : null;
}

/** By names alone, for a tree that cannot be seen. */
function suspicionOf(changes: FileEffect[], scene: Scene): string | null {
  const suspect = changes.find(
    ({ path }) => (isSecretFile(path) || DATABASE.test(path) || IN_SOME_HOME.test(path)) && !tempFolderOf(scene, path),
  );
  return suspect ? `This would destroy ${nameOf(scene, suspect.path)}.` : null;
}

/** `named` counts too, since a dotfile is often a link. */
function kindOfPrecious({ facts, project }: Scene, path: string, named: string): string | undefined {
  const name = isInside(path, project) ? relative(project, path) : path;
  if (isSecretFile(name)) return 'a file for secrets';
  if (DATABASE.test(name) && !TEST_DATABASE.test(name)) return 'a database';
  const isDotfile = (one: string) =>
    !isInside(one, project) && DOTFILE.test(relative(homeOf(facts), one).replace(/^\.\.\/.*/, ''));
  return [path, named].some(isDotfile) ? 'a dotfile' : undefined;
}

/** The call first tests whether the file is there. The private copy covers a slip in that. */
function isTestedFor({ commands }: Scene, { kind, named }: FileEffect): boolean {
  const tests = commands.filter(({ program }) => isAmong(program, 'test ['));
  return kind === 'write' && tests.some(({ args, cwd }) => args.some((arg) => absolute(arg, cwd) === named));
}

/** The call first puts the file somewhere else. */
function isBackedUp({ changes }: Scene, change: FileEffect): boolean {
  return changes.slice(0, changes.indexOf(change)).some(({ from }) => from === change.named);
}
