// Judges the commands of old transcripts. The trees that they ran in are gone, so each is judged at best and at worst.
import { commandsIn } from '../../../core/host/past-commands.ts';
import type { PastCommand } from '../../../core/host/transcript.ts';
import { findProject, looseProject } from '../../../core/project/project.ts';
import { openWorkspace, type Workspace } from '../../../core/project/workspace.ts';
import { redactorFor } from '../../../core/secrets/redact.ts';
import { messageOf, Problem } from '../../../core/system/errors.ts';
import { isInside } from '../../../core/system/paths.ts';
import type { System } from '../../../core/system/system.ts';
import { guessFacts, type Guess } from '../../../core/verdict/facts.ts';
import type { Rule } from '../../../core/verdict/rule.ts';
import { decide } from '../decide.ts';
import { callIn } from '../guard.ts';
import { forJournal, subjectOf, withoutOpaqueWords } from '../stored.ts';

export interface Stop {
  rule: string;
  /** It would have passed in a tree with nothing to lose. */
  dependsOnTree: boolean;
  /** Redacted, as in the journal. */
  command: string;
  reason: string;
  at: number | null;
  transcript: string;
}

export interface Audit {
  commands: number;
  transcripts: number;
  stops: Stop[];
  /** What could not be read or judged, each with its cause. */
  faults: string[];
}

interface Scope {
  rules: readonly Rule[];
  since: number;
  onTranscript: (done: number) => void;
}

export async function audit(
  system: System,
  transcripts: string[],
  { rules, since, onTranscript }: Scope,
): Promise<Audit> {
  const result: Audit = { commands: 0, transcripts: 0, stops: [], faults: [] };
  const seen = new Set<string>();
  for (const [done, transcript] of transcripts.entries()) {
    onTranscript(done);
    const noteFault = (error: unknown) => void result.faults.push(`${transcript}: ${messageOf(error)}`);
    const all = (await commandsIn(transcript).catch(noteFault)) ?? [];
    const fresh = all.filter(({ id, at }) => !(at < since) && !seen.has(id) && seen.add(id));
    result.transcripts += Number(fresh.length > 0);
    for (const past of fresh) {
      try {
        if (!past.cwd.startsWith('/')) throw new Problem('a command has no folder, or one on Windows');
        const stop = judge(workspaceOf({ ...system, client: past.client }, past, all[0]?.cwd), past, rules);
        result.commands++;
        if (stop) result.stops.push({ ...stop, at: past.at || null, transcript });
      } catch (error) {
        noteFault(error);
      }
    }
  }
  return result;
}

/** Where the project is no longer on disk, the folder that the session started in stands for it. */
function workspaceOf(system: System, { cwd }: PastCommand, start = cwd): Workspace {
  const folder = isInside(start, cwd) ? cwd : start;
  return openWorkspace(system, findProject(system.places, cwd) ?? looseProject(folder));
}

function judge(workspace: Workspace, { command, cwd, branch }: PastCommand, rules: readonly Rule[]) {
  const call = { ...callIn(workspace, { kind: 'shell', command }, cwd, 'past'), pastBranch: branch };
  const decideAt = (guess: Guess) => decide(call, guessFacts(workspace, guess), workspace.config, rules);
  const worst = decideAt('worst');
  if (worst.verdict.action === 'pass') return undefined;
  const best = decideAt('best');
  const { rule, reason } = best.verdict.action === 'pass' ? worst.verdict : best.verdict;
  const { stored } = forJournal(call, worst);
  const [redact, thin] = [redactorFor(workspace.project), withoutOpaqueWords(stored, worst)];
  const hide = (text: string) => thin(redact(text));
  return {
    rule,
    dependsOnTree: best.verdict.action === 'pass',
    command: hide(subjectOf(stored)),
    reason: hide(reason),
  };
}
