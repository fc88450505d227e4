import type { Session } from '../../core/session/session.ts';
import { shortHash } from '../../core/text/hash.ts';
import { withCommas } from '../../core/text/units.ts';

export const MOST_NAMED = 8;

/** The findings on a subject that this session has not heard of. One that was put right and comes back is new again. */
export function unheard<T>(
  session: Session,
  subject: string,
  findings: T[],
  keyOf: (finding: T) => string,
  isDue: (finding: T) => boolean = () => true,
): T[] {
  const name = `heard-${shortHash(subject)}`;
  const heard = new Set(session.memo<{ keys: string[] }>(name).read()?.keys);
  const known = findings.filter((finding) => heard.has(keyOf(finding)) || isDue(finding));
  const news = known.filter((finding) => !heard.has(keyOf(finding)));
  if (news.length > 0 || heard.size !== known.length) session.memo(name).write({ keys: known.map(keyOf) });
  return news;
}

/** The first few lines as a list, and the command that shows them all. */
export function shortList(lines: string[], total: number, command: string): string {
  const rest = total > MOST_NAMED ? [`and ${withCommas(total - MOST_NAMED)} more: ${command}`] : [];
  return [...lines.slice(0, MOST_NAMED), ...rest].map((line) => `- ${line}`).join('\n');
}
