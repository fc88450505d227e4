import { chmodSync, existsSync, rmdirSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { writeEntry } from '../../../lib/core/journal/journal.ts';
import { makeScratch } from '../../../lib/core/session/scratch.ts';
import { scratchFolder, Session } from '../../../lib/core/session/session.ts';
import { takeNews } from '../../../lib/core/state/news.ts';
import { createSystem } from '../../../lib/core/system/system.ts';
import { DAY, HOUR } from '../../../lib/core/text/units.ts';
import { sweep } from '../../../lib/features/cleanup/sweep.ts';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';
import { appendLines, replyLine } from '../../support/transcript.ts';

const scratchOf = ({ box, id }) => box.at(scratchFolder(box.places, id));

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test("the scratch folder is private, known to the agent's shell, and gone at the end", async () => {
    const box = sandbox({ warm, homeName: "it's home" }).write({ 'keep/file': 'mine' });
    const session = box.project().session({ env: { CLAUDE_ENV_FILE: box.path('exports') } });
    await session.start();
    const scratch = scratchOf(session);
    expect(box.run('sh', ['-c', '. ./exports; printf %s "$BELAY_SCRATCH"']).stdout).toBe(scratch.dir);
    expect(statSync(scratch.dir).mode & 0o777).toBe(0o700);

    scratch.write({ 'cache/module': '' });
    symlinkSync(box.path('keep'), scratch.path('cache/link'));
    chmodSync(scratch.path('cache'), 0o500);
    await session.end();
    expect(existsSync(scratch.dir)).toBe(false);
    expect(box.read('keep/file')).toBe('mine');
  });

  test('every cleanup command runs, and one that fails is reported', async () => {
    const box = sandbox({ warm });
    const config = `[cleanup]\nrun = ['echo no daemon >&2; exit 3', 'ls "$BELAY_SCRATCH" >../seen']`;
    const session = box.project('project', { config }).session();
    await session.start();
    scratchOf(session).write({ 'server.pid': '' });
    expect((await session.end()).person).toContain('failed with exit code 3. no daemon');
    expect(box.read('seen')).toBe('server.pid\n');
    expect(existsSync(scratchOf(session).dir)).toBe(false);
  });

  test('a later session sweeps up after a killed one, and leaves a running one alone', async () => {
    const box = sandbox({ warm });
    const project = box.project();
    const [killed, running] = [project.session(), project.session()];
    await killed.start();
    await running.start();
    appendLines(killed.transcript, replyLine('a'));
    await killed.kill();
    await project.session().start();

    await vi.waitFor(() => expect(box.notes('ended')).toHaveLength(1), 20_000);
    expect(box.journal().find(({ event }) => event === 'Sweep')).toMatchObject({
      session: killed.id,
      notes: [{ abnormal: true }, { tokens: { input: 100 } }],
    });
    expect([killed, running].map((session) => existsSync(scratchOf(session).dir))).toEqual([false, true]);
  });
});

test('a scratch folder that was swapped for a link loses only the link', async () => {
  const box = sandbox().write({ 'keep/file': 'mine' });
  const session = box.project().session();
  await session.start();
  rmdirSync(scratchOf(session).dir);
  symlinkSync(box.path('keep'), scratchOf(session).dir);
  await session.end();
  expect(existsSync(scratchOf(session).dir)).toBe(false);
  expect(box.read('keep/file')).toBe('mine');
});

test('the sweep drops what is old, records a death once, and spares what may be in use or is not its own', async () => {
  const box = sandbox({ install: false });
  const { places } = box;
  const idleFor = (id, ms, life) => {
    const session = new Session(places, id);
    session.record('life').write({ project: '/shop', started: Date.now() - ms, ...life });
    box.at(makeScratch(places, id)).write({ file: '' });
    utimesSync(session.folder, new Date(Date.now() - ms), new Date(Date.now() - ms));
    return session;
  };
  const sessions = [idleFor('old', 91 * DAY), idleFor('dead', HOUR, { client: '1-0x' }), idleFor('unknown', 3 * HOUR)];
  scratchOf({ box, id: 'stranger' }).write({ file: '' });
  box.at(places.state).write({ 'sessions/damaged/life.json': '{' });
  writeEntry(places, { at: Date.now() - 92 * DAY, event: 'Stop', session: 'old', project: '/shop', ms: 1, notes: [] });

  const hook = { ...createSystem(box.env), session: new Session(places, 'new') };
  await sweep(hook);
  expect((await sweep(hook)).notes).toEqual([]);
  expect(takeNews(places).join()).toContain('1 damaged record');
  expect(sessions.map(({ folder }) => existsSync(folder))).toEqual([false, true, true]);
  const hasScratch = (id) => existsSync(scratchFolder(places, id));
  expect(['old', 'dead', 'unknown', 'stranger'].filter(hasScratch)).toEqual(['unknown', 'stranger']);
  expect(box.journal().map(({ session }) => session)).toEqual(['dead']);
});
