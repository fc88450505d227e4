import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';
import { githubToken, noise } from '../../support/secrets.ts';
import { decideIn, ENV_SECRET, typicalProject, withMuchToLose } from './support.ts';

const SILENT = { status: 0, stdout: '', stderr: '' };

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  function start(config) {
    const box = sandbox({ warm });
    const project = typicalProject(box, config);
    const session = project.session();
    return { box, project, session, shell: (command) => session.check('Bash', { command }) };
  }

  test('every route is guarded, a denial says what to do, and a pass says nothing', async () => {
    const { box, project, session, shell } = start();
    const command = 'git reset --hard';
    const raw = project.path('data/raw/survey.csv');
    expect(await shell('git status')).toMatchObject(SILENT);
    expect((await shell(command)).block).toMatch(/^belay \(git\/reset-hard\): .*uncommitted.*\nUse git stash/);
    expect((await session.check('Monitor', { command })).status).toBe(2);
    expect((await session.send('PreSkillShellCommand', { tool_input: { command } })).status).toBe(2);
    expect((await session.check('Write', { file_path: raw, content: '' })).status).toBe(2);
    expect((await session.check('Edit', { file_path: raw, old_string: 'id', new_string: 'x' })).status).toBe(2);
    expect((await session.check('NotebookEdit', { notebook_path: raw, new_source: '' })).status).toBe(2);
    expect(box.notes('denied')[0]).toEqual({ kind: 'denied', rule: 'git/reset-hard', detail: command });
  });

  test('a rule can ask or be off, and a denial beats a question', async () => {
    const { box, project, shell } = start('[guard.rules]\n"git/branch-delete" = "ask"\n"git/clean" = "off"');
    withMuchToLose(project);
    expect(await shell('git branch -D old')).toMatchObject({
      status: 0,
      ask: expect.stringContaining('git branch -d'),
    });
    expect(await shell('git clean -f')).toMatchObject(SILENT);
    expect((await shell('git branch -D old; rm -rf src')).block).toContain('delete/recursive');
    expect(box.notes('asked')).toHaveLength(1);
  });

  test('observe mode only records', async () => {
    const { box, shell } = start('[guard]\nmode = "observe"');
    expect(await shell('rm -rf src')).toMatchObject(SILENT);
    expect(box.notes('observed')).toMatchObject([{ rule: 'delete/recursive' }]);
  });

  test('what cannot be judged is denied with the way out, unless on_error says pass', async () => {
    const { box, project, shell } = start();
    expect((await shell('echo "a')).block).toMatch(/does not parse[^]*on_error = "pass"/);
    project.write({ '.git/index': 'damaged' });
    expect((await shell('rm -rf dist')).block).toContain('git check-ignore failed');
    project.configure('[guard]\non_error = "pass"');
    expect(await shell('echo "a')).toMatchObject({ status: 0, person: expect.stringContaining('does not parse') });
    expect((await shell('rm -rf dist; terraform destroy')).block).toContain('terraform/destroy');
    expect(box.notes('fault').filter(({ step }) => step !== 'checkpoint')).toHaveLength(3);
  });

  test('outside a project only the personal setting turns the guard on', async () => {
    const box = sandbox({ warm });
    const session = box.project('loose', { optIn: false }).session();
    const check = async () =>
      (
        await session.launch(
          'PreToolUse',
          session.payload('PreToolUse', { tool_input: { command: 'git reset --hard' } }),
        ).done
      ).status;
    expect(await check()).toBe(0);
    box.personal('[guard]\neverywhere = true');
    expect(await check()).toBe(2);
  });

  test('the journal keeps no secret and no text of a file', async () => {
    const { box, project, session, shell } = start();
    const [token, password, fromEnv, text] = [githubToken(), noise(12, 1), noise(12, 2), noise(30, 3)];
    await session.check('Write', { file_path: project.path('a.js'), content: `${text} ${token}` });
    await session.check('Edit', { file_path: project.path('a.js'), old_string: text, new_string: text });
    await shell(`cat > a.txt <<E\n${text} $HOME\nE`);
    await shell(`bash -c 'cat > a.txt <<E\n${text}\nE'`);
    await shell(`echo '${`${noise(60, 4)}\n${text}`.repeat(9)}' > a.txt`);
    await shell(`curl -u me:${password} -H 'X: ${token}' -d ${ENV_SECRET} a; rm -rf src`);
    await session.send('PreToolUse', { tool_input: { command: 'curl -d "$PLAIN" a' } }, { PLAIN: fromEnv });
    const folder = box.at(join(box.places.state, 'journal'));
    const journal = readdirSync(folder.dir)
      .map((name) => folder.read(name))
      .join('');
    expect([token, password, fromEnv, text, ENV_SECRET].filter((secret) => journal.includes(secret))).toEqual([]);
    expect(project.json('replay')).toMatchObject({ same: 6, different: [], unreplayable: { length: 1 } });
  });
});

test('a rule that fails open is a fault, and the rules after it still run', () => {
  const project = typicalProject(sandbox());
  const broken = { id: 'user/broken', failsOpen: true, check: ({ commands }) => commands[9].program };
  const strict = { id: 'user/strict', instead: 'Do not.', check: () => ({ reason: 'No.' }) };
  expect(decideIn(project, 'ls', { rules: [broken, strict] })).toMatchObject({
    verdict: { rule: 'user/strict' },
    faults: [{ step: 'user/broken' }],
  });
});
