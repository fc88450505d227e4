export interface Finding {
  /** Only `fail` makes doctor exit 1. */
  level: 'ok' | 'warn' | 'fail';
  text: string;
  fix?: string;
}

export const warn = (text: string, fix?: string): Finding => ({ level: 'warn', text, fix });
export const fail = (text: string, fix: string): Finding => ({ level: 'fail', text, fix });

/** The findings of a check, after a line that says what is well if none of them is a failure. */
export function withAllClear(text: string, findings: Finding[]): Finding[] {
  return findings.some(({ level }) => level === 'fail') ? findings : [{ level: 'ok', text }, ...findings];
}
