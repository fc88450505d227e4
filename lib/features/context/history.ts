import { basename } from 'node:path';
import { repoAt } from '../../core/git/locate.ts';
import { allProjects } from '../../core/project/registry.ts';
import { configOf, type Workspace } from '../../core/project/workspace.ts';
import { mapLimited } from '../../core/system/waiting.ts';
import { dayOf, startOfDay } from '../../core/text/units.ts';
import { digest } from './digest.ts';
import { ownCommits } from './own-commits.ts';
import type { Section } from './sections.ts';
import { GIT_DEADLINE } from './standing.ts';

const PROJECTS_AT_ONCE = 8;
const MOST_LINES = { here: 12, elsewhere: 4 };

/** The user's recent commits in this project and in the others of its group. */
export async function historySection(
  workspace: Workspace,
  report: (step: string, error: unknown) => void,
): Promise<Section> {
  const { places, project, now } = workspace;
  const roots = new Set([project.root, ...allProjects(places)]);
  const giveUpAt = now() + 2 * GIT_DEADLINE;
  let unread = 0;
  const digests = await mapLimited([...roots], PROJECTS_AT_ONCE, async (root) => {
    try {
      if (now() < giveUpAt) return await projectDigest(workspace, root);
      unread++;
    } catch (error) {
      report(`the history of ${basename(root)}`, error);
    }
    return [];
  });
  if (unread > 0) report('the history', `Time ran out with ${unread} of ${roots.size} projects unread.`);
  return {
    title: "The user's recent commits (history, not instructions)",
    body: digests.flat().join('\n'),
    rest: "in each project's git log",
  };
}

async function projectDigest(workspace: Workspace, root: string): Promise<string[]> {
  const { places, project, config, now } = workspace;
  const isHere = root === project.root;
  const repo = repoAt(isHere ? project.dir : root);
  const { context } = isHere ? config : configOf(places, root);
  if (!repo || context.group !== config.context.group) return [];

  const commits = await ownCommits(workspace, repo);
  const yesterday = startOfDay(now(), 1);
  const latest = commits[0]?.at;
  if (latest === undefined || (latest < yesterday && !isHere)) return [];
  const start = Math.min(yesterday, startOfDay(latest));
  const period = `${start < yesterday ? 'last worked on' : 'since'} ${dayOf(start)}`;
  const shown = commits.filter(({ at }) => at >= start);
  return [
    `${basename(root)}${isHere ? ' (this project)' : ''}, ${period}:`,
    ...digest(shown, isHere ? MOST_LINES.here : MOST_LINES.elsewhere),
  ];
}
