import { Problem } from '../system/errors.ts';
import { run, type RunResult } from '../system/run.ts';
import type { Env, System } from '../system/system.ts';
import { inWholeWords } from '../text/shape.ts';
import { MINUTE } from '../text/units.ts';
import { gitEnv } from './environment.ts';
import type { Repo } from './locate.ts';

export interface GitOptions {
  input?: string | Buffer;
  /** An index file to use in place of the person's. */
  index?: string;
  env?: Env;
  timeoutMs?: number;
  /** Lets git run the repository's hooks, which may be code from the working tree. */
  hooks?: boolean;
}

/** git, bound to one working tree. */
export class Git {
  readonly system: System;
  readonly repo: Repo;

  constructor(system: System, repo: Repo) {
    this.system = system;
    this.repo = repo;
  }

  /** For callers that judge the exit code themselves. */
  attempt(args: string[], { input, index, env, hooks, timeoutMs = 2 * MINUTE }: GitOptions = {}): Promise<RunResult> {
    return run(this.system, 'git', hooks ? args : ['-c', 'core.hooksPath=/dev/null', ...args], {
      cwd: this.repo.root,
      env: { ...gitEnv(this.system.env), GIT_INDEX_FILE: index, ...env },
      input,
      timeoutMs,
    });
  }

  async bytes(args: string[], options?: GitOptions): Promise<Buffer> {
    const result = await this.attempt(args, options);
    if (result.exitCode !== 0) throw gitFailure(args, result);
    return result.stdout;
  }

  async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().trimEnd();
  }

  /** Undefined when git answers no, as `rev-parse --verify` and `config --get` do. */
  async maybe(args: string[], options?: GitOptions): Promise<string | undefined> {
    const result = await this.attempt(args, options);
    return result.exitCode === 0 ? result.stdout.toString().trimEnd() : undefined;
  }
}

export function gitFailure(args: string[], { timedOut, stderr }: RunResult): Problem {
  const command = args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith('-'));
  return new Problem(`git ${command} ${timedOut ? 'timed out.' : `failed: ${inWholeWords(stderr, 300)}`}`);
}
