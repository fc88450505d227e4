import { SYNTAX, type Finding } from './findings.ts';
import type { SourceFile } from './source-file.ts';
import type { Job } from './tool.ts';

/** Has neither `formatted` nor an error when the file is ignored or has no parser. */
export interface Formatted {
  formatted?: string;
  syntaxError?: { line?: number; message: string };
  /** The tool could not follow all of the project's configuration. */
  isDoubtful?: boolean;
}

/** Formats one file, unless that would impose a style on it. Returns its syntax error, if that is new. */
export async function restyle(
  { configured }: Pick<Job, 'configured'>,
  file: Pick<SourceFile, 'path' | 'text' | 'original' | 'rewrite'>,
  format: (text: string) => Promise<Formatted>,
  isExcluded = async () => false,
): Promise<Finding[]> {
  const { formatted, syntaxError, isDoubtful } = await format(file.text);
  if (!syntaxError && (formatted === undefined || formatted === file.text)) return [];
  if (await isExcluded()) return [];
  if (syntaxError) {
    // A template, say, never did parse, and the agent is not to blame.
    const original = await file.original();
    return original && (await format(original)).syntaxError ? [] : [{ path: file.path, rule: SYNTAX, ...syntaxError }];
  }
  const original = configured && !isDoubtful ? null : await file.original();
  const wasInStyle = async (text?: string) => text === '' || (text && (await format(text)).formatted === text);
  if (formatted !== undefined && (original === null || (await wasInStyle(original)))) file.rewrite(formatted);
  return [];
}
