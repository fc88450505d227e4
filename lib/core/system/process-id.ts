import { readFileSync } from 'node:fs';
import { failsWith, unless } from './errors.ts';

/** A process as `PID-START`. Unlike a pid, it is never given to another process. */
export type ProcessId = string;

let self: ProcessId | undefined;
let lastAsked: { pid: number; at: number; start?: string } | undefined;

export function thisProcess(): ProcessId {
  return (self ??= processIdOf(process.pid) ?? `${process.pid}-0`);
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
  return owner === thisProcess() || processIdOf(pidOf(owner)) === owner;
}

/** Signals the process group that `pid` leads, if any of it is left. */
export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  unless(['ESRCH', 'EPERM'], () => process.kill(-pid, signal));
}

function startFromProc(pid: number): string | undefined {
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

export function startFromPs(pid: number): string | undefined {
  const { stdout } = process
    .getBuiltinModule('node:child_process')
    .spawnSync('/bin/ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {
      encoding: 'utf8',
      env: { LC_ALL: 'C', TZ: 'UTC' },
      timeout: 2000,
    });
  const [state, ...started] = stdout.trim().split(/\s+/);
  return !state || state.startsWith('Z') ? undefined : String(Date.parse(`${started.join(' ')} UTC`) / 1000);
}
