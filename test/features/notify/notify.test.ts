import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { postWebhook } from '../../../lib/features/notify/webhook.ts';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';
import { noise } from '../../support/secrets.ts';

const PERMISSION = { notification_type: 'permission_prompt' };
const eventually = (check) => vi.waitFor(check, 20_000);

/** Without a `status` it never answers. */
async function endpoint(status) {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ headers: request.headers, body: JSON.parse(await text(request)), response });
    if (status) response.writeHead(status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { received, close, url: `http://127.0.0.1:${server.address().port}/${noise(20)}` };
}

/** A session whose only desktop program is `program`, which records its arguments. */
function onDesktop(box, program, { name, exit = 0 } = {}) {
  box.write({ [`bin/${program}`]: `#!/bin/sh\nprintf '%s\\n' "$@" >"$HOME/shown"\nexit ${exit}\n` });
  return box.project(name).session({ env: { PATH: `${box.path('bin')}:${box.env.PATH}`, DISPLAY: ':99' } });
}

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('the webhook hears of a start and a wait, and a repeat is merged', async () => {
    const { url, received } = await endpoint(200);
    const box = sandbox({ warm }).personal(`[notify]\ndesktop = false\nwebhook = "${url}"`);
    const session = box.project('<!here>').session();
    await session.start();
    await session.send('Notification', PERMISSION);
    expect((await session.send('Notification', PERMISSION)).stdout).toBe('');
    await session.send('Notification');
    await eventually(() => expect(received.at(-1).body.message).toContain('waiting for input'));

    expect(received.map(({ body }) => body.event).sort()).toEqual(['started', 'waiting', 'waiting']);
    expect(received.at(-1).body).toEqual({
      event: 'waiting',
      project: '<!here>',
      session: session.id,
      at: expect.stringMatching(/Z$/),
      message: `<!here> (${session.id.slice(0, 8)}) is waiting for input`,
      text: `&lt;!here&gt; (${session.id.slice(0, 8)}) is waiting for input`,
      content: `<!here> (${session.id.slice(0, 8)}) is waiting for input`,
      allowed_mentions: { parse: [] },
    });
  });

  test('the hook answers before the endpoint does, and a failure is journaled without the address', async () => {
    const { url, received } = await endpoint();
    const box = sandbox({ warm });
    const session = box.project().session({ env: { BELAY_WEBHOOK: url } });
    expect((await session.start()).status).toBe(0);
    await eventually(() => expect(received).toHaveLength(1));
    received[0].response.writeHead(500).end();
    await eventually(() => expect(box.notes('fault')).toHaveLength(1));
    expect(box.notes('fault')[0]).toMatchObject({ step: 'webhook', detail: 'The webhook answered with status 500.' });
  });

  test('a desktop program that fails hands over to the terminal', async () => {
    const box = sandbox({ warm });
    const session = onDesktop(box, 'osascript', { name: 'a\x07b', exit: 1 });
    expect((await session.send('Notification', PERMISSION)).terminal).toBeUndefined();
    await eventually(() => expect(box.notes('skipped')[0].detail).toContain('osascript failed'));
    expect((await session.send('Notification')).terminal).toBe(
      `\x1B]9;belay: a?b (${session.id.slice(0, 8)}) is waiting for input\x07`,
    );
  });
});

test("a project's name reaches osascript as an argument, not as script", async () => {
  const box = sandbox();
  await onDesktop(box, 'osascript', { name: '-"$(date)"' }).send('Notification');
  await eventually(() => expect(box.read('shown')).toMatch(/\nend run\n--\n-"\$\(date\)" \(\w+\) is waiting/));
});

test.skipIf(process.platform === 'darwin')("a project's name reaches notify-send with its markup escaped", async () => {
  const box = sandbox();
  await onDesktop(box, 'notify-send', { name: '<b>&' }).send('Notification');
  await eventually(() => expect(box.read('shown')).toMatch(/--\nbelay\n&lt;b&gt;&amp; \(\w+\) is waiting/));
});

test('over SSH the alert goes to the terminal, where the person is', async () => {
  const session = onDesktop(sandbox(), 'osascript');
  expect((await session.send('Notification', {}, { SSH_CONNECTION: 'remote' })).terminal).toContain('is waiting');
});

test('a silent, closed or misspelt endpoint is an error that names no address', async () => {
  const { url, close } = await endpoint();
  const post = (address, deadline) => postWebhook(address, { message: 'started' }, deadline);
  await expect(post(url, 50)).rejects.toThrow(/^The webhook gave no answer in \d+ seconds\.$/);
  close();
  await expect(post(url)).rejects.toThrow('The webhook cannot be reached (ECONNREFUSED).');
  await expect(post('hooks.example.com/x')).rejects.toThrow('The webhook is not an http or https address.');
});

test('a user and password in the address become basic authentication', async () => {
  const { url, received } = await endpoint(200);
  await postWebhook(url.replace('//', '//me:word@'), { message: 'started' });
  expect(received[0].headers).toMatchObject({ authorization: `Basic ${btoa('me:word')}`, 'x-template': 'yes' });
});
