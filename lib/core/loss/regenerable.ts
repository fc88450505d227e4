// What tools make again by themselves, so that nothing is lost with it.
import { closeSync, openSync, readSync } from 'node:fs';
import { matchesWildcard } from '../shell/paths.ts';

const CACHE =
  /^(__pycache__|\.(pytest|mypy|ruff)_cache|\.(parcel|sass)-cache|\.(eslint|stylelint)cache|\.ipynb_checkpoints|\.hypothesis|\.nyc_output|\.turbo|\.vite|\.DS_Store|\.coverage|.*\.(py[co]|py\[c?od?\]|py\[cod\]|tsbuildinfo))$/;
const BY_PRODUCT =
  /(^|\/)(logs?|\.?caches?|\.git)\/|(^|\/)(nohup|coverage)\.out$|\.(log(\.\d+)?|pid|lock|sock|o|a|so|dylib|class|aux|toc|sw[op])$/;
/** How ELF and Mach-O files begin. */
const PROGRAM_MAGIC = ['7f454c46', 'cffaedfe', 'cafebabe'];

/** Whether a path is, or lies in, a cache that may go wherever it is. */
export function isCache(path: string): boolean {
  return path.split('/').some((name) => CACHE.test(name));
}

export function isNamedAsOutput(path: string, disposable: readonly string[]): boolean {
  return path.split('/').some((name) => disposable.some((pattern) => matchesWildcard(name, pattern)));
}

/** For a file that git does not hold, by its path from the project or the home folder. */
export function isRegenerable(path: string, disposable: readonly string[]): boolean {
  return isCache(path) || BY_PRODUCT.test(path) || isNamedAsOutput(path, disposable);
}

/** A compiler's output often lies in no folder of its own. */
export function isCompiled(path: string): boolean {
  const [file, start] = [openSync(path, 'r'), Buffer.alloc(4)];
  try {
    readSync(file, start);
    return PROGRAM_MAGIC.includes(start.toString('hex'));
  } finally {
    closeSync(file);
  }
}
