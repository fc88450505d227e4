import { basename } from 'node:path';
import {
  contextsFolder,
  findUserFile,
  matchesAnywhere,
  readUserFile,
  shownPath,
} from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { Problem } from '../../core/system/errors.ts';
import { withoutFrontMatter } from '../../core/text/front-matter.ts';
import type { Section } from './sections.ts';

/** The file that the last matching rule names, or else the one named after the project. */
export function agentSection(workspace: Workspace, folder: string): Section | undefined {
  const rule = workspace.config.context.agent.findLast(({ when }) => matchesAnywhere(workspace, [when], folder));
  const contexts = contextsFolder(workspace);
  const path = findUserFile(workspace, [contexts], [rule?.file ?? `${basename(workspace.project.root)}.md`]);
  if (rule && !path) throw new Problem(`A [[context.agent]] rule names ${rule.file}, which is not in ${contexts}.`);
  if (!path) return undefined;
  const name = shownPath(workspace, path);
  return {
    title: `The user's context for this directory (${name})`,
    body: withoutFrontMatter(readUserFile(workspace, path)).trim(),
    rest: `in ${name}`,
  };
}
