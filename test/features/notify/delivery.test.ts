import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

const SOON = { timeout: 20_000 };

/** An endpoint or a proxy, which passes nothing on. */
async function listener() {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ url: request.url, body: JSON.parse(await text(request)) });
    response.end();
  }).on('connect', ({ url }, socket) => (received.push({ url }), socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { received, host: `127.0.0.1:${server.address().port}` };
}

test.each([
  ['http', 'HTTP_PROXY', (host) => `http://${host}/topic`],
  ['https', 'HTTPS_PROXY', (host) => host],
])('an %s webhook goes through %s', async (scheme, variable, target) => {
  const [endpoint, proxy] = [await listener(), await listener()];
  const env = { BELAY_WEBHOOK: `${scheme}://${endpoint.host}/topic`, [variable]: `http://${proxy.host}` };
  await sandbox().project().session({ env }).start();
  await expect.poll(() => proxy.received, SOON).toMatchObject([{ url: target(endpoint.host) }]);
  expect(endpoint.received).toEqual([]);
});

test('NO_PROXY keeps a webhook direct', async () => {
  const [endpoint, proxy] = [await listener(), await listener()];
  const env = { BELAY_WEBHOOK: `http://${endpoint.host}`, HTTP_PROXY: `http://${proxy.host}`, NO_PROXY: '127.0.0.1' };
  await sandbox().project().session({ env }).start();
  await expect.poll(() => endpoint.received, SOON).toHaveLength(1);
  expect(proxy.received).toEqual([]);
});

test('notify.events leaves the other alerts out', async () => {
  const { host, received } = await listener();
  const box = sandbox().personal(`[notify]\nevents = ["finished"]\nwebhook = "http://${host}"`);
  const session = box.project().session();
  await session.start();
  expect((await session.send('Notification')).terminal).toBeUndefined();
  await session.turn({ 'a.txt': 'a' });
  await expect.poll(() => received.map(({ body }) => body.event), SOON).toEqual(['finished']);
});

test('doctor offers a test alert where osascript may show nothing, and sends it when asked', async () => {
  const { host, received } = await listener();
  const box = sandbox().write({ 'bin/osascript': '#!/bin/sh\necho "$@" >~/shown\n' });
  const env = { PATH: `${box.path('bin')}:${box.env.PATH}`, BELAY_WEBHOOK: `http://${host}` };
  expect(box.run(box.places.commandLink, ['doctor'], { env }).stdout).toContain('belay doctor --test-alert');
  expect(box.has('shown')).toBe(false);
  expect(await once(box.start(box.places.commandLink, ['doctor', '--test-alert'], { env }), 'exit')).toEqual([0, null]);
  expect(box.read('shown')).toContain('This is a test alert.');
  expect(received).toMatchObject([{ body: { event: 'test' } }]);
});
