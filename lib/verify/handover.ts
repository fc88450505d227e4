import type { Events } from '../host/events.ts';
import type { Env } from '../system/system.ts';

export function isHandover(event: Events['Stop'], _env: Env): boolean {
  return !event.subagentsWorking;
}
