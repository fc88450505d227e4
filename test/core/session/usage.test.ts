import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Session } from '../../../lib/core/session/session.ts';
import { claudeCode } from '../../../lib/core/host/claude-code/client.ts';
import { recordUsage } from '../../../lib/core/session/usage.ts';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';
import { appendLines, costLine, replyLine } from '../../support/transcript.ts';

function transcript(...lines) {
  const box = sandbox({ install: false });
  const path = box.path('one.jsonl');
  appendLines(path, ...lines);
  const usage = async (file = path) =>
    (await recordUsage({ session: new Session(box.places, 'one'), client: claudeCode }, file)).notes?.[0];
  return { box, path, usage };
}

test('each message counts once, at its last usage, and subagents count too', async () => {
  const { box, usage } = transcript(replyLine('a', 1), replyLine('b'), replyLine('a', 9), costLine(0.25));
  appendLines(box.path('one/subagents/agent-1.jsonl'), replyLine('c'));
  expect(await usage()).toEqual({
    kind: 'usage',
    tokens: { input: 300, output: 23, cacheRead: 90, cacheWrite: 60 },
    costUsd: 0.25,
  });
});

test('only what is new is read', async () => {
  const { path, usage } = transcript(replyLine('a'));
  await usage();
  expect(await usage()).toBeUndefined();
  writeFileSync(path, readFileSync(path, 'utf8').replace('"a"', '"z"') + replyLine('b'));
  expect((await usage()).tokens.input).toBe(200);
});

test('a half-written line is read once it is whole, however long it is', async () => {
  const long = replyLine('b', 7, 'é'.repeat(1_500_000));
  const { path, usage } = transcript(replyLine('a'), long.slice(0, -20));
  expect((await usage()).tokens.input).toBe(100);
  appendLines(path, long.slice(-20));
  expect((await usage()).tokens.input).toBe(200);
});

test('a transcript that moves or shrinks is not counted twice', async () => {
  const { box, path, usage } = transcript(replyLine('a'), replyLine('b'));
  await usage();
  writeFileSync(path, replyLine('c'));
  expect((await usage()).tokens.input).toBe(300);
  appendLines(box.path('moved.jsonl'), replyLine('a'), replyLine('d'));
  expect((await usage(box.path('moved.jsonl'))).tokens.input).toBe(400);
});

test("torn lines and a tool's own talk of usage are passed over", async () => {
  const toolResult = JSON.stringify({ type: 'user', message: { id: 'x', usage: { input_tokens: 5 } } });
  const { usage } = transcript('{"usage":{"inp\n', `${toolResult}\n`, '"usage"\n', replyLine('a'));
  expect((await usage()).tokens.input).toBe(100);
});

test.each([
  ['the client gives none', [replyLine('a')]],
  ['the client could not price a model', [replyLine('a'), costLine(0.1, true)]],
  ['the session went on after the last one', [replyLine('a'), costLine(0.1), replyLine('b')]],
])('the cost is unknown when %s', async (_, lines) => {
  expect((await transcript(...lines).usage()).costUsd).toBeUndefined();
});

test('a transcript that does not exist yet is no fault', async () => {
  const { box, usage } = transcript();
  expect(await usage(box.path('absent.jsonl'))).toBeUndefined();
});

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('tool calls, tokens and cost reach the report', async () => {
    const box = sandbox({ warm });
    const session = box.project().session();
    await session.send('PostToolUse', { duration_ms: 40 });
    await session.send('PostToolUseFailure', { duration_ms: 2 });
    appendLines(session.transcript, replyLine('a'), costLine(1.5));
    await session.end();
    expect(box.json('report')).toMatchObject({
      sessions: [{ toolCalls: 2, toolFailures: 1, tokens: { input: 100 }, costUsd: 1.5 }],
      tools: [{ name: 'Bash', calls: 2, failures: 1, ms: 42 }],
    });
  });
});
