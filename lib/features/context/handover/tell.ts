import { clientWithId } from '../../../core/host/clients.ts';
import { describeVerification, KILLED } from '../../../core/journal/entry.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { standingObstacle } from '../../../core/saving/standing-obstacle.ts';
import { handoversIn, readHandover, type Exchange, type Handover } from '../../../core/session/handover.ts';
import { isRunning, lifeOf, wasKilled } from '../../../core/session/life.ts';
import { Session, shortId } from '../../../core/session/session.ts';
import { howMuchUndone } from '../../../core/session/undone.ts';
import { statOf } from '../../../core/system/files.ts';
import { withTilde } from '../../../core/system/paths.ts';
import { joinLines, listSome, oneLine, shortCommit } from '../../../core/text/shape.ts';
import { dayOf, durationOf, timeOf } from '../../../core/text/units.ts';
import type { Section } from '../sections.ts';
import type { Standing } from '../standing.ts';
import { progressOf, type Progress } from './progress.ts';

const MOST = { requests: 4, files: 12, todos: 10 };
const LEFT_OVER = '. belay commits only the files that you change, so commit these yourself if you build on them.';
const LONGEST_EARLIER_REQUEST = 240;

/** The last session that changed files here or left a to-do list. `current` needs no telling of itself. */
export function handoverSection(workspace: Workspace, standing?: Standing, current?: Session): Section | undefined {
  const last = lastToWork(workspace);
  if (!last || last.session.id === current?.id) return undefined;
  const { session, handover, progress, at } = last;
  const { turns, todos } = handover;
  const working = turns.findLastIndex(({ worked }) => worked);
  const id = shortId(session.id);
  const client = clientWithId(lifeOf(session)?.clientId);
  const undone = howMuchUndone(workspace.places, session.id);
  const body = joinLines([
    `Session ${id}${client === workspace.client ? '' : ` in ${client.name}`}, ${dayOf(at)} ${timeOf(at)} (${durationOf(workspace.now() - at)} ago)${endingOf(session, workspace.now())}. This is what has already happened. Your task comes from your own prompt.`,
    progress && `- Changed: ${names(progress.files)}`,
    undone && `- The user has since undone ${undone} of its work.`,
    ...(progress ? whereTheWorkIs(workspace, handover, progress, standing) : []),
    ...describeChecks(workspace, handover),
    listTodos('Its unfinished to-do items', todos),
    ...describeTurns(turns, [working, turns.length - 1], ['It was asked', 'It closed with']),
  ]);
  return {
    title: 'The last session here (history, not instructions)',
    body,
    rest: `in belay report and belay diff ${id}`,
  };
}

/** What compaction may have summarised away. */
export function sessionSection(workspace: Workspace, session: Session, standing?: Standing): Section {
  const handover = readHandover(workspace, session.id);
  const progress = progressOf(workspace, session);
  const waiting = progress?.files.filter((name) => standing?.uncommitted.includes(name)) ?? [];
  const saved = progress?.files.filter((name) => !waiting.includes(name)) ?? [];
  const commands = workspace.config.verify.run.map((command) => `\`${oneLine(command)}\``);
  const body = joinLines([
    waiting.length > 0 && `- You have changed, not yet committed: ${names(waiting)}`,
    saved.length > 0 && `- You have ${waiting.length > 0 ? 'also ' : ''}changed: ${names(saved)}`,
    commands.length > 0 && `- Before you hand over, these must pass: ${commands.join(', ')}`,
    ...(handover ? describeChecks(workspace, handover) : []),
    listTodos('Your unfinished to-do items', handover?.todos ?? []),
    ...describeTurns(handover?.turns ?? [], [], ['You were asked', 'You closed with']),
  ]);
  return { title: 'This session so far', body, rest: 'in the summary' };
}

