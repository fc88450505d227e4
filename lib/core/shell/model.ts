import { runScript } from './bash/scripts.ts';
import { newShell } from './bash/state.ts';
import { Trace } from './bash/trace.ts';
import { walk } from './bash/walk.ts';
import { checkLimit } from './limits.ts';
import type { Machine } from './types.ts';

export type Model = Pick<
  Trace,
  'commands' | 'changes' | 'temporary' | 'heredocs' | 'readBack' | 'detaches' | 'sourcesUnread'
>;

/** What a command line would do, without running any of it. Throws `Unreadable` when it cannot be followed. */
export function understand(line: string, cwd: string, machine: Machine): Model {
  checkLimit('length', Buffer.byteLength(line));
  const trace = new Trace(machine, walk);
  try {
    runScript(line, { trace, state: newShell(cwd), out: [], depth: -1, wrappers: [], elsewhere: false, calls: [] });
  } catch (error) {
    // Some nesting, such as that of arithmetic, overflows the parser's stack before it can be counted.
    if (error instanceof RangeError && /call stack/.test(error.message)) checkLimit('nesting', Infinity);
    throw error;
  }
  return trace;
}
