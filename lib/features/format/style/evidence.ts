import { join, relative } from 'node:path';
import { covers } from './commands.ts';
import type { Survey } from './survey.ts';

/** A file's name, and what it must hold if its being there is not enough. */
export type Sign = [name: RegExp, holds?: { test: (text: string) => boolean }];

/** How a project shows that it uses a tool. */
export interface Signs {
  /** The start of a command that runs it. */
  command?: RegExp;
  config?: Sign[];
  /** Such as a dependency: it suggests the tool, but not that every file is kept in its style. */
  hints?: Sign[];
  /** It is there for another job. */
  unless?: Sign[];
}

export interface Evidence {
  /** The file that shows it best. */
  source: string;
  /** Where to run the tool. */
  folder: string;
  /** Lower is stronger: a nearer folder first, and in one folder a command before a configuration. */
  rank: number;
  /** More than a hint. */
  isChoice: boolean;
  /** The project's own command would format this file, or the project has a configuration and no command. */
  coversFile: boolean;
  /** What follows the tool's name in the project's command. */
  args: string;
}

const RANKS_PER_FOLDER = 4;

/** `surveys` run from the folder of the file at `path` up to the top of the project. */
export function evidenceOf(signs: Signs, surveys: Survey[], path: string): Evidence | undefined {
  const commands = commandsOf(signs, surveys, path);
  const command = commands.find(({ isCovering }) => isCovering);
  const config = findSign(signs.config, surveys);
  const best = config ?? command ?? commands[0] ?? findSign(signs.hints, surveys);
  if (!best || findSign(signs.unless, surveys)) return undefined;
  const depth = Math.min(config?.depth ?? surveys.length, command?.depth ?? surveys.length);
  return {
    source: join(best.folder, best.source),
    folder: best.folder,
    rank: depth * RANKS_PER_FOLDER + (command ? 0 : 2) + (config ? 0 : 1),
    isChoice: Boolean(config ?? command),
    coversFile: Boolean(command ?? (commands.length === 0 && config)),
    args: (command ?? commands[0])?.args ?? '',
  };
}

export function findSign(signs: Sign[] = [], surveys: Survey[]) {
  for (const [depth, survey] of surveys.entries()) {
    for (const [name, holds] of signs) {
      const source = survey.named(name).find((one) => !holds || holds.test(survey.textOf(one)));
      if (source) return { source, depth, folder: survey.folder };
    }
  }
  return undefined;
}

function commandsOf({ command }: Signs, surveys: Survey[], path: string) {
  if (!command) return [];
  return surveys.flatMap((survey, depth) =>
    survey.commandsWith(command).map(({ source, line }) => {
      const args = line.split(command).slice(1).join(' ');
      return { source, depth, folder: survey.folder, args, isCovering: covers(args, relative(survey.folder, path)) };
    }),
  );
}
