import { describe, expect, test } from 'vitest';
import { EVENT_NAMES } from '../../../lib/core/host/events.ts';
import { sleep, waitUntil } from '../../../lib/core/system/waiting.ts';
import { workingFiles } from '../../support/repo.ts';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test.each(EVENT_NAMES)('%s a second time changes nothing more', async (event) => {
    const box = sandbox({ warm }).personal('notify.desktop = false');
    const project = box.project('project', { config: 'verify.run = ["echo >>~/ran"]\ncleanup.run = ["echo >>~/ran"]' });
    const session = project.session();
    await session.start();
    await session.prompt();
    await session.write('b.txt', 'b');
    await session.settled();
    const tool_input = { file_path: project.write({ 'a.ts': 'export const  a=1' }).path('a.ts'), content: '' };
    const send = async () => {
      const { status } = await session.send(event, {
        tool_name: 'Write',
        tool_input,
        tool_response: { type: 'create' },
      });
      await waitUntil(() => box.processes().every((line) => line.endsWith('--worker')), 20_000);
      await sleep(50).then(() => session.settled());
      return [
        status,
        workingFiles(project),
        project.git('for-each-ref'),
        project.git('ls-files', '-s'),
        box.has('ran') && box.read('ran'),
      ];
    };
    const first = await send();
    expect(await send()).toEqual(first);
    expect(box.journal('faults')).toEqual([]);
  });
});
