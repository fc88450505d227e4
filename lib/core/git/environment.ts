import type { Env } from '../system/system.ts';

/** Inherited from a git hook or alias, these would point git at another repository or change how it reads paths. */
const REDIRECTING =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|PREFIX|GRAFT_FILE|SHALLOW_FILE|IMPLICIT_WORK_TREE|QUARANTINE_PATH|CONFIG|\w+_PATHSPECS)$/;

const cleaned = new WeakMap<Env, Env>();

/** The environment in which git finds the repository by its directory, takes no optional lock and never prompts. */
export function gitEnv(env: Env): Env {
  const result = cleaned.get(env) ?? {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !REDIRECTING.test(name))),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
  };
  cleaned.set(env, result);
  return result;
}
