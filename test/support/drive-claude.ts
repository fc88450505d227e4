// Drives the real Claude Code client against a scripted mock of the Messages API.
// A turn may add `inputTokens` to fill the context.
import { baseEnv, callsOf, DUMMY_KEY, newId, runAgainst, serve } from './scripted-api.ts';

const USAGE = { input_tokens: 100, cache_creation_input_tokens: 20, cache_read_input_tokens: 30, output_tokens: 7 };

function reply(res, body, turn) {
  const json = (status, value) =>
    res.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
  if (turn.status)
    return json(turn.status, {
      type: 'error',
      error: { type: 'api_error', message: turn.message ?? 'scripted error' },
    });
  const calls = callsOf(turn);
  const content = [
    ...(turn.text ? [{ type: 'text', text: turn.text }] : []),
    ...calls.map(({ tool, input }) => ({ type: 'tool_use', id: newId('toolu'), name: tool, input })),
  ];
  const stop_reason = calls.length ? 'tool_use' : 'end_turn';
  const message = {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model: body.model,
    content,
    stop_reason,
    stop_sequence: null,
    usage: { ...USAGE, input_tokens: turn.inputTokens ?? USAGE.input_tokens },
  };
  if (!body.stream) return json(200, message);
  res.writeHead(200, { 'content-type': 'text/event-stream', 'request-id': newId('req') });
  const send = (type, data) => res.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  send('message_start', {
    message: { ...message, content: [], stop_reason: null, usage: { ...message.usage, output_tokens: 1 } },
  });
  content.forEach((block, index) => {
    const isText = block.type === 'text';
    send('content_block_start', { index, content_block: isText ? { ...block, text: '' } : { ...block, input: {} } });
    send('content_block_delta', {
      index,
      delta: isText
        ? { type: 'text_delta', text: block.text }
        : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
    });
    send('content_block_stop', { index });
  });
  send('message_delta', { delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: USAGE.output_tokens } });
  send('message_stop', {});
  res.end();
}

/** Requests that offer no tools, for titles and the like, use up no turn. */
export const startMock = (turns) =>
  serve({ path: '/v1/messages', isTurn: (body) => body.tools?.length > 0, reply }, turns);

export function clientEnv(home, url, extra = {}) {
  return {
    ...baseEnv(home),
    ANTHROPIC_API_KEY: DUMMY_KEY,
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_MAX_RETRIES: '0',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    ...extra,
  };
}

/** Runs `claude -p <prompt> ...args` to completion. */
export async function runClaude({ claudeBin, home, prompt = 'go', turns = [], env = {}, args = [], ...options }) {
  const mock = await startMock(turns);
  return runAgainst(mock, claudeBin, ['-p', prompt, ...args], { env: clientEnv(home, mock.url, env), ...options });
}

const textOf = (content) =>
  typeof content === 'string'
    ? content
    : (content ?? []).map((block) => block.text ?? textOf(block.content)).join('\n');

/** Everything the client told the model in one request, apart from the system prompt. */
export const modelSaw = (request) =>
  request.messages
    .filter((m) => m.role !== 'assistant')
    .map((m) => textOf(m.content))
    .join('\n');

/** The tool results in one request, oldest first. */
export const toolResults = (request) =>
  request.messages
    .flatMap((m) => m.content)
    .filter((block) => block.type === 'tool_result')
    .map((block) => ({ isError: !!block.is_error, text: textOf(block.content) }));
