import { join } from 'node:path';
import type { HookContext } from '../../core/hook/context.ts';
import { attempt, combine, type Outcome } from '../../core/hook/outcome.ts';
import { isAttended } from '../../core/host/client.ts';
import type { Events } from '../../core/host/events.ts';
import { refuseStrangersCode } from '../../core/project/strangers.ts';
import { redactorFor } from '../../core/secrets/redact.ts';
import { recordFacts } from '../../core/verdict/facts.ts';
import { storeVerdict } from '../../core/verdict/record.ts';
import { runChecks } from './checks.ts';
import { decideGate, type GateVerdict } from './decide.ts';
import { lintFailure, type Failure } from './failure.ts';
import { pauseOf, whyNoHandover } from './handover.ts';
import { hasMark, markFor } from './marks.ts';
import { forget, recall, remember, type Memory } from './memory.ts';
import { tell } from './messages.ts';

export interface Work {
  /** Whether this session has changed anything in the worktree, in this turn or an earlier one. */
  sessionChanged: boolean;
  /** Names the worktree's exact content, held-back files included, as it is at the time of the call. */
  content: () => Promise<string>;
  lintFindings?: string;
  /** Runs the checks once the work is safe. */
  rework: <T>(checks: () => Promise<T>) => Promise<T>;
  /** Call it once a check has run, which may have changed files. */
  refresh: () => void;
}

export interface Gated {
  outcome: Outcome;
  result: GateVerdict['result'];
}

interface Checked {
  failure?: Failure;
  /** What was checked: the content and the commands. */
  mark?: string;
}

export async function runGate(event: Events['Stop'], hook: HookContext, work: Work): Promise<Gated> {
  const hasCommands = hook.config.verify.run.length > 0;
  if (!work.sessionChanged) return { outcome: {}, result: 'not run' };
  if (!hasCommands && !work.lintFindings) return { outcome: clearLintFailure(event, hook), result: 'not run' };
  const refusal = hasCommands && (await refuseStrangersCode(hook, 'verify'));
  if (refusal) return { outcome: refusal, result: 'not run' };

  const pause = pauseOf(event);
  const attended = isAttended(hook.env);
  const memory = recall(hook.session, event);
  const isDue = hasCommands && !whyNoHandover(pause, attended);
  const checked: Checked = isDue ? await check(hook, work, memory) : {};
  const lint = work.lintFindings
    ? lintFailure(redactorFor(hook.project)(work.lintFindings), checked.failure)
    : undefined;
  const failures = [checked.failure, lint].filter((failure) => failure !== undefined);

  const facts = recordFacts(hook);
  const verdict = decideGate(pause, facts, hook.config, { ...memory, attended, lint, command: checked.failure });
  remember(hook.session, memory, { ...verdict, pause, failures, checked });
  const stored = await attempt('journal', () => {
    storeVerdict(hook, { kind: 'gate', event: pause, facts: facts.answers(), verdict });
  });
  const outcome = combine(tell(verdict, failures, memory.blocks), stored);
  return { outcome, result: verdict.result };
}

/** With no commands there is no pass to record, but the report must learn that the findings are gone. */
function clearLintFailure(event: Events['Stop'], { session }: HookContext): Outcome {
  if (event.subagentsWorking || !forget(session)) return {};
  return { notes: [{ kind: 'verified', result: 'not run', cleared: true, detail: 'no lint findings remain' }] };
}

async function check(hook: HookContext, work: Work, { lastGivenUp }: Memory): Promise<Checked> {
  const before = await work.content();
  const mark = markFor(hook, before);
  if (hasMark(hook, before)) return {};
  if (lastGivenUp?.mark === mark) return lastGivenUp;
  const log = join(hook.session.folder, 'verify.log');
  const content = () => {
    work.refresh();
    return work.content();
  };
  const failure = await work.rework(() => runChecks(hook, { log, before, content }));
  if (failure) work.refresh();
  return { failure, mark };
}
