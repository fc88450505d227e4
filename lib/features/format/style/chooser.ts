import { dirname, join } from 'node:path';
import type { Workspace } from '../../../core/project/workspace.ts';
import { upwards } from '../../../core/system/paths.ts';
import type { Job, Tool } from '../tool.ts';
import { evidenceOf, findSign } from './evidence.ts';
import { DEFAULTS, LINTERS, STYLES } from './styles.ts';
import { Survey } from './survey.ts';

export interface Choice extends Pick<Job, 'configured' | 'folder' | 'projectArgs'> {
  /** Just a name where belay does not run the project's formatter. */
  tool: Tool | string;
  /** The file that shows the project to use it. A default has none. */
  source?: string;
  /** The project asks for it, so its absence is worth a word. */
  wanted: boolean;
}

export function nameOf({ tool }: Pick<Choice, 'tool'>): string {
  return typeof tool === 'string' ? tool : tool.name;
}

export function isKnownKind(extension: string): boolean {
  return STYLES.some(({ extensions }) => extensions.includes(extension));
}

/** Picks the built-in tools for files. It remembers what it has read, so it serves for one event. */
export class Chooser {
  readonly #top: string;
  readonly #surveys = new Map<string, Survey>();

  constructor({ project }: Workspace) {
    this.#top = project.dir;
  }

  /** In the order in which they run. */
  choose(path: string, extension: string): Choice[] {
    const surveys = [...upwards(dirname(path), this.#top)].map((folder) => this.#survey(folder));
    const plain = { configured: false, wanted: false, folder: this.#top, projectArgs: '' };
    const takes = ({ extensions }: { extensions: string[] }) => extensions.includes(extension);
    const fallback = DEFAULTS.filter(takes).map(({ tool }): Choice => ({ ...plain, tool }));
    const chosen = chosenStyle(surveys, path, extension);
    let choices = chosen ? [chosen] : fallback;
    for (const { tool, config, fixes } of LINTERS.filter(takes)) {
      const sign = findSign(config, surveys);
      const linter = { ...plain, tool, wanted: Boolean(sign), source: sign && join(sign.folder, sign.source) };
      const [formatter] = choices;
      // As a formatter, ruff lints too.
      if (formatter && nameOf(formatter) === tool.name) formatter.wanted ||= linter.wanted;
      else choices = fixes ? [linter, ...choices] : [...choices, linter];
    }
    return choices;
  }

  #survey(folder: string): Survey {
    const survey = this.#surveys.get(folder) ?? new Survey(folder);
    this.#surveys.set(folder, survey);
    return survey;
  }
}

function chosenStyle(surveys: Survey[], path: string, extension: string): Choice | undefined {
  const [best, ...others] = STYLES.filter(({ extensions }) => extensions.includes(extension))
    .flatMap((style) => {
      const evidence = evidenceOf(style, surveys, path);
      return evidence ? [{ ...evidence, tool: style.tool }] : [];
    })
    .toSorted((a, b) => a.rank - b.rank);
  if (!best) return undefined;
  const { tool, source, folder, args, isChoice, coversFile } = best;
  const isContested = others.some((other) => other.rank === best.rank && typeof other.tool !== 'string');
  return { tool, source, folder, projectArgs: args, wanted: isChoice, configured: coversFile && !isContested };
}
