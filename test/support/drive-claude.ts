// Drives the real Claude Code client against a scripted, local mock of the Messages API.
// No dependencies, no real key, no network.
//
// A turn is one model reply:
//   { tool: 'Bash', input: { command: 'ls' } }     one tool call (may also carry `text`)
//   { tools: [{ tool, input }, ...] }              several calls in one reply
//   { text: 'done' }                               final answer
//   { status: 400, message: 'boom' }               API error
//   (requestBody) => turn                          computed when asked for; may be async
// Any turn may add `delayMs`, or `inputTokens` to fill the context.
// Once the list is used up, every reply is { text: 'done' }.
// `turns` may instead be one function (requestBody, index) => turn, e.g. to route subagents.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const USAGE = { input_tokens: 100, cache_creation_input_tokens: 20, cache_read_input_tokens: 30, output_tokens: 7 };
const newId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 24)}`;

function reply(res, body, turn) {
  const json = (status, value) =>
    res.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
  if (turn.status)
    return json(turn.status, {
      type: 'error',
      error: { type: 'api_error', message: turn.message ?? 'scripted error' },
    });
  const calls = turn.tools ?? (turn.tool ? [turn] : []);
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

/** Requests that offer no tools (titles and the like) go to `sideRequests` and use up no turn. */
export async function startMock(turns = []) {
  const mock = { requests: [], sideRequests: [], times: [], errors: [] };
  const server = createServer(async (req, res) => {
    try {
      const chunks = [];
      for await (const chunk of req) chunks.push(chunk);
      if (req.method !== 'POST' || req.url.split('?')[0] !== '/v1/messages') return void res.writeHead(404).end();
      const body = JSON.parse(Buffer.concat(chunks).toString());
      if (!body.tools?.length) return (mock.sideRequests.push(body), void reply(res, body, { text: 'ok' }));
      const index = mock.requests.push(body) - 1;
      mock.times.push(performance.now());
      const next = typeof turns === 'function' ? turns : turns[index];
      const turn = (typeof next === 'function' ? await next(body, index) : next) ?? { text: 'done' };
      if (turn.delayMs) await sleep(turn.delayMs, null, { ref: false });
      reply(res, body, turn);
    } catch (error) {
      if (req.complete) mock.errors.push(error); // a scripted turn threw; runClaude rethrows it
      if (!res.headersSent) res.writeHead(400);
      res.end();
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    ...mock,
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => (server.closeAllConnections(), server.close()),
  };
}

/** The client's whole environment: only PATH is inherited. */
export function clientEnv(home, url, extra = {}) {
  if (!home) throw new Error('a throwaway `home` directory is required');
  mkdirSync(join(home, 'tmp'), { recursive: true });
  return {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: join(home, 'tmp'),
    SHELL: '/bin/bash',
    ANTHROPIC_API_KEY: 'dummy-key-for-local-mock',
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_MAX_RETRIES: '0',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    ...extra,
  };
}

/** Runs `claude -p <prompt> ...args` to completion. `onSpawn(child)` lets a test send signals. */
export async function runClaude({
  claudeBin,
  home,
  cwd,
  prompt = 'go',
  turns = [],
  env = {},
  args = [],
  timeoutMs = 60_000,
  onSpawn,
}) {
  const mock = await startMock(turns);
  const result = { stdout: '', stderr: '', timedOut: false };
  let timer;
  try {
    const started = performance.now();
    const child = spawn(claudeBin, ['-p', prompt, ...args], {
      cwd,
      env: clientEnv(home, mock.url, env),
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (result[name] += text));
    timer = setTimeout(() => ((result.timedOut = true), child.kill('SIGKILL')), timeoutMs);
    const closed = new Promise((resolve) => child.on('close', resolve));
    onSpawn?.(child);
    const [exitCode, signal] = await new Promise((resolve, reject) =>
      child.on('error', reject).on('exit', (...status) => resolve(status)),
    );
    const ms = Math.round(performance.now() - started);
    await Promise.race([closed, sleep(1000, null, { ref: false })]); // a stray grandchild may hold the pipes
    child.stdout.destroy();
    child.stderr.destroy();
    if (mock.errors.length) throw mock.errors[0];
    return {
      requests: mock.requests,
      sideRequests: mock.sideRequests,
      times: mock.times,
      ...result,
      exitCode,
      signal,
      ms,
    };
  } finally {
    clearTimeout(timer);
    mock.close();
  }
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
