import { contextsFolder, findUserFile, readUserFile, shownPath } from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { versionOf } from '../../core/system/files.ts';
import { fitMarkdown } from '../../core/text/fences.ts';
import { MARKDOWN_LIMIT } from '../../core/text/markdown.ts';
import { parseContacts, type Contact } from './contacts-file.ts';
import { contactsNamed, indexNames, type NameIndex } from './mentions.ts';

const ENTRY_LIMIT = 1000;
/** Beyond this a prompt is a pasted log, whose words name nobody on purpose. */
const PROMPT_LIMIT = 200_000;

let loaded: { version: string; index: NameIndex } | undefined;

export function contactsFile(workspace: Workspace): string | undefined {
  return findUserFile(workspace, [contextsFolder(workspace)], ['contacts.md']);
}

export function readContacts(workspace: Workspace, path: string): Contact[] {
  return parseContacts(readUserFile(workspace, path, MARKDOWN_LIMIT));
}

/** The entry of each person whom the prompt names. */
export function contactNotes(workspace: Workspace, prompt: string): string[] {
  const path = contactsFile(workspace);
  if (!path) return [];
  const version = `${path} ${versionOf(path)}`;
  if (loaded?.version !== version) {
    loaded = { version, index: indexNames(readContacts(workspace, path)) };
  }
  if (loaded.index.byName.size === 0) return [];
  return contactsNamed(prompt.slice(0, PROMPT_LIMIT), loaded.index).map(({ entry }) => {
    const fitted = fitMarkdown(entry, ENTRY_LIMIT, () => `(The rest is in ${shownPath(workspace, path)}.)`);
    return `belay, from the user's contacts:\n${fitted}`;
  });
}
