import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseObject } from '../../text/json.ts';
import { shellWord } from '../../text/shape.ts';
import type { Transcripts } from '../client.ts';
import { asFields, optional } from '../payload.ts';
import { readLines, type Fates, type PastCommand, type Spending } from '../transcript.ts';

/** The tools through which older versions ran commands, with no other record of them. */
const SHELL_TOOLS = ['shell', 'shell_command', 'exec_command'];

export const transcripts: Transcripts = {
  folders: ['sessions', 'archived_sessions'],
  spendingIn,
  commandReader,
  fatesIn,
};

/** Most of a transcript is tool output, so only a line that holds one of the `signs` is parsed. */
function recordIn(line: Buffer, ...signs: string[]) {
  const { type, payload, timestamp } = signs.some((sign) => line.includes(sign))
    ? asFields(parseObject(line))
    : asFields({});
  return { type, payload: asFields(payload), at: Date.parse(String(timestamp)) };
}

function spendingIn(line: Buffer): Spending | undefined {
  const { type, payload, at } = recordIn(line, '"token_usage_record"');
  const message = optional(payload, 'response_id');
  if (type !== 'token_usage_record' || !message) return undefined;
  const amount = (key: string) => Number(asFields(payload.usage)[key]) || 0;
  const [cacheRead, cacheWrite] = [amount('cached_input_tokens'), amount('cache_write_input_tokens')];
  const input = Math.max(0, amount('input_tokens') - cacheRead - cacheWrite);
  return { message, tokens: { input, output: amount('output_tokens'), cacheRead, cacheWrite }, at: at || undefined };
}

function commandReader(): (line: Buffer) => PastCommand[] {
  const place: Pick<PastCommand, 'cwd' | 'branch'> = { cwd: '' };
  return (line) => {
    const { type, payload, at } = recordIn(
      line,
      '"session_meta"',
      '"turn_context"',
      '"CommandExecution"',
      '"function_call"',
    );
    if (type === 'session_meta') place.branch ??= optional(asFields(payload.git), 'branch');
    if (type === 'session_meta' || type === 'turn_context') place.cwd = optional(payload, 'cwd') ?? place.cwd;
    const isCall = payload.type === 'function_call' && SHELL_TOOLS.includes(String(payload.name));
    const call = asFields(isCall ? parseObject(String(payload.arguments)) : payload.item);
    const command =
      (isCall || call.type === 'CommandExecution') && call.source !== 'user_shell' && lineOf(call.cmd ?? call.command);
    if (!command) return [];
    const folder = optional(call, 'workdir') ?? optional(call, 'cwd') ?? '.';
    const cwd = folder.startsWith('file:///')
      ? fileURLToPath(folder)
      : place.cwd.startsWith('/')
        ? resolve(place.cwd, folder)
        : '';
    return [{ id: optional(payload, 'call_id') ?? optional(call, 'id'), command, ...place, cwd, at }];
  };
}

function lineOf(command: unknown): string | undefined {
  if (!Array.isArray(command)) return typeof command === 'string' ? command : undefined;
  const words = command.map(String);
  return words.length === 3 && /^\S*sh -l?c$/.test(`${words[0]} ${words[1]}`)
    ? words[2]
    : words.map(shellWord).join(' ');
}

async function fatesIn(paths: string[], calls: string[]): Promise<Fates> {
  const fates: Fates['fates'] = new Map();
  const running = new Set<string>();
  const take = (line: Buffer) => {
    const { payload, at } = recordIn(line, '"command_sessions"', ...calls);
    for (const [id, shell] of Object.entries(asFields(asFields(asFields(payload.state).command_sessions).sessions))) {
      if (asFields(shell).status === 'Running') running.add(id);
      else if (shell === null || 'status' in asFields(shell)) running.delete(id);
    }
    const {
      id,
      type,
      status,
      exit_code: exitCode,
      process_id: shell,
    } = asFields(payload.type === 'item_completed' && payload.item);
    if (typeof id !== 'string' || !calls.includes(id)) return;
    running.delete(String(shell));
    const isRefused = status === 'declined' || (type === 'CommandExecution' && exitCode === undefined);
    fates.set(
      id,
      isRefused ? 'refused' : { ended: Number(payload.completed_at_ms) || at, failed: status !== 'completed' },
    );
  };
  for (const path of paths) await readLines(path, 0, take);
  return { fates, anyRunning: running.size > 0 };
}
