import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { typicalProject } from '../../features/guard/support.ts';
import { sandbox } from '../../support/sandbox.ts';

async function recorded(...commands) {
  const project = typicalProject(sandbox());
  const session = project.session();
  for (const command of commands) await session.check('Bash', { command });
  return project;
}

test('verdicts are decided again from their facts alone, with the configuration stored once', async () => {
  const project = await recorded('rm -rf dist', 'rm -rf src', 'python x.py');
  for (const name of ['.git', '.venv']) rmSync(project.path(name), { recursive: true });
  expect(project.belay('replay')).toMatchObject({
    status: 0,
    stdout: '3 verdicts: 3 the same, 0 different, 0 cannot be replayed.\n',
  });
  expect(project.box.journal('verdicts').map(({ kind }) => kind)).toEqual(['config', 'guard', 'guard', 'guard']);
});

test('--current shows what new rules would have blocked or let through', async () => {
  const project = await recorded('git reset --hard', 'npm publish', 'ls');
  project.configure(
    '[guard.rules]\n"git/reset-hard" = "off"\n[[guard.command]]\nprogram = "npm"\nreason = "Use pnpm."',
  );
  expect(project.belay('replay').status).toBe(0);
  const { status, stdout } = project.belay('replay', '--current');
  expect(status).toBe(1);
  expect(stdout).toContain('git reset --hard\n  was deny (git/reset-hard), now pass');
  expect(stdout).toContain('npm publish\n  was pass, now deny (user/command-1)');
});

test('a missing fact is named, and so is a redaction that the verdict hangs on', async () => {
  const project = await recorded('rm -rf results', 'PGPASSWORD=letmein psql', 'TOKEN=--hard; git reset $TOKEN');
  const { status, stdout } = project.configure('[guard]\ndisposable = ["results"]').belay('replay', '--current');
  expect(status).toBe(0);
  expect(stdout).toMatch(/cannot be replayed: the fact ".*" was not recorded\n.*cannot be replayed: .*redacted/);
  expect(stdout).toContain('1 the same');
});

test("a verdict that today's code would not give is a difference", async () => {
  const project = await recorded('ls');
  const journal = project.box.at(join(project.box.places.state, 'journal'));
  const name = readdirSync(journal.dir).find((file) => file.includes('verdicts'));
  journal.write({ [name]: journal.read(name).replace('"command":"ls"', '"command":"terraform destroy"') });
  expect(project.belay('replay').status).toBe(1);
  expect(project.belay('replay', '--session', 'another').stdout).toBe('No verdicts are recorded.\n');
});

test("the gate's verdicts are replayed too", async () => {
  const project = sandbox().project('project', { config: '[verify]\nrun = ["false"]' });
  const session = project.session();
  await session.write('a.txt', 'a');
  expect((await session.stop()).block).toContain('false');
  expect(project.json('replay')).toEqual({ same: 1, different: [], unreplayable: [] });
});
