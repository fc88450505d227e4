import { describe, expect, test } from 'vitest';
import { bash, claude, hasClient, write } from '../support/client.ts';
import { changedIn, snapshots, subjects } from '../support/repo.ts';
import { sandbox } from '../support/sandbox.ts';

describe.skipIf(!hasClient)('in the real client', () => {
  test('a question leaves alone the file that the person saves meanwhile', async () => {
    const project = sandbox().project();
    const draft = 'import json\n\n\ndef draft(x):\n    return compute(x)\n';
    const { requests } = await claude(project, [
      { tool: 'Read', input: { file_path: project.path('README.md') } },
      () => (project.write({ 'mine.py': draft }), { ...bash('grep -c Project README.md'), delayMs: 50 }),
      { text: 'It names the project.' },
    ]);
    expect([requests.length, project.read('mine.py'), subjects(project)]).toEqual([3, draft, ['First commit']]);
    expect(project.belay('undo').stderr).toContain('No session has changed this project');
  });

  test('"do not commit" is obeyed, and the work is safe', async () => {
    const project = sandbox().project();
    await claude(project, [write(project, 'b.txt', 'b\n'), { text: 'Added, and not committed.' }], {
      prompt: 'Add b.txt. Do not commit.',
    });
    expect([subjects(project), project.git('show', `${snapshots(project)[0]}:b.txt`)]).toEqual([['First commit'], 'b']);
    expect(project.belay('status').stdout).toContain('the prompt says not to commit');
  });

  test('"commit only the README", "amend that" and "undo the last commit" each do just that', async () => {
    const project = sandbox().project();
    await claude(project, [
      write(project, 'debug.txt', 'debug\n'),
      bash('echo more >>README.md'),
      bash('git commit -qm "Extend the README" README.md'),
    ]);
    expect(subjects(project)).toEqual(['Extend the README', 'First commit']);
    await claude(project, [bash('git commit -q --amend -m "Say more"')], { args: ['--continue'] });
    expect(subjects(project)).toEqual(['Say more', 'First commit']);
    await claude(project, [bash('git reset -q HEAD~1')], { args: ['--continue'] });
    expect([subjects(project), project.git('status', '--porcelain')]).toEqual([
      ['First commit'],
      ' M README.md\n?? debug.txt',
    ]);
  });

  test('what a background command writes is committed', async () => {
    const project = sandbox().project();
    const background = {
      tool: 'Bash',
      input: {
        command: "sleep 0.5; node -e \"fs.writeFileSync(process.title + '.txt', '')\"",
        run_in_background: true,
      },
    };
    await claude(project, [background, { text: 'Commit: Add the result', delayMs: 2000 }]);
    expect([subjects(project)[0], changedIn(project)]).toEqual(['Add the result', ['node.txt']]);
  });
});
