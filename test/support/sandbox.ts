import { onTestFinished } from 'vitest';
import { Sandbox } from './home.ts';

export { BARE_PATH, hasTool, ROOT, TOOLS } from './home.ts';

/** For `describe.each`: hooks answer alike from a one-shot process and from the worker. */
export const BOTH_WAYS = [
  { way: 'one-shot', warm: false },
  { way: 'worker', warm: true },
];

export function sandbox({ install = true, warm = false, homeName = 'home', onCleanup = onTestFinished } = {}) {
  const box = new Sandbox(homeName, warm);
  onCleanup(() => box.remove());
  return install ? box.install() : box;
}
