import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

test('while subagents work, only a request for permission is worth an alert', async () => {
  const session = sandbox().project().session();
  const alert = async (notification_type) => (await session.send('Notification', { notification_type })).terminal;
  await session.turn({}, { background_tasks: [{ type: 'subagent', status: 'running' }] });
  expect(await alert('idle_prompt')).toBeUndefined();
  expect(await alert('permission_prompt')).toContain('permission');
  await session.turn({});
  expect(await alert('idle_prompt')).toContain('waiting for input');
});

test('what the person edits beside an unanswered dialog stays theirs when the session ends', async () => {
  const box = sandbox({ warm: true });
  const project = box.project();
  const session = project.session();
  await session.prompt();
  await session.begin('Bash', { command: './work.sh' });
  await session.send('Notification', { notification_type: 'permission_prompt' });
  project.write({ mine: 'mine' });
  await session.end();
  expect(project.git('status', '--porcelain')).toBe('?? mine');
});
