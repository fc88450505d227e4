import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { githubToken } from '../../support/secrets.ts';

const line = (command, more) =>
  JSON.stringify({
    type: 'assistant',
    cwd: '/nowhere/shop',
    gitBranch: 'feature',
    timestamp: '2026-03-01T10:00:00Z',
    message: { content: [{ type: 'tool_use', id: command, name: 'Bash', input: { command } }] },
    ...more,
  });

test('it judges each old command once, with no project opted in, and runs none', () => {
  const box = sandbox();
  const commands = [
    `touch ${box.path('ran')}`,
    'git restore a.txt',
    'rm -rf node_modules',
    'git push -f',
    `terraform destroy -var t=${githubToken()}`,
  ];
  const lines = commands.map((command) => line(command));
  box.write({
    '.claude/projects/shop/a.jsonl': `${lines.join('\n')}\n{"tool_use" "Bash" torn\nnull\n`,
    '.claude/projects/shop/resumed.jsonl': `${lines[1]}\n${line('git push --force', { gitBranch: 'main', timestamp: '2026-05-01' })}`,
  });
  expect(box.json('audit')).toMatchObject({
    commands: 6,
    faults: [],
    stops: [
      { rule: 'git/discard', dependsOnTree: true },
      { rule: 'terraform/destroy', dependsOnTree: false },
      { rule: 'git/force-push', dependsOnTree: false },
    ],
  });
  const { stdout } = box.belay('audit');
  expect(stdout).toMatch(
    /would have stopped 2 \(333\.3 in 1,000\)[^]*terraform\/destroy: 1[^]*no longer see[^]*git restore a\.txt/,
  );
  expect([stdout.includes(githubToken()), box.has('ran')]).toEqual([false, false]);
  expect(box.json('audit', '--since', '2026-04-01').commands).toBe(1);
  expect(box.json('audit', '.claude/projects/shop/a.jsonl').commands).toBe(5);
});

test("it reads a subagent's nested calls, and owns up to what it cannot judge", () => {
  const nested = { type: 'progress', cwd: '/nowhere/shop', data: { message: JSON.parse(line('git reset --hard')) } };
  const box = sandbox().write({ 'old.jsonl': `${JSON.stringify(nested)}\n${line('ls', { cwd: 'C:\\shop' })}\n` });
  expect(box.belay('audit', 'old.jsonl').stdout).toMatch(
    /^Of 1 command [^]*git\/reset-hard: 1[^]*1 command or file could not be judged/,
  );
});

test('it says so when there is nothing to read', () => {
  expect(sandbox().belay('audit')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no transcripts at ~/.claude/projects'),
  });
});
