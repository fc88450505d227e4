import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { appendToJournal, pruneJournal, writeEntry } from '../../../lib/core/journal/journal.ts';
import { DAY } from '../../../lib/core/text/units.ts';
import { sandbox } from '../../support/sandbox.ts';
import { githubToken, noise } from '../../support/secrets.ts';

const NOW = Date.UTC(2027, 0, 10, 12);
const entry = (fields) => ({ at: NOW, event: 'Stop', session: 'one', project: '/shop', ms: 1, notes: [], ...fields });
const folderOf = (box) => join(box.places.state, 'journal');
const filesOf = (box) => readdirSync(folderOf(box)).map((name) => join(folderOf(box), name));
const allText = (box) =>
  filesOf(box)
    .map((path) => readFileSync(path, 'utf8'))
    .join('');

test('only its owner can read it', () => {
  const box = sandbox({ install: false });
  writeEntry(box.places, entry());
  expect([folderOf(box), ...filesOf(box)].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('secrets are hidden and long details cut', () => {
  const box = sandbox({ install: false });
  const notes = [
    { kind: 'fault', step: 'save', detail: `refused ${githubToken()} ${'x '.repeat(5000)}` },
    { kind: 'held', path: `keys/${githubToken()}`, detail: 'a secret' },
  ];
  writeEntry(box.places, entry({ notes }));
  expect(allText(box)).not.toContain(githubToken());
  expect(box.notes('fault')[0].detail).toHaveLength(400);
});

test("a session's prompts, contacts, files and replies stay out of it", async () => {
  const secret = noise(24);
  const box = sandbox().write({ '.claude/contexts/contacts.md': `## Accountant\n${secret}\n` });
  const session = box.project('project', { config: '[verify]\nrun = ["true"]' }).session();
  await session.start();
  await session.prompt(`Write to the Accountant about ${secret}`);
  await session.check('Write', { file_path: session.project.path('notes.txt'), content: secret });
  await session.write('notes.txt', secret);
  await session.stop({ last_assistant_message: `Done. ${secret}` });
  await session.end();
  expect(allText(box)).toContain('SessionEnd');
  expect(allText(box)).not.toContain(secret);
});

test('a torn last line costs only itself', () => {
  const box = sandbox({ install: false });
  writeEntry(box.places, entry({ session: 'before' }));
  appendFileSync(filesOf(box)[0], '{"v":1,"at":17');
  writeEntry(box.places, entry({ session: 'after' }));
  expect(box.journal().map(({ session }) => session)).toEqual(['before', 'after']);
});

test('a record from a newer version is not misread', () => {
  const box = sandbox();
  writeEntry(box.places, entry({ at: Date.now() }));
  appendFileSync(filesOf(box)[0], `${JSON.stringify({ ...entry({ at: Date.now() }), v: 99 })}\n`);
  expect(box.belay('log')).toMatchObject({ status: 1, stderr: expect.stringContaining('written by a newer belay') });
});

test('hooks that write at the same time lose nothing', async () => {
  const box = sandbox();
  const session = box.project().session();
  const names = Array.from({ length: 12 }, (_, index) => `tool${index}`.padEnd(9000, '_'));
  await Promise.all(names.map((tool_name) => session.send('PostToolUse', { tool_name })));
  expect(new Set(box.notes('tool').map(({ name }) => name))).toEqual(new Set(names));
});

test('it is bounded by age, and by size at the cost of verdicts first and then of the oldest days', () => {
  const box = sandbox({ install: false });
  for (const daysAgo of [91, 2, 1, 0]) {
    const at = NOW - daysAgo * DAY;
    for (const stream of ['events', 'verdicts']) appendToJournal(box.places, stream, { at, fill: 'x'.repeat(1000) });
  }
  const keptWithin = (bytes) => {
    pruneJournal(box.places, NOW, bytes);
    return ['events', 'verdicts'].map((stream) =>
      box
        .journal(stream)
        .map(({ at }) => (NOW - at) / DAY)
        .join(),
    );
  };
  expect(keptWithin(1e6)).toEqual(['2,1,0', '2,1,0']);
  expect(keptWithin(4500)).toEqual(['2,1,0', '0']);
  expect(keptWithin(2500)).toEqual(['1,0', '']);
});
