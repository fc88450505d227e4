import type { System } from '../system/system.ts';
import { sizeOf } from '../text/units.ts';

const REDRAW_MS = 100;

export type ShowProgress = (line: string) => void;

/** Returns a function that takes the bytes just done. */
export function progressMeter({ now }: System, verb: string, total: number, show?: ShowProgress) {
  let [done, shownAt] = [0, now()];
  return (bytes: number): void => {
    done += bytes;
    if (now() - shownAt < REDRAW_MS) return;
    shownAt = now();
    show?.(`${verb} ${sizeOf(done)} of ${sizeOf(total)}`);
  };
}
