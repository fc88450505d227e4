import type { HookContext } from '../../core/hook/context.ts';
import type { Outcome } from '../../core/hook/outcome.ts';
import { findOnPath } from '../../core/system/paths.ts';
import { run, type RunResult } from '../../core/system/run.ts';
import type { Env, System } from '../../core/system/system.ts';
import { escapeMarkup } from '../../core/text/shape.ts';
import { SECOND } from '../../core/text/units.ts';

interface Notifier {
  program: string;
  reachesPerson: (env: Env) => boolean;
  args: (message: string) => string[];
  /** What to do when it reports success and shows nothing. */
  ifUnseen?: string;
}

const DEADLINE = 5 * SECOND;
/** The message is an argument, so that it is never read as AppleScript. */
const APPLESCRIPT = ['on run argv', 'display notification (item 1 of argv) with title "belay"', 'end run'];

const NOTIFIERS: Notifier[] = [
  {
    program: 'osascript',
    ifUnseen: 'allow notifications for Script Editor in System Settings',
    reachesPerson: (env) => !env.SSH_CONNECTION,
    args: (message) => [...APPLESCRIPT.flatMap((line) => ['-e', line]), '--', message],
  },
  {
    program: 'notify-send',
    reachesPerson: (env) =>
      !env.SSH_CONNECTION && Boolean(env.DISPLAY || env.WAYLAND_DISPLAY || env.DBUS_SESSION_BUS_ADDRESS),
    args: (message) => ['--app-name=belay', '--', 'belay', escapeMarkup(message).replaceAll('\\', '\\\\')],
  },
];

/** On the desktop where there is one that works, and else through the terminal (OSC 9). */
export function alertPerson(hook: HookContext, message: string): Outcome {
  const { env, session } = hook;
  const notifier = notifierIn(env);
  if (!notifier || session.memo('desktop-failed').read()) return { terminal: `\x1B]9;belay: ${message}\x07` };
  hook.later('desktop alert', () => show(hook, notifier, message));
  return {};
}

export function notifierIn(env: Env): Notifier | undefined {
  return NOTIFIERS.find(({ program, reachesPerson }) => reachesPerson(env) && findOnPath(program, env));
}

export function showOnDesktop(system: System, { program, args }: Notifier, message: string): Promise<RunResult> {
  return run(system, program, args(message), { cwd: '/', timeoutMs: DEADLINE });
}

async function show(hook: HookContext, notifier: Notifier, message: string): Promise<Outcome> {
  const { exitCode, timedOut, stderr } = await showOnDesktop(hook, notifier, message);
  if (exitCode === 0) return {};
  hook.session.memo('desktop-failed').write({});
  const detail = `${notifier.program} ${timedOut ? 'timed out' : 'failed'}, so alerts now go to the terminal. ${stderr}`;
  return { notes: [{ kind: 'skipped', step: 'desktop alert', detail }] };
}
