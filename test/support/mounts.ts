// Real full and read-only disks. Each lives in a mount namespace of its own, and goes with the script that uses it.
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { shellWord } from '../../lib/core/text/shape.ts';

export const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', tmpdir()]).status === 0;

/** Runs `script` from `folder` once `mounts` have been made. */
export function withMounts(folder, mounts, script, options) {
  return folder.run('unshare', ['-rm', 'sh', '-c', `{ ${mounts}; } || exit 99\ncd "$PWD"\n${script}`], options);
}

export function readOnly(path) {
  return `mount --bind ${shellWord(path)} ${shellWord(path)} && mount -o remount,bind,ro ${shellWord(path)}`;
}

/** Runs `script` with `path` on a small disk that has `free` bytes left, and then keeps what became of its files. */
export function onFullDisk(folder, path, free, script, { before = ':', ...options } = {}) {
  const [disk, copy] = [shellWord(path), shellWord(`${path}.copy`)];
  const mounts = `cp -a ${disk} ${copy} && mount -t tmpfs -o size=16m tmpfs ${disk} && cp -a ${copy}/. ${disk}`;
  const steps = [
    before,
    `cat /dev/zero >${disk}/filler 2>/dev/null; truncate -s -${free} ${disk}/filler`,
    `(${script}); status=$?`,
    `rm -r ${disk}/filler ${copy}; cp -a ${disk} ${copy} 2>/dev/null; exit $status`,
  ];
  const result = withMounts(folder, mounts, steps.join('\n'), options);
  folder.check(folder.run('sh', ['-c', `rm -r ${disk} && mv ${copy} ${disk}`], { cwd: '/' }));
  return result;
}
