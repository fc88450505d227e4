// Drives the real Codex against a scripted mock of the Responses API.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './home.ts';
import { setUp } from './repo.ts';
import { baseEnv, callsOf, DUMMY_KEY, newId, runAgainst, serve } from './scripted-api.ts';

/** Off the other tests' PATH, where `belay install` would find it. */
export const CODEX_BIN = join(ROOT, '.tools', 'codex-bin');
export const hasCodex = existsSync(join(CODEX_BIN, 'codex'));

const USAGE = { input_tokens: 100, input_tokens_details: { cached_tokens: 30 }, output_tokens: 7, total_tokens: 107 };
const OFFLINE = [
  'check_for_update_on_startup=false',
  'analytics.enabled=false',
  'feedback.enabled=false',
  'otel.metrics_exporter="none"',
  'features.plugins=false',
  'features.apps=false',
];

/** Calls a tool as the default models do, from JavaScript. */
const call = (tool, input) => ({ tool: 'exec', input: `text(await tools.${tool}(${JSON.stringify(input)}));` });
export const patchText = (...parts) => `*** Begin Patch\n${parts.join('\n')}\n*** End Patch\n`;
export const patch = (...parts) => call('apply_patch', patchText(...parts));
export const shell = (cmd, more) => call('exec_command', { cmd, ...more });

/** An opted-in project in a home where Codex is found and registered with. */
export function setUpCodex(options) {
  const made = setUp(options);
  made.box.env.PATH = `${CODEX_BIN}:${made.box.env.PATH}`;
  made.box.personal('notify.desktop = false\n').install();
  return made;
}

/** Runs `codex exec`. With `approved: false`, only hooks that have been approved run. */
export async function codex(project, turns, { prompt = 'go', args = [], approved = true, ...options } = {}) {
  const mock = await serve({ path: '/v1/responses', isTurn: () => true, reply }, turns);
  const provider = `{name="mock",base_url="${mock.url}/v1",env_key="MOCK_KEY",wire_api="responses",request_max_retries=0,stream_max_retries=0}`;
  const settings = ['model_provider="mock"', `model_providers.mock=${provider}`, ...OFFLINE].flatMap((one) => [
    '-c',
    one,
  ]);
  const all = [
    'exec',
    ...settings,
    ...(approved ? ['--dangerously-bypass-hook-trust'] : []),
    '--sandbox',
    'workspace-write',
    ...args,
    prompt,
  ];
  const env = { ...baseEnv(project.box.dir), PATH: project.env.PATH, MOCK_KEY: DUMMY_KEY };
  const result = await runAgainst(mock, realpathSync(join(CODEX_BIN, 'codex')), all, {
    cwd: project.dir,
    env,
    ...options,
  });
  return { ...result, saw: modelSaw(result.requests.at(-1)) };
}

/** Everything that the client told the model in one request. */
export function modelSaw({ input }) {
  const textOf = (content = []) => (typeof content === 'string' ? content : content.map(({ text }) => text).join('\n'));
  return input
    .filter(({ role }) => role !== 'assistant')
    .map((item) => textOf(item.content ?? item.output))
    .join('\n');
}

function reply(res, _, turn) {
  if (turn.status)
    return res
      .writeHead(turn.status, { 'content-type': 'application/json' })
      .end('{"error":{"message":"scripted error"}}');
  const said = {
    type: 'message',
    id: newId('msg'),
    role: 'assistant',
    content: [{ type: 'output_text', text: turn.text }],
  };
  const calls = callsOf(turn).map(({ tool, namespace, input }) => ({
    name: tool,
    namespace,
    call_id: newId('call'),
    ...(typeof input === 'string'
      ? { type: 'custom_tool_call', input }
      : { type: 'function_call', arguments: JSON.stringify(input) }),
  }));
  const id = newId('resp');
  const events = [
    { type: 'response.created', response: { id } },
    ...[...(turn.text ? [said] : []), ...calls].map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { id, usage: USAGE } },
  ];
  res.writeHead(200, { 'content-type': 'text/event-stream' });
  return res.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}
