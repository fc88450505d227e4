import { readUserFile, shownPath } from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { statOf } from '../../core/system/files.ts';
import type { Section } from './sections.ts';
import type { Standing } from './standing.ts';
import { ageOf, describeAge, findStateFile } from './state-age.ts';
import { cutState } from './state-cut.ts';

export async function stateSection(
  workspace: Workspace,
  folder: string,
  standing: Promise<Standing | undefined>,
  report: (step: string, error: unknown) => void,
): Promise<Section | undefined> {
  const path = findStateFile(workspace, folder);
  if (!path) return undefined;
  const body = readUserFile(workspace, path).trim();
  const name = shownPath(workspace, path);
  const age = await ageOf(workspace, path, await standing).catch((error: unknown) => {
    report(`the age of ${name}`, error);
    return { changed: statOf(path)?.mtimeMs ?? 0 };
  });
  return { title: `${name} (${describeAge(age, workspace.now())})`, body, rest: `in ${name}`, cut: cutState };
}
