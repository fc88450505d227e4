import type { Entry } from '../../core/journal/entry.ts';
import { dateOf, startOfDay } from '../../core/text/units.ts';

export interface Fault {
  step: string;
  detail: string;
  times: number;
  last: number;
}

export interface ToolUse {
  name: string;
  calls: number;
  failures: number;
  ms: number;
}

export interface HookTime {
  event: string;
  calls: number;
  medianMs: number;
  slowestMs: number;
}

export interface Day {
  date: string;
  start: number;
  toolCalls: number;
  commits: number;
}

/** Adds up what does not belong to one session's story: tools, days, and the hooks' own times and faults. */
export class Activity {
  readonly #faults = new Map<string, Fault>();
  readonly #tools = new Map<string, ToolUse>();
  readonly #hookTimes = new Map<string, number[]>();
  readonly #days = new Map<number, Day>();

  add({ at, event, ms, notes }: Entry): void {
    if (ms > 0) slot(this.#hookTimes, event, () => []).push(ms);
    for (const note of notes) {
      if (note.kind === 'committed') this.#day(at).commits++;
      if (note.kind === 'tool') {
        const tool = slot(this.#tools, note.name, () => ({ name: note.name, calls: 0, failures: 0, ms: 0 }));
        tool.calls++;
        tool.failures += Number(note.failed);
        tool.ms += note.ms ?? 0;
        this.#day(at).toolCalls++;
      }
      if (note.kind === 'fault') {
        const { step, detail } = note;
        const fault = slot(this.#faults, `${step}\0${detail}`, () => ({ step, detail, times: 0, last: at }));
        fault.times++;
        fault.last = at;
      }
    }
  }

  faults(): Fault[] {
    return [...this.#faults.values()].sort((a, b) => b.last - a.last);
  }

  tools(): ToolUse[] {
    return [...this.#tools.values()].sort((a, b) => b.calls - a.calls);
  }

  hooks(): HookTime[] {
    const all = [...this.#hookTimes].map(([event, times]) => {
      const sorted = Float64Array.from(times).sort();
      return { event, calls: times.length, medianMs: sorted[times.length >> 1] ?? 0, slowestMs: sorted.at(-1) ?? 0 };
    });
    return all.sort((a, b) => b.calls - a.calls);
  }

  /** From the first day with any work up to `until`. Idle days count: they are how a dead cron job looks. */
  days(until: number): Day[] {
    const days: Day[] = [];
    for (let start = Math.min(...this.#days.keys()); start <= until; start = startOfDay(start, -1)) {
      days.push(this.#day(start));
    }
    return days;
  }

  #day(at: number): Day {
    const start = startOfDay(at);
    return slot(this.#days, start, () => ({ date: dateOf(start), start, toolCalls: 0, commits: 0 }));
  }
}

export function slot<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  const known = map.get(key);
  if (known !== undefined) return known;
  const value = create();
  map.set(key, value);
  return value;
}
