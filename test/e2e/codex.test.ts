import { utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sleep } from '../../lib/core/system/waiting.ts';
import { claude, hasClient, modelSaw, write } from '../support/client.ts';
import { codex, hasCodex, modelSaw as codexSaw, patch, patchText, setUpCodex, shell } from '../support/codex.ts';
import { changedIn, snapshots } from '../support/repo.ts';

const add = (name, text) => `*** Add File: ${name}\n+${text}`;
const update = (name, ...lines) => `*** Update File: ${name}\n@@\n${lines.join('\n')}`;
const noProcesses = (box) => expect.poll(() => box.processes(), { timeout: 30_000 }).toEqual([]);

/** A session that writes a file and gets the signal while it waits for the model. */
function signalled(project, signal) {
  let client;
  const hang = () => (client.kill(signal), { text: 'late', delayMs: 60_000 });
  return codex(project, [patch(add('work.txt', 'half')), hang], { onSpawn: (child) => (client = child) });
}

describe.skipIf(!hasCodex)('the real Codex', () => {
  test('is briefed within its bytes, reminded, served by a worker and reported by name', async () => {
    const { box, project } = setUpCodex({
      files: { 'SESSION-STATE.md': `# State\n\n${'税率表を待っています。\n'.repeat(900)}` },
      config: '[[remind]]\nwords = ["deploy"]\ntext = "Ask the release captain."\n',
    });
    let running;
    const watch = () => ((running = box.processes().join()), { text: 'Nothing to do.' });
    const { saw } = await codex(project, [{ ...shell('ls'), delayMs: 1500 }, watch], { prompt: 'Please deploy it' });
    expect(saw).toMatch(/税率表[^]*The rest is in SESSION-STATE[^]*First commit[^]*release captain/);
    expect(saw).not.toMatch(/\d+ \w+ truncated/);
    expect(running).toContain('--worker');
    await noProcesses(box);
    const report = project.belay('report').stdout;
    expect(report).toMatch(/project \w{8} in Codex: .* ended normally/);
    expect(report).toContain('1 tool call, 214 tokens');
    expect(box.notes('fault')).toEqual([]);
  });

  test('has each file of a patch formatted, and committed apart from the person’s', async () => {
    const files = {
      'old.ts': 'export const a = 1;\n',
      'ragged.ts': 'let  x=1\nlet  y=2\n',
      'gone.txt': 'x\n',
      'mine.txt': 'one\n',
    };
    const { project } = setUpCodex({ files });
    const typing = () => (project.write({ 'mine.txt': 'typed\n' }), { text: 'Done.' });
    const { saw } = await codex(project, [
      patch(
        add('new.ts', 'export  const x={a:1}'),
        add('y.py', 'print( missing_name )'),
        '*** Update File: old.ts\n*** Move to: src/moved.ts\n@@\n export const a = 1;\n+export  const b=2',
        update('ragged.ts', '-let  y=2', '+let  y=3'),
        '*** Delete File: gone.txt',
      ),
      shell(`cd src && apply_patch <<'EOF'\n${patchText(add('here.ts', 'let  h=1'))}EOF`),
      patch(update('y.py', '-print(missing_name)', '+print(1)')),
      () => sleep(300).then(typing),
    ]);
    expect(saw).toContain('F821');
    expect(project.git('status', '--porcelain')).toBe(' M mine.txt');
    expect(['new.ts', 'src/moved.ts', 'src/here.ts', 'ragged.ts'].map((name) => project.read(name))).toEqual([
      'export const x = { a: 1 };\n',
      'export const a = 1;\nexport const b = 2;\n',
      'let h = 1;\n',
      'let  x=1\nlet  y=3\n',
    ]);
    expect(project.belay('report').stdout).not.toContain('refused');
    project.check(project.belay('undo', /undo (\w{8})/.exec(project.belay('report').stdout)[1]));
    expect([project.read('gone.txt'), project.has('old.ts'), project.has('new.ts')]).toEqual(['x\n', true, false]);
  });

  test('is denied a patch to raw data by any road, and what a rule would ask about', async () => {
    const { box, project } = setUpCodex({
      files: { 'data/raw/s.csv': 'id\n' },
      config: '[guard.rules]\n"git/no-verify" = "ask"\n',
    });
    const change = update('data/raw/s.csv', '-id', '+changed');
    const { saw } = await codex(project, [
      patch(add('n.txt', 'n'), change),
      shell(`apply_patch <<'EOF'\n${patchText(change)}EOF`),
      patch('*** Update File: data/raw/s.csv\n*** Move to: s.csv\n@@\n id'),
      shell('rm project/data/raw/s.csv', { workdir: box.dir }),
      shell('touch ran; git commit --no-verify --allow-empty -m x'),
    ]);
    expect([project.read('data/raw/s.csv'), project.has('n.txt'), project.has('ran')]).toEqual(['id\n', false, false]);
    expect(box.notes('denied').map(({ rule }) => rule)).toEqual([...Array(4).fill('files/readonly'), 'git/no-verify']);
    expect(saw).toContain('they cannot be asked here');
    expect(project.belay('replay').status).toBe(0);
    expect(JSON.stringify(box.journal('verdicts'))).not.toContain('+changed');
  });

  test('is sent back by the gate, and its work is committed past a stale lock', async () => {
    const { project } = setUpCodex({ config: '[verify]\nrun = ["grep fixed work.txt"]\n' });
    project.write({ '.git/index.lock': '' });
    utimesSync(project.path('.git/index.lock'), new Date(0), new Date(0));
    const { saw } = await codex(project, [
      patch(add('work.txt', 'broken')),
      { text: 'Done.' },
      patch(update('work.txt', '-broken', '+fixed')),
      { text: 'Commit: Mend the work' },
    ]);
    expect(saw).toContain('grep fixed work.txt');
    expect([project.git('show', 'HEAD:work.txt'), project.git('status', '--porcelain')]).toEqual(['fixed', '']);
    expect(project.git('log', '-1', '--format=%B')).toMatch(/Mend the work[^]*passed/);
  });

  test('owns what a command writes after the agent stopped waiting, and counts only real refusals', async () => {
    const { box, project } = setUpCodex();
    await codex(project, [
      shell('sleep 1; echo late > late.txt', { yield_time_ms: 250 }),
      { ...patch(update('README.md', '-no such line', '+x')), delayMs: 2500 },
      shell('touch escaped', { sandbox_permissions: 'require_escalated', justification: 'test' }),
      shell("node -e 'fs.writeFileSync(`served.txt`, `x`); setTimeout(Date, 30000)'", { yield_time_ms: 2000 }),
    ]);
    expect(changedIn(project)).toEqual(['late.txt', 'served.txt']);
    expect(box.notes('unattended')).toMatchObject([{ refused: 1 }]);
  });

  test.each([
    ['an API error', (project) => codex(project, [patch(add('work.txt', 'half')), { status: 400 }]), 'cut off'],
    ['SIGTERM', (project) => signalled(project, 'SIGTERM'), 'signal'],
  ])('leaves its work committed when ended by %s', async (_, runSession, ending) => {
    const { box, project } = setUpCodex();
    await runSession(project);
    await noProcesses(box);
    expect([changedIn(project), project.git('status', '--porcelain')]).toEqual([['work.txt'], '']);
    expect(box.notes('ended')).toMatchObject([{ abnormal: true, detail: expect.stringMatching(ending) }]);
  });

  test.each([true, false])('has a slow save finished after it has gone (worker: %s)', async (enabled) => {
    const { box, project } = setUpCodex();
    box.personal(`worker.enabled = ${enabled}\n`);
    project.write({ '.git/hooks/pre-commit': '#!/bin/sh\nsleep 5\n' });
    await codex(project, [patch(add('work.txt', 'half')), { status: 400 }]);
    await noProcesses(box);
    expect([changedIn(project), project.git('status', '--porcelain')]).toEqual([['work.txt'], '']);
    expect(box.notes('ended')).toHaveLength(1);
  });

  test('after SIGKILL, the next session is told where the work is', async () => {
    const { box, project } = setUpCodex();
    await signalled(project, 'SIGKILL');
    await noProcesses(box);
    expect((await codex(project, [])).saw).toMatch(/was killed mid-turn.*safe in snapshot/);
    expect(project.git('show', `${snapshots(project).at(-1)}:work.txt`)).toBe('half');
  });

  test('briefs a subagent, and counts its work and tokens', async () => {
    const { box, project } = setUpCodex();
    const collaborate = (tool, input) => ({ tool, namespace: 'collaboration', input });
    const scripts = {
      main: [collaborate('spawn_agent', { task_name: 'w', message: 'Write it.' }), collaborate('wait_agent', {})],
      subagent: [patch(add('sub.txt', 'x'))],
    };
    const { requests } = await codex(project, (request) =>
      scripts[codexSaw(request).includes('Rules here, from belay') ? 'subagent' : 'main'].shift(),
    );
    await noProcesses(box);
    expect(changedIn(project)).toEqual(['sub.txt']);
    expect(project.belay('report').stdout).toContain(`${requests.length * 107} tokens`);
  });

  test.skipIf(!hasClient)('continues a day in Claude Code, which then hears of the night', async () => {
    const { project } = setUpCodex();
    await claude(project, [write(project, 'day.txt', 'x\n'), { text: 'The parser is done; the printer is next.' }], {
      prompt: 'Build the parser',
    });
    const night = await codex(project, [
      patch(add('night.txt', 'x')),
      shell('cat night.txt'),
      { text: 'The printer is done.' },
    ]);
    expect(night.saw).toMatch(/in Claude Code[^]*day\.txt[^]*Build the parser[^]*the printer is next/);
    expect(modelSaw((await claude(project, [])).requests[0])).toMatch(/in Codex[^]*night\.txt[^]*The printer is done/);
    expect(project.belay('report').stdout).toMatch(/in Claude Code[^]*in Codex|in Codex[^]*in Claude Code/);
    expect(project.json('audit').commands).toBe(1);
  });
});
