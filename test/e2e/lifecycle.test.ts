import { utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DAY } from '../../lib/core/text/units.ts';
import { claude, hasClient, modelSaw, write } from '../support/client.ts';
import { hasTool, sandbox } from '../support/sandbox.ts';

const SOURCES = { 'a.ts': "export const a = {b:'c'}\n", 'b.py': 'print( total )\n', 'c.sh': '#!/bin/sh\nrm $1\n' };

function setUp({ optIn }) {
  const box = sandbox().personal('[[remind]]\nwords = ["ship"]\ntext = "Publishing is done by hand."\n');
  const project = box.project('shop', { optIn: false, files: { 'SESSION-STATE.md': 'Refunds are half done.\n' } });
  if (optIn) box.check(project.belay('init'));
  const longAgo = new Date(Date.now() - 11 * DAY);
  utimesSync(project.write({ '.git/index.lock': '' }).path('.git/index.lock'), longAgo, longAgo);
  return { box, project, writes: Object.entries(SOURCES).map(([name, text]) => write(project, name, text)) };
}

describe.skipIf(!hasClient)('in the real client', () => {
  test.skipIf(!hasTool('ruff') || !hasTool('shellcheck'))(
    'a session is briefed, reminded, tidied and saved',
    async () => {
      const { box, project, writes } = setUp({ optIn: true });
      const repairs = [write(project, 'b.py', 'print( 1 )\n'), write(project, 'c.sh', '#!/bin/sh\nrm "$1"\n')];
      const { exitCode, requests } = await claude(project, [...writes, ...repairs], { prompt: 'Ship the refunds' });

      expect(exitCode).toBe(0);
      expect(modelSaw(requests[0])).toContain('Refunds are half done.');
      expect(modelSaw(requests[0])).toContain('Publishing is done by hand.');
      expect(modelSaw(requests[2])).toContain('b.py:1 F821 Undefined name `total`');
      expect(modelSaw(requests[3])).toContain('c.sh:2 SC2086');

      expect(project.git('show', 'HEAD:a.ts')).toBe('export const a = { b: "c" };');
      expect(project.git('show', 'HEAD:b.py')).toBe('print(1)');
      expect(project.git('log', '-1', '--format=%B')).toMatch(/^chore: add a.ts[^]+^Belay-Session: /m);
      expect(project.has('.git/index.lock')).toBe(false);
      expect(project.git('status', '--porcelain')).toBe('?? .claude/');
      expect(box.notes('fault')).toEqual([]);
    },
  );

  test('belay does nothing in a project that is not opted in', async () => {
    const { box, project, writes } = setUp({ optIn: false });
    const { exitCode, requests } = await claude(project, writes, { prompt: 'Ship the refunds' });

    expect(exitCode).toBe(0);
    expect(modelSaw(requests.at(-1))).not.toMatch(/Refunds are half done|by hand|F821|SC2086/);
    for (const [name, text] of Object.entries(SOURCES)) expect(project.read(name)).toBe(text);
    expect(project.git('rev-list', '--all', '--count')).toBe('1');
    expect(project.has('.git/index.lock')).toBe(true);
    expect(box.journal()).toEqual([]);
  });
});
