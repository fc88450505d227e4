export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const MEGABYTE = 2 ** 20;

const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
const DURATION_UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${withCommas(amount)} ${amount === 1 ? noun : plural}`;
}

// toLocaleString would load ICU, which takes longer than a hook.
export function withCommas(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** 950, 12.3k, 4.5M */
export function roughly(amount: number): string {
  const rounded = Number(amount.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(Math.max(rounded, 1)) / 3), 3);
  return `${rounded / 1000 ** power}${['', 'k', 'M', 'B'][power]}`;
}

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? 'under $0.01' : `$${amount.toFixed(2)}`;
}

/** Like `durationOf`, for times that may be well under a second. */
export function latencyOf(ms: number): string {
  if (ms >= 2 * SECOND) return durationOf(ms);
  return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
}

export function sizeOf(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 3);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['bytes', 'KB', 'MB', 'GB'][power]}`;
}

export function durationOf(ms: number): string {
  if (ms < 2 * MINUTE) return count(Math.max(0, Math.round(ms / SECOND)), 'second');
  if (ms < 2 * HOUR) return count(Math.round(ms / MINUTE), 'minute');
  return ms < 2 * DAY ? count(Math.round(ms / HOUR), 'hour') : count(Math.floor(ms / DAY), 'day');
}

/** Milliseconds for "30m", "26h", "7d" and the like. Undefined for anything else, and for no time at all. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ''] = /^(\d{1,6}(?:\.\d+)?)([a-z])$/.exec(text.trim().toLowerCase()) ?? [];
  return Number(amount) * (DURATION_UNITS[unit] ?? 0) || undefined;
}

/** The moment meant by a duration (that long ago), "today", "yesterday", or a local date with or without a time. */
export function parseMoment(text: string, now: number): number | undefined {
  const ago = parseDuration(text);
  if (ago) return now - ago;
  const daysBack = ['today', 'yesterday'].indexOf(text);
  if (daysBack >= 0) return startOfDay(now, daysBack);
  const [, date, time = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d))?$/.exec(text) ?? [];
  const moment = Date.parse(`${date}T${time}`);
  // Date.parse takes February 30 for a day in March.
  return date && !Number.isNaN(moment) && dateOf(moment) === date ? moment : undefined;
}

/** The local date, as 2027-01-02. */
export function dateOf(time: number): string {
  return localIso(time).slice(0, 10);
}

export function timeOf(time: number): string {
  return localIso(time).slice(11, 16);
}

export function dayOf(time: number): string {
  return `${WEEKDAYS[new Date(time).getDay()]} ${dateOf(time)}`;
}

export function startOfDay(time: number, daysBack = 0): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() - daysBack).getTime();
}

function localIso(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * MINUTE).toISOString();
}
