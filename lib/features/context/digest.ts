import { describeFiles, parseAutoCommit } from '../../core/git/auto-commit.ts';
import { shortId } from '../../core/session/session.ts';
import { clip, joinLines } from '../../core/text/shape.ts';
import { count, dayOf, timeOf } from '../../core/text/units.ts';
import type { Commit } from './own-commits.ts';

type Group = [latest: Commit, ...earlier: Commit[]];

/** Its files alone would read as new work. */
const UNDO = /\bundo \S+: /;

/** A line for each commit, newest first, except that the auto-commits of one session share a line. */
export function digest(commits: Commit[], mostLines: number): string[] {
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
    ...all.slice(0, mostLines).map((group) => `- ${describe(group)}`),
    ...(left > 0 ? [`- and ${count(left, 'earlier commit')}: see git log --branches`] : []),
  ];
}

function describe(group: Group): string {
  const [{ hash, at, subject, session, before, verified }] = group;
  const when = `${dayOf(at).slice(0, 3)} ${timeOf(at)}`;
  if (!session && !before) return `${when} ${hash} ${subject}`;
  const whose = before ? 'edits made between turns' : `session ${shortId(session ?? '')}`;
  const checks = verified && verified !== 'not run' ? ` (checks: ${verified})` : '';
  return `${when} ${whose}, ${count(group.length, 'auto-commit')}: ${changesOf(group)}${checks}`;
}

/** The subjects that say what was done, and from the others each file once, with what first happened to it. */
function changesOf(group: Group): string {
  const commits = group
    .toReversed()
    .map(({ subject }) => (UNDO.test(subject) ? { subject, files: [] } : parseAutoCommit(subject)));
  const files = commits.flatMap((commit) => commit.files);
  const firsts = files.filter(({ name }, index) => files.findIndex((file) => file.name === name) === index);
  const worded = commits.filter((commit) => commit.files.length === 0).map(({ subject }) => subject);
  return clip(joinLines([...new Set(worded), describeFiles(firsts, 5)], '; '), 200);
}
