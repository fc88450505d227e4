import { readFileSync } from 'node:fs';
import type { SourceMap } from 'node:module';
import { escapeRegExp } from '../text/shape.ts';
import { CANNOT_WRITE, hasCode, Problem } from './errors.ts';

const MOST_FRAMES = 12;

let sourceMap: SourceMap | undefined;

/**
 * Where a crash happened, as places in the source with a space between them. It holds nothing else, and so no secret.
 * Undefined for a failure that belay expects.
 */
export function stackOf(error: unknown): string | undefined {
  if (!(error instanceof Error) || error instanceof Problem || hasCode(error, ...CANNOT_WRITE)) return undefined;
  const frame = new RegExp(`^ +at .*${escapeRegExp(__filename)}:(\\d+):(\\d+)\\)?$`, 'gm');
  const frames = [...(error.stack ?? '').matchAll(frame)].slice(0, MOST_FRAMES);
  try {
    return frames.flatMap(([, line, column]) => inSource(Number(line), Number(column))).join(' ') || undefined;
  } catch {
    // Without its source map, the fault must still be reported.
    return undefined;
  }
}

function inSource(line: number, column: number): string[] {
  const { SourceMap } = process.getBuiltinModule('node:module');
  sourceMap ??= new SourceMap(JSON.parse(readFileSync(`${__filename}.map`, 'utf8')));
  const entry = sourceMap.findEntry(line - 1, column - 1);
  if (!('originalSource' in entry)) return [];
  return [`${entry.originalSource.replace(/^(\.\.\/)+/, '')}:${entry.originalLine + 1}`];
}
