import type { HookContext } from '../../core/hook/context.ts';
import { attempt, combine, fault, type Outcome } from '../../core/hook/outcome.ts';
import type { Events, ToolCall } from '../../core/host/events.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { redactorFor, type Redactor } from '../../core/secrets/redact.ts';
import { scratchFolder } from '../../core/session/session.ts';
import type { Model } from '../../core/shell/model.ts';
import { joinLines } from '../../core/text/shape.ts';
import { recordFacts } from '../../core/verdict/facts.ts';
import { storeVerdict } from '../../core/verdict/record.ts';
import type { Rule } from '../../core/verdict/rule.ts';
import { decide, UNREADABLE, type Call, type Verdict } from './decide.ts';
import { forJournal, subjectOf, withoutOpaqueWords } from './stored.ts';

export interface Guarded {
  outcome: Outcome;
  /** What the call would do, unless that could not be followed. */
  model?: Model;
}

/** Judges a tool call, stores the verdict for replay, and says nothing when it passes. */
export async function guard(event: Events['PreToolUse'], hook: HookContext, rules: readonly Rule[]): Promise<Guarded> {
  if (event.call.kind === 'other' || event.call.kind === 'external') return { outcome: {} };
  const call = callIn(hook, event.call, event.cwd, event.session);
  const facts = recordFacts(hook);
  const decision = decide(call, facts, hook.config, rules);
  const { verdict, model, faults } = decision;
  const isQuiet = verdict.action === 'pass' && faults.length === 0;
  const conclude = async () => {
    const { stored, incomplete } = forJournal(call, decision);
    const redact = redactorFor(hook.project);
    const thin = withoutOpaqueWords(stored, decision);
    const hide: Redactor = (text) => thin(redact(text));
    return combine(
      tell(verdict, () => hide(subjectOf(stored)), redact, hook, event.canAsk),
      ...faults.map(({ step, detail }) => fault(step, hide(detail))),
      // A full disk must not turn a pass into a denial, or a denial into a pass.
      await attempt('journal', () => {
        storeVerdict(hook, { kind: 'guard', event: stored, facts: facts.answers(), verdict, incomplete }, hide);
      }),
    );
  };
  if (!isQuiet || !hook.isWorker) return { outcome: await conclude(), model };
  hook.later('journal', conclude);
  return { outcome: {}, model };
}

export function callIn({ project, places, client }: Workspace, tool: ToolCall, cwd: string, session: string): Call {
  return {
    tool,
    cwd,
    project: project.dir,
    mainProject: project.root,
    session,
    scratch: scratchFolder(places, session),
    ...(!client.environment.exportToAgent && { noScratchVariable: true }),
  };
}

function tell(
  verdict: Verdict,
  subject: () => string,
  redact: Redactor,
  { config, project }: Workspace,
  canAsk: boolean,
): Outcome {
  if (verdict.action === 'pass') return {};
  const { action, rule, reason, instead } = verdict;
  const asks = action === 'ask' && canAsk;
  const observing = config.guard.mode === 'observe';
  const kind = observing ? 'observed' : asks ? 'asked' : 'denied';
  const notes: Outcome['notes'] = [{ kind, rule, detail: subject() }];
  if (observing) return { notes };
  const wayOut =
    rule === UNREADABLE
      ? 'The person can let such calls through with on_error = "pass" under [guard].'
      : project.optedIn && `If this should be allowed here, the person can run: belay allow ${rule}`;
  const unasked =
    action === 'ask' && !canAsk && 'This is for the person to decide, and they cannot be asked here. Tell them.';
  const text = redact(joinLines([`belay (${rule}): ${reason}`, instead, unasked, wayOut]));
  return asks ? { ask: text, notes } : { block: text, notes };
}
