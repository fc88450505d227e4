import { utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { keepPersonalCopy, loadPersonal } from '../config/personal.ts';
import { pathOf } from '../state/locate.ts';
import { RECORDS } from '../state/records.ts';
import { isSameFile, readStored, statOf } from '../system/files.ts';
import { replaceFile } from '../system/private-files.ts';
import type { Places } from '../system/system.ts';
import { otherForms, shellWord, swapCase } from '../text/shape.ts';
import { allProjects } from './registry.ts';
import { configOf } from './workspace.ts';

/** Shows the launcher that the table is whole. */
const LAST_LINE = 'belay_table_is_whole=1';

/**
 * Derives the flat file that hooks/launcher/launch.sh reads: a `case` arm for each project, with what a failure of the guard
 * means there. Its mtime lies just after the personal configuration's and that of its twin just before, so the shell's
 * `-nt` and `-ot` notice any other date, even an older one from a dotfiles tool.
 */
export function writeLauncherTable(places: Places): void {
  const configTime = personalConfigTime(places);
  keepPersonalCopy(places);
  const arms = allProjects(places)
    .sort((a, b) => b.length - a.length)
    .map(
      (root) => `${patternsFor(root)}) belay_project=${shellWord(root)} belay_on_error=${onErrorIn(places, root)} ;;`,
    );
  const everywhere = loadPersonal(places).config.guard.everywhere ? 'belay_everywhere=1' : '';
  const table = ['belay_match() { case $1/ in', ...arms, '*) return 1 ;; esac; }', everywhere, LAST_LINE];
  writeDated(`${tableOf(places)}.before`, '', Math.max(0, configTime - 1));
  writeDated(tableOf(places), table.join('\n'), configTime + 1);
}

export function refreshLauncherTable(places: Places): void {
  const table = statOf(tableOf(places));
  const text = readStored(tableOf(places));
  const isWhole = table && text?.endsWith(LAST_LINE) && !text.includes('\0');
  if (!isWhole || Math.abs(table.mtimeMs - 1 - personalConfigTime(places)) > 0.01) writeLauncherTable(places);
}

/** The client may spell a folder as it was typed: with its accents composed, or on some disks in another case. */
function patternsFor(root: string): string {
  const ignoresCase = [root.toUpperCase(), join(dirname(root), swapCase(basename(root)))].some(
    (other) => other !== root && isSameFile(other, root),
  );
  const anyCase = (part: string) => (/^[a-z]$/i.test(part) ? `[${part}${swapCase(part)}]` : part && shellWord(part));
  const forms = [root, ...otherForms(root)];
  return forms
    .map(
      (form) =>
        `${
          ignoresCase
            ? form
                .split(/([a-z])/i)
                .map(anyCase)
                .join('')
            : shellWord(form)
        }/*`,
    )
    .join(' | ');
}

/** A project whose records cannot be read fails closed, and costs the other projects nothing. */
function onErrorIn(places: Places, root: string): 'deny' | 'pass' {
  try {
    const { mode, on_error } = configOf(places, root).guard;
    return mode === 'observe' ? 'pass' : on_error;
  } catch {
    return 'deny';
  }
}

function writeDated(path: string, content: string, ms: number): void {
  replaceFile(path, content, RECORDS.launcherTable);
  utimesSync(path, ms / 1000, ms / 1000);
}

function personalConfigTime(places: Places): number {
  return statOf(places.personalConfig)?.mtimeMs ?? 0;
}

function tableOf(places: Places): string {
  return pathOf(places, 'launcherTable');
}
