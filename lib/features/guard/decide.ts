import { basename, dirname, join } from 'node:path';
import { editsOf, type ToolCall } from '../../core/host/events.ts';
import { Unreadable } from '../../core/shell/limits.ts';
import { understand, type Model } from '../../core/shell/model.ts';
import { effectsOfEdit } from '../../core/shell/programs/edits.ts';
import type { Effect, FileEffect } from '../../core/shell/types.ts';
import { messageOf } from '../../core/system/errors.ts';
import { Unreplayable, type Facts } from '../../core/verdict/facts.ts';
import type { Finding, PolicyConfig, Rule, Scene } from '../../core/verdict/rule.ts';
import { machineOf, realPathOf, spellingOf } from './machine.ts';
import { userRules } from './rules/user.ts';

/** A tool call and where it is made. */
export interface Call extends Pick<Scene, 'cwd' | 'project' | 'mainProject' | 'session' | 'scratch' | 'pastBranch'> {
  tool: ToolCall;
  /** The agent's shell does not have BELAY_SCRATCH. */
  noScratchVariable?: true;
}

export type RuleState = 'deny' | 'ask' | 'off';

export type Verdict = { action: 'pass' } | ({ action: 'deny' | 'ask'; rule: string } & Required<Finding>);

export interface Decision {
  verdict: Verdict;
  /** What was understood, unless the command could not be followed. */
  model?: Model;
  /** What went wrong without stopping the call. */
  faults: { step: string; detail: string }[];
}

/** Stands where a rule's id would, when the guard could not judge the call. */
export const UNREADABLE = 'unreadable';

/** The first rule that denies decides, or else the first that asks. */
export function decide(call: Call, facts: Facts, config: PolicyConfig, rules: readonly Rule[]): Decision {
  const decision: Decision = { verdict: { action: 'pass' }, faults: [] };
  const giveUp = (step: string, error: unknown, failsOpen?: boolean) => {
    if (error instanceof Unreplayable) throw error;
    if (failsOpen || config.guard.on_error === 'pass') decision.faults.push({ step, detail: messageOf(error) });
    else if (!(error instanceof Unreadable)) throw error;
    else decision.verdict = { action: 'deny', rule: UNREADABLE, reason: error.message, instead: error.instead };
  };
  try {
    decision.model = modelOf(call, facts);
  } catch (error) {
    giveUp('guard', error);
    return decision;
  }

  const { commands, changes, temporary } = decision.model;
  const scene: Scene = { ...call, commands, changes, temporary, config, facts };
  for (const rule of withUserRules(rules, config)) {
    const action = stateOf(rule, config);
    if (action === 'off' || action === decision.verdict.action) continue;
    try {
      const finding = rule.check(scene);
      if (finding)
        decision.verdict = { action, rule: rule.id, reason: finding.reason, instead: finding.instead ?? rule.instead };
    } catch (error) {
      giveUp(rule.id, error, rule.failsOpen);
    }
    if (decision.verdict.action === 'deny') break;
  }
  return decision;
}

export function withUserRules(rules: readonly Rule[], config: PolicyConfig): Rule[] {
  return [...rules, ...userRules(config.guard)];
}

export function stateOf(rule: Pick<Rule, 'id' | 'applies'>, config: PolicyConfig): RuleState {
  return rule.applies?.(config) === false ? 'off' : (config.guard.rules[rule.id] ?? 'deny');
}

function modelOf({ tool, cwd, scratch, noScratchVariable }: Call, facts: Facts): Model {
  if (tool.kind === 'shell') return understand(tool.command, cwd, machineOf(facts, scratch, !noScratchVariable));
  const changes = editsOf(tool)
    .flatMap(effectsOfEdit)
    .map((effect) => changeOf(effect, facts));
  return { commands: [], changes, temporary: [], heredocs: [], readBack: false, detaches: false, sourcesUnread: false };
}

function changeOf(effect: Effect, facts: Facts): FileEffect {
  const named = effect.path;
  // A write goes through a link, and anything else takes the link itself.
  const real =
    effect.kind === 'write' ? realPathOf(facts, named) : join(realPathOf(facts, dirname(named)), basename(named));
  return { ...effect, path: spellingOf(facts, real), named, recursive: false };
}
