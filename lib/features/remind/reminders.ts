import { unescape } from 'node:querystring';
import Slugger, { slug } from 'github-slugger';
import type { Config } from '../../core/config/schema.ts';
import {
  findUserFile,
  foldersToSearch,
  matchesAnywhere,
  readUserFile,
  shownPath,
} from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { Problem } from '../../core/system/errors.ts';
import { realPath, versionOf } from '../../core/system/files.ts';
import { fitMarkdown } from '../../core/text/fences.ts';
import {
  MARKDOWN_LIMIT,
  partsOf,
  renderedTitle,
  sectionAt,
  withoutEmphasis,
  type Part,
} from '../../core/text/markdown.ts';
import { joinLines } from '../../core/text/shape.ts';
import { fold, hasPhrase, isPhrase } from './words.ts';

type Reminder = Config['remind'][number];

const SECTION_LIMIT = 3000;
const OWN_ANCHOR = /<a\s+(?:name|id)=["']([^"']+)/i;

let parsed: { version: string; parts: Part[] } | undefined;

export function matchingReminders(workspace: Workspace, prompt: string, cwd: string): Reminder[] {
  const text = workspace.config.remind.length > 0 ? fold(prompt) : '';
  return workspace.config.remind.filter(
    ({ words, only, when }) =>
      (words.some((phrase) => hasPhrase(text, phrase)) || only.some((phrase) => isPhrase(text, phrase))) &&
      (when === undefined || matchesAnywhere(workspace, [when].flat(), realPath(cwd))),
  );
}

export function wordReminder(workspace: Workspace, { text, section }: Reminder, cwd: string): string {
  return `belay, a reminder that the user set up:\n${joinLines([text, section && quoteSection(workspace, section, cwd)])}`;
}

function quoteSection(workspace: Workspace, reference: string, cwd: string): string {
  const [, name = '', heading = ''] = /^([^#]*)#*(.*)/s.exec(reference) ?? [];
  const path = findUserFile(workspace, foldersToSearch(workspace, realPath(cwd)), [name.trim()]);
  if (!path) throw new Problem(`A reminder names "${reference}", but there is no file ${name}.`);
  const version = `${path} ${versionOf(path)}`;
  if (parsed?.version !== version) parsed = { version, parts: partsOf(readUserFile(workspace, path, MARKDOWN_LIMIT)) };

  const { parts } = parsed;
  const file = shownPath(workspace, path);
  const index = heading ? indexOfHeading(parts, heading) : 0;
  if (index < 0) throw new Problem(`A reminder names "${reference}", but ${file} has no such heading.`);
  return fitMarkdown(sectionAt(parts, index), SECTION_LIMIT, () => `(The rest is in ${file}.)`);
}

/** The heading with that anchor, GitHub's or its own, or that text, or else the first that holds its words. */
function indexOfHeading(parts: Part[], heading: string): number {
  const slugger = new Slugger();
  const anchors = parts.map((part) => (part.depth > 0 ? slugger.slug(renderedTitle(part)) : undefined));
  const spaced = (text: string) => fold(withoutEmphasis(text).replaceAll('-', ' '));
  const titles = parts.map(({ title }) => spaced(title));
  const found = [
    anchors.indexOf(unescape(heading).trim()),
    parts.findIndex(({ depth, title }) => depth > 0 && OWN_ANCHOR.exec(title)?.[1] === heading.trim()),
    titles.indexOf(spaced(heading)),
    anchors.indexOf(slug(unescape(heading).trim())),
    titles.findIndex((title) => hasPhrase(title, spaced(heading))),
  ];
  return found.find((index) => index >= 0) ?? -1;
}
