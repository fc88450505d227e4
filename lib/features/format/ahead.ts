// Between a file tool's two hooks the client writes the file, and the worker has time to format what it will hold.
import { dirname, extname } from 'node:path';
import { strangerIn } from '../../core/project/strangers.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import type { FileEffect } from '../../core/shell/types.ts';
import { isFile } from '../../core/system/files.ts';
import { textAfter, textOnDisk } from '../../core/verdict/content.ts';
import { chooseTools, ownPath } from './choose.ts';
import { restyle } from './restyle.ts';
import { SOURCE_LIMIT } from './source-file.ts';
import { Chooser } from './style/chooser.ts';
import { askPackage, prettier } from './tools/prettier.ts';

/** Asks prettier what the hook after the call will ask, so that its thread has the answers ready. It writes nothing. */
export async function formatAhead(workspace: Workspace, change: FileEffect): Promise<void> {
  const path = workspace.config.format.when === 'edit' && extname(change.path) && ownPath(workspace, change.path);
  if (!path) return;
  const choice = chooseTools(workspace, new Chooser(workspace), path).find(({ tool }) => tool === prettier);
  const program = choice && prettier.find(workspace, dirname(path));
  if (!choice || !program || isFile(program)) return;
  const original = textOnDisk(path, SOURCE_LIMIT);
  const text = textAfter(original, change);
  if (text === undefined || text.length > SOURCE_LIMIT || (await strangerIn(workspace))) return;
  const draft = { path, text, original: async () => original ?? null, rewrite: () => {} };
  await restyle(choice, draft, (each) => askPackage(workspace, program, path, each, true));
}
