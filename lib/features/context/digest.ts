import { clip, listSome } from '../../core/text/shape.ts';
import { count, dayOf, timeOf } from '../../core/text/units.ts';
import type { Commit } from './own-commits.ts';

type Group = [latest: Commit, ...earlier: Commit[]];

/** A line for each commit, newest first, except that the auto-commits of one session share a line. */
export function digest(commits: Commit[], prefix: string, mostLines: number): string[] {
  const groups = new Map<string, Group>();
  for (const commit of commits) {
    const key = commit.before ? 'before' : (commit.session ?? commit.hash);
    const group = groups.get(key);
    if (group) group.push(commit);
    else groups.set(key, [commit]);
  }
  const all = [...groups.values()];
  const left = all.slice(mostLines).flat().length;
  return [
    ...all.slice(0, mostLines).map((group) => `- ${describe(group, prefix)}`),
    ...(left > 0 ? [`- and ${count(left, 'earlier commit')}: see git log --branches`] : []),
  ];
}

function describe(group: Group, prefix: string): string {
  const [{ hash, at, subject, session, before, verified }] = group;
  const when = `${dayOf(at).slice(0, 3)} ${timeOf(at)}`;
  if (!session && !before) return `${when} ${hash} ${subject}`;
  const whose = before ? 'edits made between turns' : `session ${session?.slice(0, 8)}`;
  const checks = verified && verified !== 'not run' ? ` (checks: ${verified})` : '';
  return `${when} ${whose}, ${count(group.length, 'auto-commit')}: ${changesOf(group, prefix)}${checks}`;
}

/** Each file once, with what first happened to it: "add a.ts, update b.ts". */
function changesOf(group: Group, prefix: string): string {
  const byFile = new Map<string, string>();
  for (const { subject } of group.toReversed()) {
    const changes = subject.startsWith(prefix) ? subject.slice(prefix.length) : subject;
    for (const change of changes.replace(/,? and [\d,]+ more.*$/, '').split(', ')) {
      const file = change.replace(/^(add|update) /, '');
      if (!byFile.has(file)) byFile.set(file, change);
    }
  }
  return clip(listSome([...byFile.values()], 5), 200);
}
