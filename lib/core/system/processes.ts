import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import psList from 'ps-list';
import { SECOND } from '../text/units.ts';
import { Problem, unless } from './errors.ts';
import { findOnPath } from './paths.ts';
import { startFromProc } from './process-id.ts';
import { run } from './run.ts';
import type { System } from './system.ts';

export interface RunningProcess {
  pid: number;
  /** On macOS an argument with a space in it comes as several. */
  args: string[];
  /** Undefined when it is another user's. */
  cwd?: string;
}

/** What can be learnt about other processes. Each question throws when it cannot be answered. */
export interface ProcessTable {
  named(name: string): Promise<RunningProcess[]>;
  hasOpen(file: string): Promise<boolean>;
  /** By pid. */
  startTimes(): Promise<Map<number, number | undefined>>;
}

/** The unit of times in /proc, on every kernel. */
const TICK_MS = 10;
const GONE_OR_PRIVATE = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM'];

export function processTable(system: System): ProcessTable {
  return process.platform === 'linux' ? procTable : lsofTable(system);
}

const procTable: ProcessTable = {
  async named(name) {
    return pids().flatMap((pid) => {
      const read = (file: string) => unless(GONE_OR_PRIVATE, () => readFileSync(`/proc/${pid}/${file}`, 'utf8'));
      const args = read('comm') === `${name}\n` ? read('cmdline')?.split('\0').slice(0, -1) : undefined;
      return args?.length ? { pid, args, cwd: linkOf(`/proc/${pid}/cwd`) } : [];
    });
  },
  async startTimes() {
    const booted = Date.now() - Number.parseFloat(readFileSync('/proc/uptime', 'latin1')) * SECOND;
    return new Map(pids().map((pid) => [pid, booted + Number(startFromProc(pid) ?? Infinity) * TICK_MS]));
  },
  async hasOpen(file) {
    return pids().some((pid) =>
      unless(GONE_OR_PRIVATE, () => readdirSync(`/proc/${pid}/fd`))?.some(
        (fd) => linkOf(`/proc/${pid}/fd/${fd}`) === file,
      ),
    );
  },
};

/** For macOS, which has no /proc. */
export function lsofTable(system: System): ProcessTable {
  const lsof = async (...args: string[]) => {
    const program = findOnPath('lsof', system.env) ?? '/usr/sbin/lsof';
    const { stdout, exitCode } = await run(system, program, ['-w', ...args], {
      cwd: '/',
      timeoutMs: 10_000,
      env: { LC_ALL: 'C' },
    });
    // It exits 1 when it finds nothing.
    if (exitCode !== 0 && exitCode !== 1) throw new Problem('lsof gave no answer.');
    return stdout.toString('latin1');
  };
  return {
    async named(name) {
      const found = (await psList()).filter((entry) => entry.name === name);
      if (found.length === 0) return [];
      const listing = await lsof('-a', '-d', 'cwd', '-p', found.map(({ pid }) => pid).join(), '-Fn');
      const folders = new Map(
        [...listing.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm)].map(([, pid, path = '']) => [
          Number(pid),
          unescapeLsof(path),
        ]),
      );
      return found.map(({ pid, cmd = name }) => ({ pid, args: cmd.split(' '), cwd: folders.get(pid) }));
    },
    startTimes: async () => new Map((await psList()).map(({ pid, startTime }) => [pid, startTime?.getTime()])),
    hasOpen: async (file) => (await lsof('-t', '--', file)) !== '',
  };
}

function unescapeLsof(path: string): string {
  const bytes = path.replace(/\\(?:x(..)|\\)/g, (_, hex) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : '\\',
  );
  return Buffer.from(bytes, 'latin1').toString();
}

function pids(): number[] {
  return readdirSync('/proc').map(Number).filter(Boolean);
}

function linkOf(path: string): string | undefined {
  return unless(GONE_OR_PRIVATE, () => readlinkSync(path));
}
