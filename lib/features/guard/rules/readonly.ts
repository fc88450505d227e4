import { dirname, join, relative } from 'node:path';
import { isPattern, mayName, splitPattern } from '../../../core/shell/paths.ts';
import { findSpares } from '../../../core/shell/programs/find.ts';
import { UNKNOWN, type FileEffect } from '../../../core/shell/types.ts';
import { entriesBelow } from '../../../core/system/entries.ts';
import { realPath } from '../../../core/system/files.ts';
import { isInside } from '../../../core/system/paths.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { homeOf } from '../../../core/verdict/temp.ts';
import { kindOf } from '../machine.ts';
import { matcherFor, nameOf } from '../paths.ts';

const VERBS = { write: 'write to', delete: 'delete', move: 'move or replace', touch: 'change' };
const DERIVED = ['clean', 'derived', 'processed', 'interim'];
/** Modes that give no one the right to write. */
const TIGHTER = /^([ugoa]*-w|0?[0145]{3})$/;

/** The read-only paths below one folder. */
interface Area {
  /** The literal start of its glob. */
  folder: string;
  holds: (path: string) => boolean;
}

export const readOnly: Rule = {
  id: 'files/readonly',
  summary: 'any change to a read-only path',
  instead: 'Read it or copy it out, and write the result to a folder for derived data.',
  applies: ({ guard }) => guard.readonly.length > 0,
  check: (scene) =>
    firstFinding(scene.changes, (change) =>
      firstFinding(areasOf(scene), (area) => {
        const path = !isHarmless(change, area) && hit(scene, change, area);
        if (!path) return undefined;
        return {
          reason: `This would ${VERBS[change.kind]} ${nameOf(scene, path)}, which is read-only.`,
          instead: `Read it or copy it out, and write the result to ${derivedFolder(scene, area)}/.`,
        };
      }),
    ),
};

function areasOf(scene: Scene): Area[] {
  const { config, facts, project, mainProject } = scene;
  const inHome = (glob: string) => (glob.startsWith('~/') ? homeOf(facts) + glob.slice(1) : glob);
  const globs = config.guard.readonly.map(inHome);
  const exceptions = globs.filter((glob) => glob.startsWith('!'));
  const areas = globs
    .filter((glob) => !glob.startsWith('!'))
    .flatMap((glob) =>
      (glob.startsWith('/') ? ['/'] : [...new Set([project, mainProject])]).map((top): Area => {
        const own = glob.replace(/^\//, '');
        const matches = matcherFor([own, ...exceptions]);
        const folder = join(top, splitPattern(`/${own.replace('{', '*')}`)[0], '.').replace(/(?<=.)\/$/, '');
        return { folder, holds: (path) => isInside(path, top) && matches(relative(top, path)) };
      }),
    );
  // Raw data often lives on another disk, behind a link.
  const links = facts.ask('read-only folders that are links', () =>
    areas.map(({ folder }) => [folder, realPath(folder)] as const).filter(([folder, real]) => folder !== real),
  );
  const linked = links.flatMap(([link, real]) =>
    areas
      .filter(({ folder }) => folder === link)
      .map(({ holds }): Area => ({
        folder: real,
        holds: (path) => isInside(path, real) && holds(link + path.slice(real.length)),
      })),
  );
  return [...areas, ...linked];
}

function isHarmless({ kind, by, named }: FileEffect, { folder }: Area): boolean {
  if (kind !== 'touch') return false;
  return by?.program === 'mkdir'
    ? named === folder
    : by?.program === 'chmod' && by.args.some((arg) => TIGHTER.test(arg));
}

/** The read-only path that a change reaches, if any. */
function hit({ facts, config, commands }: Scene, change: FileEffect, { folder, holds }: Area): string | null {
  // A name that is not known, which a command in the folder removes or edits, is most likely in it.
  const path =
    change.path === UNKNOWN && change.by && (change.kind !== 'write' || change.partial)
      ? `${change.by.cwd}/${UNKNOWN}`
      : change.path;
  const direct = [change.named, path].find(holds);
  if (direct) return direct;

  const takesAll = change.recursive && (change.kind === 'delete' || change.kind === 'move');
  const [start] = splitPattern(path);
  const mayReach = (takesAll || isPattern(path)) && start && (isInside(folder, start) || isInside(start, folder));
  if (!mayReach || change.path === UNKNOWN) return null;
  return facts.ask(`what ${path} reaches of ${config.guard.readonly.join(', ')} in ${folder}`, () => {
    for (const [entry, isFolder] of entriesBelow(isInside(start, folder) ? start : folder)) {
      const isNamed = (takesAll || !isFolder) && holds(entry) && mayName(path, entry, takesAll);
      if (isNamed && !(path.includes('**') && commands.some((command) => findSpares(command, entry)))) return entry;
    }
    return null;
  });
}

function derivedFolder(scene: Scene, { folder }: Area): string {
  const parent = isInside(dirname(folder), scene.project) ? dirname(folder) : join(scene.project, 'data');
  const existing = () => DERIVED.find((name) => kindOf(scene.facts, join(parent, name)) === 'folder');
  return scene.config.guard.derived?.replace(/\/$/, '') ?? nameOf(scene, join(parent, existing() ?? 'derived'));
}
