import { basename } from 'node:path';
import { clientWithId } from '../../core/host/clients.ts';
import { describeVerification } from '../../core/journal/entry.ts';
import { shortId } from '../../core/session/session.ts';
import { statOf } from '../../core/system/files.ts';
import { withTilde } from '../../core/system/paths.ts';
import type { Places } from '../../core/system/system.ts';
import type { Row } from '../../core/text/rows.ts';
import { bothEnds, joinLines, oneLine, shellWord } from '../../core/text/shape.ts';
import { count, dayOf, durationOf, timeOf } from '../../core/text/units.ts';
import type { SessionReport } from './report.ts';
import { worktreeOf } from './story.ts';
import { describeUsage, labelled, margin, times } from './wording.ts';

const GUARD_LABELS = { denied: 'Denied', asked: 'Queried', observed: 'Observed' };
const LONGEST = { asked: 240, said: 600 };

export function nameOf({ project, session }: SessionReport): string {
  return `${basename(project)} ${shortId(session)}`;
}

export function renderSession(story: SessionReport, places: Places, namesClient: boolean): Row[] {
  const { from, to, ending, running, toolCalls, toolFailures, refused, asked, said, log } = story;
  const state = ending?.detail ?? (running ? 'still running' : 'end not recorded');
  const calls = `${count(toolCalls, 'tool call')}${toolFailures > 0 ? ` (${toolFailures} failed)` : ''}${refused > 0 ? `, ${refused} refused` : ''}`;
  const held = Object.entries(story.held).map(([path, cause]) => `${path}: ${cause}`);
  return [
    {
      text: `${nameOf(story)}${namesClient ? ` in ${clientWithId(story.client).name}` : ''}: ${dayOf(from)} ${timeOf(from)}, ${durationOf(to - from)}, ${state}`,
      indent: 4,
    },
    ...labelled(
      'Asked',
      asked.map((request) => bothEnds(request, LONGEST.asked)),
      3,
    ),
    ...labelled('Said', [said && bothEnds(said, LONGEST.said)]),
    ...labelled('Saved', describeSaves(story)),
    ...labelled(
      'Commits',
      log.map(({ commit, subject }) => `${commit.slice(0, 7)} ${subject}`.trim()),
      8,
    ),
    ...labelled('Undone', [story.undone && `${story.undone} of its work`]),
    ...labelled('Checks', describeChecks(story)),
    ...Object.entries(GUARD_LABELS).flatMap(([kind, label]) => labelled(label, describeGuarded(story, kind))),
    ...labelled('Held', held),
    ...labelled(
      'Kept',
      story.copied.map((path) => `${path}: a private copy, which undo restores`),
    ),
    ...labelled('Used', [`${calls}, ${describeUsage(story)}`]),
    ...commandsFor(story, places),
  ];
}

function describeSaves({ commits, snapshot, log, snapshotCommitted, unsaved }: SessionReport): string[] {
  const lines = [...new Set(commits.map(({ detail }) => detail))].map((where) => {
    const there = commits.filter(({ detail }) => detail === where);
    const changes = count(
      there.reduce((total, { files }) => total + files, 0),
      'file change',
    );
    return `${count(there.length, 'commit')} ${where}, ${changes}`;
  });
  const own = log.filter(({ byAgent }) => byAgent).length;
  if (own > 0) lines.push(`${count(own, 'commit')} by the agent itself`);
  if (snapshot)
    lines.push(
      `a snapshot of ${count(snapshot.files, 'file')}, ${snapshotCommitted ? 'since committed' : `because ${snapshot.detail}`}`,
    );
  if (unsaved > 0) lines.push(`not yet: ${count(unsaved, 'changed file')} in the working tree`);
  return lines.length > 0 ? lines : ['nothing'];
}

function describeChecks({ verification, sentBack, failure }: SessionReport): (string | false | undefined)[] {
  if (!verification && sentBack === 0) return [];
  const result = verification && describeVerification(verification);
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

function commandsFor(story: SessionReport, places: Places): Row[] {
  const { session, project, log, snapshot, unsaved, undone } = story;
  const dir = worktreeOf(story);
  const folder = withTilde(statOf(dir) ? dir : project, places).replace(
    /^(~\/|~$)?(.*)$/s,
    (_, home = '', rest: string) => {
      return home + (rest && shellWord(rest.replaceAll('\n', '?')));
    },
  );
  const line = (label: string, verb: string) => {
    const command = `belay ${verb} ${shellWord(oneLine(shortId(session)))}`;
    return { lead: margin(label), text: `cd ${folder} && ${command}`, shorter: command };
  };
  return [
    ...(log.length > 0 || snapshot || unsaved > 0 ? [line('See', 'diff')] : []),
    ...(log.length > 0 && undone !== 'all' ? [line('Undo', 'undo')] : []),
  ];
}
