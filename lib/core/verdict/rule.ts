import type { RuleId } from '../config/rule-ids.ts';
import type { Config } from '../config/schema.ts';
import type { Command, FileEffect } from '../shell/types.ts';
import type { Facts } from './facts.ts';

/** The part of the configuration that verdicts depend on, and that is stored with them. */
export type PolicyConfig = Pick<Config, 'guard' | 'research' | 'verify'>;

/** What a tool call would do. A file tool has changes and no commands. */
export interface Scene {
  cwd: string;
  /** The real path of the top of the worktree in use. */
  project: string;
  /** The real path of the project's main worktree. */
  mainProject: string;
  session: string;
  /** The session's scratch folder. */
  scratch: string;
  /** The branch at `cwd`, where a transcript tells it. */
  pastBranch?: string;
  commands: Command[];
  changes: FileEffect[];
  /** What the call itself would create with `mktemp`. */
  temporary?: string[];
  config: PolicyConfig;
  facts: Facts;
}

export interface Finding {
  /** A sentence on what this call would do, naming the file or command. */
  reason: string;
  /** Replaces the rule's general advice. */
  instead?: string;
}

export interface Rule<Id extends string = RuleId | `user/${string}`> {
  /** `family/name`. People's configurations refer to it, so it never changes. */
  id: Id;
  /** What it stops, as a short phrase for `belay rules`. */
  summary: string;
  /** The safer alternative, as a sentence. */
  instead: string;
  /** An error in `check` is journaled and the call goes on. Otherwise `guard.on_error` decides. */
  failsOpen?: boolean;
  /** False when the configuration gives it nothing to do. */
  applies?: (config: PolicyConfig) => boolean;
  check: (scene: Scene) => Finding | undefined;
}

/** The first finding that `judge` makes among `items`. */
export function firstFinding<T>(items: readonly T[], judge: (item: T) => Finding | string | false | null | undefined) {
  for (const item of items) {
    const found = judge(item);
    if (found) return typeof found === 'string' ? { reason: found } : found;
  }
  return undefined;
}
