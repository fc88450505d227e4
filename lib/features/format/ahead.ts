// Between a file tool's two hooks the client writes the file, and the worker has time to format what it will hold.
import { dirname, extname } from 'node:path';
import type { Workspace } from '../../core/project/workspace.ts';
import type { FileEffect } from '../../core/shell/types.ts';
import { textAfter, textOnDisk } from '../../core/verdict/content.ts';
import { ownPath } from './choose.ts';
import { restyle } from './restyle.ts';
import { SOURCE_LIMIT } from './source-file.ts';
import { askPackage } from './tools/prettier.ts';
import { loadablePackage, prettierChoice } from './warm-up.ts';

/** Asks prettier what the hook after the call will ask, so that its thread has the answers ready. It changes no file. */
export async function formatAhead(workspace: Workspace, change: FileEffect): Promise<void> {
  const path = workspace.config.format.when === 'edit' && extname(change.path) && ownPath(workspace, change.path);
  const choice = path && prettierChoice(workspace, path);
  const program = choice && (await loadablePackage(workspace, dirname(path)));
  if (!program) return;
  const original = textOnDisk(path, SOURCE_LIMIT);
  const text = textAfter(original, change);
  if (text === undefined || text.length > SOURCE_LIMIT) return;
  const draft = { path, text, original: async () => original ?? null, rewrite: () => {} };
  await restyle(choice, draft, (each) => askPackage(workspace, program, path, each, true));
}