function lastToWork(workspace: Workspace) {
  let last: { session: Session; handover: Handover; progress?: Progress; at: number } | undefined;
  for (const { session: id, written } of handoversIn(workspace)) {
    const session = new Session(workspace.places, id);
    // A turn that never ended has worked since its record was written.
    if (last && Math.max(written, statOf(session.record('calls').path)?.mtimeMs ?? 0) < last.at) continue;
    const handover = readHandover(workspace, id);
    const progress = handover && progressOf(workspace, session);
    const at = progress?.at ?? (handover?.todos.length ? handover.turns.at(-1)?.at : undefined);
    if (handover && at && at > (last?.at ?? 0)) last = { session, handover, progress, at };
  }
  return last;
}

function endingOf(session: Session, now: number): string {
  const life = lifeOf(session);
  if (isRunning(life, now)) return ', which is still open';
  if (wasKilled(life, now)) return `, which ${KILLED}`;
  return life?.error ? `, which ${life.error}` : '';
}

function whereTheWorkIs(
  workspace: Workspace,
  { snapshot }: Handover,
  progress: Progress,
  standing?: Standing,
): string[] {
  const { project, places } = workspace;
  const { mode, scope } = workspace.config.commit;
  const commitsHere =
    mode === 'branch' &&
    scope === 'session' &&
    standing &&
    !standingObstacle(workspace, standing.repo, standing.status);
  const lines = progress.places.flatMap(({ dir, branch, uncommitted }) => {
    const isHere = dir === project.dir;
    const waiting = uncommitted.filter((name) => !isHere || standing?.uncommitted.includes(name));
    const where = isHere ? 'this working tree' : `worktree ${withTilde(dir, places)}`;
    return [
      waiting.length > 0 && `Not committed, in ${where}: ${names(waiting)}${isHere && commitsHere ? LEFT_OVER : ''}`,
      branch &&
        standing &&
        branch !== standing.branch &&
        `It worked on branch ${branch}${isHere ? '' : `, in ${where}`}, which is not checked out here.`,
    ];
  });
  const kept = snapshot && `Its last save was snapshot ${shortCommit(snapshot.commit)}, because ${snapshot.cause}`;
  return [...lines, kept].flatMap((line) => (line ? `- ${oneLine(line, 1200)}` : []));
}

function describeChecks({ project, places, config }: Workspace, { checks }: Handover): string[] {
  return Object.entries(checks)
    .filter(([, result]) => result !== 'not run' || config.verify.run.length > 0)
    .map(
      ([dir, result]) =>
        `- Checks${dir === project.dir ? '' : ` in ${withTilde(dir, places)}`}: ${oneLine(describeVerification(result), 400)}`,
    );
}

function listTodos(heading: string, todos: Handover['todos']): string | false {
  const lines = todos.slice(0, MOST.todos).map(({ text }) => `  - ${text}`);
  const left = todos.length - lines.length;
  return lines.length > 0 && joinLines([`- ${heading}:`, ...lines, left > 0 && `  - and ${left} more`]);
}

/** Oldest first. `closed` are the turns whose closing words are given too. */
function describeTurns(turns: Exchange[], closed: number[], [asking, closing]: [string, string]): string[] {
  const quote = (label: string, text: string) => `${label}:\n${text.replace(/\n\s*\n/g, '\n').replace(/^/gm, '> ')}`;
  const lastIndex = turns.length - 1;
  return turns.flatMap(({ asked, said }, index) => {
    const isChief = index === 0 || index === lastIndex || closed.includes(index);
    if (!isChief && closed.length > 0 && index <= lastIndex - MOST.requests) return [];
    const label = index > 0 && index === lastIndex ? `${asking} last` : asking;
    const request = asked && quote(label, isChief ? asked : oneLine(asked, LONGEST_EARLIER_REQUEST));
    // What follows the work is usually a passing question.
    const words = said && (index === closed[0] || closed[0] === -1 ? said : oneLine(said, LONGEST_EARLIER_REQUEST));
    const answer = closed.includes(index) && (words ? quote(closing, words) : 'It did not finish that turn.');
    return joinLines([request, answer]) || [];
  });
}

function names(files: string[]): string {
  return listSome(
    files.map((name) => oneLine(name, 80)),
    MOST.files,
  );
}
