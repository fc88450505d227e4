// A model's API on loopback that follows a script, and a real client run against it. No real key, no network.
//
// A turn is one model reply:
//   { tool: 'Bash', input: { command: 'ls' } }     one tool call (may also carry `text`)
//   { tools: [{ tool, input }, ...] }              several calls in one reply
//   { text: 'done' }                               final answer
//   { status: 400, message: 'boom' }               API error
//   (requestBody) => turn                          computed when asked for; may be async
// Any turn may add `delayMs`.
// Once the list is used up, every reply is { text: 'done' }.
// `turns` may instead be one function (requestBody, index) => turn, e.g. to route subagents.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const DUMMY_KEY = 'dummy-key-for-local-mock';
export const newId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 24)}`;
export const callsOf = (turn) => turn.tools ?? (turn.tool ? [turn] : []);

/** Requests that are not `isTurn` go to `sideRequests` and use up no turn. */
export async function serve({ path, isTurn, reply }, turns = []) {
  const mock = { requests: [], sideRequests: [], times: [], errors: [] };
  const server = createServer(async (req, res) => {
    try {
      const chunks = [];
      for await (const chunk of req) chunks.push(chunk);
      if (req.method !== 'POST' || req.url.split('?')[0] !== path) return void res.writeHead(404).end();
      const body = JSON.parse(Buffer.concat(chunks).toString());
      if (!isTurn(body)) return (mock.sideRequests.push(body), void reply(res, body, { text: 'ok' }));
      const index = mock.requests.push(body) - 1;
      mock.times.push(performance.now());
      const next = typeof turns === 'function' ? turns : turns[index];
      const turn = (typeof next === 'function' ? await next(body, index) : next) ?? { text: 'done' };
      if (turn.delayMs) await sleep(turn.delayMs, null, { ref: false });
      reply(res, body, turn);
    } catch (error) {
      if (req.complete) mock.errors.push(error); // a scripted turn threw; runAgainst rethrows it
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

/** Only PATH is inherited. */
export function baseEnv(home) {
  if (!home) throw new Error('a throwaway `home` directory is required');
  mkdirSync(join(home, 'tmp'), { recursive: true });
  return { PATH: process.env.PATH, HOME: home, TMPDIR: join(home, 'tmp'), SHELL: '/bin/bash' };
}

/** Runs a client to completion, and closes the mock. `onSpawn(child)` lets a test send signals. */
export async function runAgainst(mock, program, args, { cwd, env, timeoutMs = 60_000, onSpawn }) {
  const result = { stdout: '', stderr: '', timedOut: false };
  let timer;
  try {
    const started = performance.now();
    const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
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
