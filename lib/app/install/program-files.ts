import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Problem } from '../../core/system/errors.ts';
import { isFile, listFolder, lstatOf } from '../../core/system/files.ts';
import { programFile } from '../../core/system/program.ts';
import type { Places } from '../../core/system/system.ts';
import { writeWhole } from '../../core/system/write-whole.ts';
import type { InstallStep } from './step.ts';

/** What each installed copy makes for itself. */
const LOCAL = /^(cache(\/|$)|node-path$|\.gitignore$)/;
const ENTRY = 'launch.sh';
/** Written last and in this order, since they load the others. */
const LAST = ['start.cjs', ENTRY];

/** Each file is swapped atomically and the entry comes last, so a running session always finds a whole program. */
export function installProgram({ program }: Places): InstallStep[] {
  refuseForeignFiles(program);
  const wanted = new Map<string, Buffer>([
    ['.gitignore', Buffer.from('*\n')],
    ['node-path', Buffer.from(`${process.execPath}\n`)],
    ...filesIn(programFile())
      .sort((a, b) => LAST.indexOf(a) - LAST.indexOf(b))
      .map((name) => [name, readFileSync(programFile(name))] as const),
  ]);
  const changed = [...wanted].filter(
    ([name, bytes]) => !isFile(join(program, name)) || !bytes.equals(readFileSync(join(program, name))),
  );
  if (changed.length === 0) return [];
  const make = () => {
    for (const [name, bytes] of changed)
      writeWhole(join(program, name), bytes, bytes.toString('latin1', 0, 2) === '#!' ? 0o755 : 0o644);
    for (const name of ['cache', ...filesIn(program).filter((file) => !wanted.has(file))]) {
      rmSync(join(program, name), { recursive: true, force: true });
    }
  };
  return [{ what: isInstalled(program) ? 'upgrade' : 'install', path: program, make }];
}

export function removeProgram({ program }: Places): InstallStep[] {
  if (!lstatOf(program)) return [];
  refuseForeignFiles(program);
  const make = () => {
    rmSync(join(program, ENTRY), { force: true });
    rmSync(program, { recursive: true, maxRetries: 3 });
  };
  return [{ what: 'remove', path: program, make }];
}

export function isInstalled(program: string): boolean {
  return isFile(join(program, ENTRY));
}

// A clone of the source, say, must not be taken for an older install and cleared.
function refuseForeignFiles(program: string): void {
  if (listFolder(program).length === 0 || ['node-path', 'belay.cjs'].some((name) => isFile(join(program, name))))
    return;
  throw new Problem(
    `${program} holds files that belay did not install. Nothing was changed. Move them, then try again.`,
  );
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (name) => !LOCAL.test(name) && statSync(join(folder, name)).isFile(),
  );
}
