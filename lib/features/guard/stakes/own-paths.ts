import { Handiwork } from '../../../core/ownership/handiwork.ts';
import { mayName, splitPattern } from '../../../core/shell/paths.ts';
import { isKnown } from '../../../core/shell/types.ts';
import { entriesBelow, ifReadable } from '../../../core/system/entries.ts';
import { lstatOf } from '../../../core/system/files.ts';
import { isInside } from '../../../core/system/paths.ts';
import type { Scene } from '../../../core/verdict/rule.ts';

/** Made by an earlier call of the session, or not there yet and made by this one. */
export function isOwn({ facts, changes, session, project }: Scene, path: string): boolean {
  if (!isKnown(path) || mayName(path, project, true)) return false;
  const [folder, rest] = splitPattern(path);
  const isMadeHere = changes.some(
    (change) => change.kind !== 'delete' && change.kind !== 'move' && isInside(change.path, folder),
  );
  const look = () =>
    facts.askIfUnusual<boolean>(`the session made ${path}`, false, (system) => {
      if (!ifReadable(folder, () => lstatOf(folder))) return isMadeHere;
      const own = new Handiwork(system, session);
      if (own.made(folder)) return true;
      const named =
        rest && !rest.includes('/') ? [...entriesBelow(folder, 1)].filter(([entry]) => mayName(path, entry)) : [];
      return named.length > 0 && named.every(([entry]) => own.made(entry));
    });
  return facts.ofTree({ best: true, worst: false }, look);
}
