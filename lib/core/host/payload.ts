import { isAbsolute, resolve } from 'node:path';
import { Problem } from '../system/errors.ts';
import { MEGABYTE } from '../text/units.ts';
import type { Common, Events } from './events.ts';

export const PAYLOAD_LIMIT = 16 * MEGABYTE;

export type Fields = Record<string, unknown>;

export function fieldsOf(payload: Buffer): Fields {
  if (payload.length > PAYLOAD_LIMIT) throw new Problem('The payload is over the limit of 16 MB.');
  return asFields(parseJson(payload));
}

export function readCommon(fields: Fields): Common {
  const cwd = needed(fields, 'cwd');
  if (!isAbsolute(cwd)) throw new Problem('The payload has no absolute cwd.');
  return {
    // The id names files and goes into commit messages.
    session:
      needed(fields, 'session_id')
        .replace(/[^\w-]/g, '_')
        .slice(0, 100) || '_',
    cwd: resolve(cwd),
    transcript: optional(fields, 'transcript_path'),
    agent: optional(fields, 'agent_id'),
  };
}

/** What the clients send alike. */
export const READ = {
  start: (fields: Fields, common: Common) => ({ ...common, source: optional(fields, 'source') ?? 'startup' }),
  nothingMore: (_: Fields, common: Common) => common,
  stop: (fields: Fields, common: Common): Events['Stop'] => ({
    ...common,
    lastMessage: optional(fields, 'last_assistant_message') ?? '',
    afterBlock: fields.stop_hook_active === true,
    planning: fields.permission_mode === 'plan',
    subagentsWorking: false,
    runningTasks: [],
  }),
};

function parseJson(payload: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(payload));
  } catch {
    // The parser's message quotes the payload, which may hold a prompt or a secret.
    throw new Problem(payload.length === 0 ? 'The payload is empty.' : 'The payload is not valid JSON.');
  }
}

export function asFields(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

export function optional(fields: Fields, key: string): string | undefined {
  const value = fields[key];
  return typeof value === 'string' ? value : undefined;
}

export function needed(fields: Fields, key: string): string {
  const value = optional(fields, key);
  if (value === undefined) throw new Problem(`The payload has no ${key}.`);
  return value;
}
