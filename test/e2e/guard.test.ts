import { expect, test } from 'vitest';
import { bash, claude, hasClient, toolResults, write } from '../support/client.ts';
import { sandbox } from '../support/sandbox.ts';

test.skipIf(!hasClient)('the real client leaves a raw file and uncommitted work untouched', async () => {
  const files = { 'data/raw/survey.csv': 'id\n1\n', 'notes.md': 'committed\n' };
  const project = sandbox().project('project', { files }).write({ 'notes.md': 'not yet committed\n' });
  const run = await claude(project, [
    write(project, 'data/raw/new.csv', 'id\n'),
    bash('cd data && echo 2 >> raw/survey.csv'),
    bash("bash -c 'git reset --hard'"),
    {
      tool: 'Monitor',
      input: { command: 'git checkout -- notes.md', description: 'restore', timeout_ms: 5000, persistent: false },
    },
    bash('cp data/raw/survey.csv copy.csv'),
  ]);
  expect(project.read('data/raw/survey.csv')).toBe('id\n1\n');
  expect(project.has('data/raw/new.csv')).toBe(false);
  expect(project.read('notes.md')).toBe('not yet committed\n');
  expect(project.read('copy.csv')).toBe('id\n1\n');
  expect(toolResults(run.requests.at(-1)).map(JSON.stringify).join()).toContain('which is read-only');
  expect(project.box.notes('denied').map(({ rule }) => rule)).toEqual([
    'files/readonly',
    'files/readonly',
    'git/reset-hard',
    'git/discard',
  ]);
});

test.skipIf(!hasClient)("the real client asks the guard about a slash command's inline shell", async () => {
  const command = '---\nallowed-tools: Bash\n---\nNow: !`git checkout -- notes.md`\n';
  const project = sandbox().project('project', { files: { '.claude/commands/fresh.md': command, 'notes.md': 'old' } });
  await claude(project.write({ 'notes.md': 'new' }), [], { prompt: '/fresh' });
  expect(project.read('notes.md')).toBe('new');
  expect(project.box.journal()).toContainEqual(
    expect.objectContaining({ event: 'PreSkillShellCommand', outcome: 'denied' }),
  );
});

test.skipIf(!hasClient)('the model reads a denial without noise, and a failed command is journaled', async () => {
  const project = sandbox().project();
  const { requests } = await claude(project, [bash('git reset --hard'), bash('exit 3')]);
  expect(toolResults(requests[1])[0].text).toMatch(/^PreToolUse:Bash hook error: belay \(git\/reset-hard\): /);
  expect(project.box.notes('tool')).toMatchObject([{ name: 'Bash', failed: true }]);
});

test.skipIf(!hasClient)('a script that the real client runs cannot lift a rule', async () => {
  const project = sandbox().project('project', { files: { 'lift.sh': '~/.local/bin/belay allow git/clean\n' } });
  const run = await claude(project, [bash('sh lift.sh')]);
  expect(toolResults(run.requests.at(-1)).map(JSON.stringify).join()).toContain('Only the person may run');
  expect(project.belay('allow').stdout).toContain('No rule is lifted');
});
