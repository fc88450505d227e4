import { readFileSync } from 'node:fs';
import { failsWith, unless } from './errors.ts';
import { waitUntil } from './waiting.ts';

/** A process as `PID-START`. Unlike a pid, it is never given to another process. */
export type ProcessId = string;

const UNKNOWN_START = '0';

let self: ProcessId | undefined;
let lastAsked: { pid: number; at: number; start?: string } | undefined;

export function thisProcess(): ProcessId {
  return (self ??= processIdOf(process.pid) ?? `${process.pid}-${UNKNOWN_START}`);
}

/** Undefined when no such process runs. */
export function processIdOf(pid: number): ProcessId | undefined {
  const start = pid > 0 ? (process.platform === 'linux' ? startFromProc(pid) : recentStart(pid)) : undefined;
  return start && `${pid}-${start}`;
}

export function pidOf(owner: ProcessId): number {
  return Number.parseInt(owner, 10);
}

export function isAlive(owner: ProcessId): boolean {
  if (owner === thisProcess()) return true;
  const now = processIdOf(pidOf(owner));
  // A process that is there, but whose start is not known, may be the same one.
  return now !== undefined && (now === owner || [now, owner].some((id) => id.endsWith(`-${UNKNOWN_START}`)));
}

/** Signals the process group that `pid` leads, if any of it is left. */
export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  unless(['ESRCH', 'EPERM'], () => process.kill(-pid, signal));
}

export function startFromProc(pid: number): string | undefined {
  const stat = unless(['ENOENT', 'ESRCH'], () => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields?.[0] === 'Z' ? undefined : fields?.[19];
}

/** The worker asks after its client four times a second, and no pid is used again within a few. */
function recentStart(pid: number): string | undefined {
  if (failsWith('ESRCH', () => process.kill(pid, 0))) return undefined;
  if (lastAsked?.pid !== pid || Date.now() - lastAsked.at > 5000)
    lastAsked = { pid, at: Date.now(), start: startFromPs(pid) };
  return lastAsked.start;
}

export function startFromPs(pid: number, ps = '/bin/ps'): string | undefined {
  const { stdout, error } = process
    .getBuiltinModule('node:child_process')
    .spawnSync(ps, ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {
      encoding: 'utf8',
      env: { LC_ALL: 'C', TZ: 'UTC' },
      timeout: 2000,
    });
  if (error) return UNKNOWN_START;
  const [state, ...started] = stdout.trim().split(/\s+/);
  return !state || state.startsWith('Z') ? undefined : String(Date.parse(`${started.join(' ')} UTC`) / 1000);
}

/** Ends what is left of these process groups. */
export async function endGroups(pids: number[]): Promise<void> {
  const left = () => pids.filter((pid) => !failsWith('ESRCH', () => process.kill(-pid, 0)));
  for (const pid of left()) signalGroup(pid, 'SIGTERM');
  if (!(await waitUntil(() => left().length === 0, 300))) for (const pid of left()) signalGroup(pid, 'SIGKILL');
}

/** None for a process that has gone. On macOS an argument with a space in it comes as several. */
export function argumentsOf(pid: number): string[] {
  if (process.platform === 'linux')
    return (
      unless(['ENOENT', 'ESRCH'], () => readFileSync(`/proc/${pid}/cmdline`, 'utf8'))
        ?.split('\0')
        .slice(1) ?? []
    );
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout } = spawnSync('/bin/ps', ['-ww', '-o', 'args=', '-p', String(pid)], {
    encoding: 'utf8',
    timeout: 2000,
  });
  return (stdout ?? '').trim().split(' ').slice(1);
}
