import { join } from 'node:path';
import type { HookContext } from '../../core/hook/context.ts';
import { attempt, combine, type Outcome } from '../../core/hook/outcome.ts';
import { isAttended } from '../../core/host/client.ts';
import type { Events } from '../../core/host/events.ts';
import { sessionBegan } from '../../core/ownership/turns.ts';
import { refuseStrangersCode } from '../../core/project/strangers.ts';
import { redactorFor } from '../../core/secrets/redact.ts';
import { shortHash } from '../../core/text/hash.ts';
import { recordFacts } from '../../core/verdict/facts.ts';
import { storeVerdict } from '../../core/verdict/record.ts';
import { runChecks } from './checks.ts';
import { decideGate, type GateVerdict } from './decide.ts';
import { failingSince } from './failing.ts';
import { lintFailure, type Failure } from './failure.ts';
import { isMidWork, signsOf } from './handover.ts';
import { hasMark, markFor } from './marks.ts';
import { awaitsCheck, forget, recall, remember, type Memory } from './memory.ts';
import { tell } from './messages.ts';

export interface Work {
  /** Whether this session has changed anything in the worktree, in this turn or an earlier one. */
  sessionChanged: boolean;
  /** Since the last save. */
  changed: boolean;
  /** Names the worktree, if the session is not in it. */
  elsewhere?: string;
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
  const memory = recall(hook, event.afterBlock);
  // What a checkout, a pull or the person has changed since is not the agent's to answer for.
  const settled = !work.changed && !work.lintFindings && !awaitsCheck(hook);
  if (settled && !memory.givenUpOn) return { outcome: {}, result: 'not run' };
  const refusal = hasCommands && (await refuseStrangersCode(hook, 'verify'));
  if (refusal) return { outcome: refusal, result: 'not run' };

  const stop = signsOf(event);
  const attended = isAttended(hook);
  const isDue = hasCommands && !isMidWork(stop, attended);
  const checked: Checked = isDue ? await check(hook, work, memory) : {};
  const lint = work.lintFindings
    ? lintFailure(redactorFor(hook.project)(work.lintFindings), checked.failure)
    : undefined;
  const failures = [checked.failure, lint].filter((failure) => failure !== undefined);

  const content = failures.length > 0 ? await work.content() : undefined;
  const began = sessionBegan(hook, hook.session);
  const since = checked.failure && !lint ? failingSince(hook, checked.failure, began) : undefined;
  const { lastBlock } = memory;

  const facts = recordFacts(hook);
  const verdict = decideGate(stop, facts, hook.config, {
    ...memory,
    attended,
    lint,
    command: checked.failure,
    settled,
    repeated: failures.every(({ signs }) => signs.every((sign) => lastBlock?.signs.includes(sign))),
    unchanged: content === lastBlock?.content,
    inherited: since !== undefined,
  });
  remember(hook, memory, { ...verdict, stop, failures, checked, content });
  const stored = await attempt('journal', () => {
    storeVerdict(hook, { kind: 'gate', event: stop, facts: facts.answers(), verdict });
  });
  const outcome = combine(tell(verdict, failures, { blocks: memory.blocks, since, elsewhere: work.elsewhere }), stored);
  return { outcome, result: verdict.result };
}

/** With no commands there is no pass to record, but the report must learn that the findings are gone. */
function clearLintFailure(event: Events['Stop'], hook: HookContext): Outcome {
  if (event.subagentsWorking || !forget(hook)) return {};
  return {
    notes: [
      { kind: 'verified', result: 'not run', cleared: true, dir: hook.project.dir, detail: 'no lint findings remain' },
    ],
  };
}

async function check(hook: HookContext, work: Work, { lastGivenUp }: Memory): Promise<Checked> {
  const before = await work.content();
  const mark = markFor(hook, before);
  if (hasMark(hook, before)) return {};
  if (lastGivenUp?.mark === mark) return lastGivenUp;
  const log = join(hook.session.folder, work.elsewhere ? `verify-${shortHash(hook.project.dir)}.log` : 'verify.log');
  const content = () => {
    work.refresh();
    return work.content();
  };
  const failure = await work.rework(() => runChecks(hook, { log, before, content }));
  if (failure) work.refresh();
  return { failure, mark };
}
