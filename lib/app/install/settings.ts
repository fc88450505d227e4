import { copyFileSync, rmSync } from 'node:fs';
import { parseSettings } from '../../core/host/settings.ts';
import { recordOf } from '../../core/state/store.ts';
import { messageOf, Problem } from '../../core/system/errors.ts';
import { lstatOf, readTextAsSaved } from '../../core/system/files.ts';
import type { Places } from '../../core/system/system.ts';
import { writeWhole } from '../../core/system/write-whole.ts';
import { withOurEntries, withoutOurEntries } from './settings-edit.ts';
import type { InstallStep } from './step.ts';

/** The file before belay was first registered in it. Null when there was none. */
interface Original {
  text: string | null;
}

export function planRegistration(places: Places): InstallStep[] {
  const before = readChecked(places);
  const after = withOurEntries(before ?? '');
  if (after === before) return [];
  const make = () => {
    const isFirst = before === undefined || withoutOurEntries(before) === before;
    if (isFirst) originalOf(places).write({ text: before ?? null });
    write(places, after);
  };
  return [...backup(places, before), { what: 'register hooks in', path: places.settings, make }];
}

export function planRemoval(places: Places): InstallStep[] {
  const before = readChecked(places);
  if (before === undefined || withoutOurEntries(before) === before) return [];
  // If nothing else has changed since, the original comes back byte for byte.
  const original = originalOf(places).read();
  const after = original && withOurEntries(original.text ?? '') === before ? original.text : withoutOurEntries(before);
  const isLink = lstatOf(places.settings)?.isSymbolicLink();
  const make = () => (after === null && !isLink ? rmSync(places.settings) : write(places, after ?? '{}\n'));
  return [{ what: 'unregister hooks in', path: places.settings, make }];
}

function readChecked({ settings }: Places): string | undefined {
  try {
    const text = readTextAsSaved(settings);
    if (text === undefined && lstatOf(settings))
      throw new Problem(`${settings} is a link to a file that does not exist.`);
    parseSettings(text ?? '', settings);
    return text;
  } catch (error) {
    throw new Problem(`${messageOf(error)} Nothing was changed. Fix that, then try again.`);
  }
}

function backup({ settings }: Places, text: string | undefined): InstallStep[] {
  if (text === undefined) return [];
  for (let number = 1; ; number++) {
    const path = `${settings}.belay-backup${number > 1 ? `-${number}` : ''}`;
    if (!lstatOf(path)) return [{ what: 'keep a backup in', path, make: () => copyFileSync(settings, path) }];
    if (readTextAsSaved(path) === text) return [];
  }
}

function write({ settings }: Places, text: string): void {
  parseSettings(text, `The edited ${settings}`);
  writeWhole(settings, text);
}

function originalOf(places: Places) {
  return recordOf<Original>({ places }, 'originalSettings');
}
