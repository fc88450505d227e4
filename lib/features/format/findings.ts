import { shownPath } from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { shortHash } from '../../core/text/hash.ts';
import { fitLines, oneLine } from '../../core/text/shape.ts';
import { count } from '../../core/text/units.ts';
import type { SourceFile } from './source-file.ts';

export interface Finding {
  path: string;
  /** Absent when it is about the whole file. */
  line?: number;
  rule: string;
  message: string;
  /** Normal in half-written code, such as an import that the next edit will use. Due when the agent hands over. */
  putOff?: boolean;
}

export interface Judged extends Finding {
  /** Stays the same when lines move. */
  id: string;
  /** On a line that the file had before the agent came. */
  inherited: boolean;
}

/** The rule of a file that does not parse. Such an error can show far from the line that caused it. */
export const SYNTAX = 'syntax';
const REPORT_LIMIT = 1800;

export async function judge(file: SourceFile, findings: Finding[]): Promise<Judged[]> {
  if (findings.length === 0) return [];
  const lines = file.text.split('\n');
  const earlier = new Set((await file.original())?.split('\n').map(withoutStyle));
  return findings.map((finding) => {
    const source = withoutStyle(lines[(finding.line ?? 0) - 1] ?? '');
    return {
      ...finding,
      id: shortHash(`${finding.rule} ${source}`),
      inherited: finding.rule !== SYNTAX && finding.line !== undefined && earlier.has(source),
    };
  });
}

/** `file:line rule message` lines, with those on the agent's own lines first. */
export function report(workspace: Workspace, findings: Judged[]): string {
  const lines = findings
    .toSorted((a, b) => Number(a.inherited) - Number(b.inherited))
    .map(({ path, line, rule, message }) =>
      oneLine(`${shownPath(workspace, path)}${line ? `:${line}` : ''} ${rule} ${message}`, 600),
    );
  return fitLines(lines.join('\n'), REPORT_LIMIT, (left) => `And ${count(left, 'more finding')}.`);
}

function withoutStyle(line: string): string {
  return line.replace(/[\s'"]/g, '');
}
