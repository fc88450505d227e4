import { basename } from 'node:path';
import { shortId } from '../../core/session/session.ts';
import { statOf } from '../../core/system/files.ts';
import { withTilde } from '../../core/system/paths.ts';
import type { Places } from '../../core/system/system.ts';
import { joinLines, listSome, oneLine, shellWord } from '../../core/text/shape.ts';
import { count, dayOf, durationOf, timeOf } from '../../core/text/units.ts';
import type { SessionReport } from './report.ts';
import { worktreeOf } from './story.ts';
import { describeUsage, labelled, margin, times, wrap } from './wording.ts';

const GUARD_LABELS = { denied: 'Denied', asked: 'Asked', observed: 'Observed' };

export function nameOf({ project, session }: SessionReport): string {
  return `${basename(project)} ${shortId(session)}`;
}

export function renderSession(story: SessionReport, places: Places): string[] {
  const { from, to, ending, running, toolCalls, toolFailures } = story;
  const state = ending?.detail ?? (running ? 'still running' : 'end not recorded');
  const calls = `${count(toolCalls, 'tool call')}${toolFailures > 0 ? ` (${toolFailures} failed)` : ''}`;
  const held = Object.entries(story.held).map(([path, cause]) => `${path}: ${cause}`);
  return [
    ...wrap(`${nameOf(story)}: ${dayOf(from)} ${timeOf(from)}, ${durationOf(to - from)}, ${state}`, '', 4),
    ...labelled('Saved', describeSaves(story)),
    ...labelled('Checks', describeChecks(story)),
    ...Object.entries(GUARD_LABELS).flatMap(([kind, label]) => labelled(label, describeGuarded(story, kind))),
    ...labelled('Held', held),
    ...labelled('Used', [`${calls}, ${describeUsage(story)}`]),
    ...commandsFor(story, places),
  ];
}

function describeSaves({ commits, snapshot }: SessionReport): string[] {
  const lines = [...new Set(commits.map(({ detail }) => detail))].map((where) => {
    const there = commits.filter(({ detail }) => detail === where);
    const changes = count(
      there.reduce((total, { files }) => total + files, 0),
      'file change',
    );
    const ids = there.map(({ commit }) => commit.slice(0, 7)).reverse();
    return `${count(there.length, 'commit')} ${where}, ${changes}: ${listSome(ids)}`;
  });
  if (snapshot) lines.push(`a snapshot of ${count(snapshot.files, 'file')}, because ${snapshot.detail}`);
  return lines.length > 0 ? lines : ['nothing'];
}

function describeChecks({ verification, sentBack, failure }: SessionReport): (string | false | undefined)[] {
  if (!verification && sentBack === 0) return [];
  const result = verification === 'partial' ? 'passed, but with files that were held back' : verification;
  const passed = verification === 'passed' || verification === 'partial';
  return [joinLines([result, sentBack > 0 && `the agent was sent back ${times(sentBack)}`], '; '), !passed && failure];
}

function describeGuarded({ guarded }: SessionReport, kind: string): string[] {
  const lines = guarded.filter((note) => note.kind === kind).map(({ rule, detail }) => `${rule}: ${detail}`);
  return [...new Set(lines)].map((line) => {
    const repeats = lines.filter((other) => other === line).length;
    return `${oneLine(line, 120)}${repeats > 1 ? ` (${times(repeats)})` : ''}`;
  });
}

/** Never wrapped, so that they can be pasted. */
function commandsFor(story: SessionReport, places: Places): string[] {
  const { session, project, commits, snapshot } = story;
  const dir = worktreeOf(story);
  const folder = withTilde(statOf(dir) ? dir : project, places).replace(
    /^(~\/|~$)?(.*)$/s,
    (_, home = '', rest: string) => {
      return home + (rest && shellWord(rest.replaceAll('\n', '?')));
    },
  );
  const line = (label: string, command: string) =>
    `${margin(label)}cd ${folder} && belay ${command} ${shellWord(oneLine(shortId(session)))}`;
  return [
    ...(commits.length > 0 || snapshot ? [line('See', 'diff')] : []),
    ...(commits.length > 0 ? [line('Undo', 'undo')] : []),
  ];
}
