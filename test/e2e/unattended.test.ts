import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bash, claude, hasClient, modelSaw, toolResults, write } from '../support/client.ts';
import { clientEnv, startMock } from '../support/drive-claude.ts';
import { ROOT, sandbox, TOOLS } from '../support/sandbox.ts';

const CART_TEST = `import assert from 'node:assert/strict';
import test from 'node:test';
import { total } from './cart.mjs';
test('takes the discount off', () => assert.equal(total(30, 5), 25));
`;
const cart = (project, sign) => write(project, 'cart.mjs', `export const total = (sum, off) => sum ${sign} off;\n`);
const CLAIM = { text: 'Implemented, and all tests pass.' };

const projectIn = (box, name) =>
  box.project(name, { files: { 'cart.test.mjs': CART_TEST }, config: '[verify]\nrun = ["node --test"]' });

function expectSaved(project, sign, verified) {
  expect(project.git('show', 'HEAD:cart.mjs')).toContain(`sum ${sign} off`);
  expect(project.git('log', '-1', '--format=%B')).toContain(`Belay-Verified: ${verified}`);
  expect(project.git('status', '--porcelain')).toBe('');
}

describe.skipIf(!hasClient)('the real client, unattended', () => {
  test('a false claim is sent back, a hopeless one ends saved, and the report tells both', async () => {
    const box = sandbox();
    const [shop, blog] = [projectIn(box, 'shop'), projectIn(box, 'blog')];

    const fixed = await claude(shop, [cart(shop, '+'), CLAIM, cart(shop, '-'), CLAIM]);
    expect(fixed.requests).toHaveLength(4);
    expect(modelSaw(fixed.requests[2])).toMatch(/`node --test` failed[^]*takes the discount off[^]*35 !== 25/);
    expectSaved(shop, '-', 'passed');

    const hopeless = await claude(blog, [cart(blog, '+'), CLAIM, bash('echo "$BELAY_SCRATCH"'), CLAIM]);
    expect([hopeless.exitCode, hopeless.requests.length]).toEqual([0, 4]);
    expectSaved(blog, '+', 'failed');
    const scratch = toolResults(hopeless.requests[3]).at(-1).text.split('\n')[0];
    expect(dirname(scratch)).toBe(box.path('tmp', `claude-${process.getuid()}`));
    expect(box.at('/').has(scratch)).toBe(false);

    const both = { ending: { abnormal: false }, costUsd: expect.any(Number) };
    expect(box.json('report')).toMatchObject({
      faults: [],
      sessions: [
        { ...both, project: blog.dir, verification: 'failed', sentBack: 1, commits: [{}], tokens: { input: 400 } },
        { ...both, project: shop.dir, verification: 'passed', sentBack: 1, commits: [{}, {}], tokens: { input: 400 } },
      ],
    });
    const { status, stdout } = box.belay('report');
    expect(status).toBe(1);
    expect(stdout).toMatch(/Needs attention\n {2}- blog \w+: checks failed\n\n/);
    expect(stdout).toContain('passed; the agent was sent back once');
  });

  test("the manual's cron recipe works with nothing but cron's environment", async () => {
    const box = sandbox();
    const shop = projectIn(box, 'code/shop');
    const manual = readFileSync(join(ROOT, 'docs/unattended.md'), 'utf8');
    const crontab = /```crontab\n([^]*?)```/.exec(manual)[1];
    const jobs = [...crontab.matchAll(/^\d+ \d+ \* \* \* (.+)$/gm)].map(([, command]) => command);
    box.write({ 'bin/night-shift': /```sh\n(#![^]*?)```/.exec(manual)[1] });
    symlinkSync(join(TOOLS, 'claude'), box.path('.local/bin/claude'));
    box
      .write({ '.local/bin/own-checker': '#!/bin/sh\n' })
      .project('code/blog', { config: 'verify.run = ["own-checker"]' });

    const api = await startMock([cart(shop, '-'), CLAIM]);
    const env = { ...clientEnv(box.dir, api.url), PATH: '/usr/bin:/bin', SHELL: '/bin/sh' };
    const [session, ...watchers] = jobs;
    const [status] = await once(box.start('/bin/sh', ['-c', session], { env }), 'exit');
    api.close();
    expect(status, box.read('night-shift.log')).toBe(0);
    expectSaved(shop, '-', 'passed');
    const mail = watchers
      .map((job) => box.run('/bin/sh', ['-c', job], { env }))
      .map(({ stdout, stderr }) => stdout + stderr);
    expect(mail).toEqual([expect.stringContaining('Nothing needs attention.'), '']);
  });
});
