import { dirname } from 'node:path';
import type { Client } from '../../core/host/client.ts';
import { handlersOf, isOurHandler } from '../../core/host/entries.ts';
import { readSettings } from '../../core/host/settings.ts';
import { readText } from '../../core/system/files.ts';
import { expandPath, withTilde } from '../../core/system/paths.ts';
import type { Places } from '../../core/system/system.ts';
import { oneLine } from '../../core/text/shape.ts';

const JOBS = [
  {
    does: 'commits',
    events: /Stop|SessionEnd|PostTool/,
    sign: /\bgit\b[^\n|;&]* commit\b|auto[-_]?commit|checkpoint/i,
  },
  {
    does: 'formats',
    events: /Stop|PostTool/,
    sign: /\b(prettierd?|ruff|black|biome|gofmt|rustfmt|shfmt|dprint)\b|eslint.*--fix|(run |\/|-)format\b/,
  },
];

/** A line for each other hook in a settings file that seems to do one of belay's jobs. */
export function rivalHooks(client: Client, file: string, places: Places): string[] {
  return Object.entries(readSettings(file).hooks ?? {}).flatMap(([event, groups]) =>
    handlersOf(groups).flatMap((handler) => {
      if (isOurHandler(handler) || typeof handler?.command !== 'string') return [];
      const command = [handler.command, handler.args ?? []].flat().join(' ');
      const text = [command, ...scriptsOf(client, command, dirname(dirname(file)), places)].join('\n');
      return JOBS.filter(({ events, sign }) => events.test(event) && sign.test(text)).map(
        ({ does }) =>
          `A ${event} hook in ${withTilde(file, places)} also ${does}, and would run beside belay's: ${oneLine(command, 100)}`,
      );
    }),
  );
}

function scriptsOf({ settings }: Client, command: string, projectFolder: string, places: Places): string[] {
  const words = (settings.projectVariable ? command.replace(settings.projectVariable, '.') : command)
    .replace(/["']/g, '')
    .replace(/\$\{?HOME\}?/g, '~')
    .split(/[\s;&|]+/);
  return words
    .filter((word) => word.includes('/'))
    .flatMap((word) => {
      try {
        return readText(expandPath(word, projectFolder, places), 100_000) ?? [];
      } catch {
        // A binary or a folder: the command line is all there is to go by.
        return [];
      }
    });
}
