import { describe, expect, test } from 'vitest';
import { BOTH_WAYS, sandbox } from '../support/sandbox.js';

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('an event is journaled with its outcome and duration', async () => {
    const box = sandbox({ warm });
    const session = box.project().session();
    expect(await session.check('Bash', { command: 'ls' })).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(box.journal().at(-1)).toMatchObject({ event: 'PreToolUse', outcome: 'ok', ms: expect.any(Number) });
  });

  test('an unreadable payload is denied by the guard and lets a prompt through', async () => {
    const box = sandbox({ warm });
    const session = box.project().session();
    await session.start();
    expect((await session.launch('PreToolUse', '{"a').done).block).toContain('not valid JSON');
    expect(await session.launch('UserPromptSubmit', '').done).toMatchObject({
      status: 0,
      person: expect.stringContaining('empty'),
    });
    expect(box.journal('faults')).toHaveLength(2);
  });
});
