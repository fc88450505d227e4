// Verdicts that hang on the files, the repository or the session's environment.
import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { githubToken } from '../../support/secrets.ts';
import { edit, ENV_SECRET, ruleFor, typicalProject, verdictOf, withMuchToLose, write } from './support.ts';

const fresh = (config) => typicalProject(sandbox(), config);
const expectRules = (project, table, options) =>
  expect(table.map(([call]) => [call, ruleFor(project, call, options)])).toEqual(table);

describe('read-only paths', () => {
  test('hold against each file tool, and the reason names the derived folder', () => {
    const project = fresh();
    const notebook = { kind: 'notebook', path: project.path('data/raw/a.ipynb'), content: '' };
    for (const call of [
      write(project, 'data/raw/new.csv'),
      edit(project, 'data/raw/survey.csv', 'id', 'x'),
      notebook,
    ]) {
      expect(verdictOf(project, call)).toMatchObject({
        rule: 'files/readonly',
        instead: expect.stringContaining('data/clean/'),
      });
    }
    expect(ruleFor(project, write(project, 'data/rawer.csv'))).toBe('pass');
  });

  test('hold through links, in both directions', () => {
    const project = fresh();
    symlinkSync('data/raw', project.path('in'));
    symlinkSync('data/raw/new.csv', project.path('dangling'));
    expectRules(project, [
      ['echo x > in/a.csv', 'files/readonly'],
      ['echo x > in/../raw/a.csv', 'files/readonly'],
      ['echo x > dangling', 'files/readonly'],
      ['rm -rf in/', 'files/readonly'],
      ['rm -rf in', 'pass'],
    ]);
    renameSync(project.path('data/raw'), project.box.path('disk'));
    symlinkSync(project.box.path('disk'), project.path('data/raw'));
    expectRules(project, [
      ['echo x > data/raw/a.csv', 'files/readonly'],
      ['rm ~/disk/survey.csv', 'files/readonly'],
    ]);
  });

  test('may be globs, exceptions or outside the project', () => {
    const project = fresh('[guard]\nreadonly = ["waves/*/raw", "!**/README.md", "~/archive"]\nderived = "out"');
    expectRules(project.write({ 'waves/1/raw/a.dta': '' }), [
      ['touch waves/1/raw/b.dta', 'files/readonly'],
      ['mv waves/1 old', 'files/readonly'],
      ['touch ~/archive/a', 'files/readonly'],
      ['touch waves/1/raw/README.md waves/1/notes data/raw/a', 'pass'],
    ]);
    expect(verdictOf(project, 'touch ~/archive/a').instead).toContain('out/');
  });
});

test('build output may go only when git ignores it and tracks nothing in it', () => {
  const project = fresh();
  project.git('add', '-f', 'dist/index.js');
  expectRules(project, [
    ['rm -rf dist', 'delete/recursive'],
    ['rm -rf results', 'delete/recursive'],
  ]);
  expect(ruleFor(project.configure('[guard]\ndisposable = ["res*"]'), 'rm -rf results')).toBe('pass');
});

test('a project in a temp folder is still a project', () => {
  const project = fresh();
  const { top } = project.box;
  project.box.project('../other');
  mkdirSync(`${top}/loose`);
  symlinkSync(project.path('src'), `${top}/link`);
  expectRules(project, [
    [`rm -rf ${top}/other`, 'delete/recursive'],
    [`rm -rf ${top}/link/`, 'delete/recursive'],
    [`rm -rf ${top}/*/project/src`, 'delete/recursive'],
    [`find ${top} -name '*.ts' -delete`, 'delete/recursive'],
    [`rm -rf ${top}/loose`, 'pass'],
  ]);
});

test('git rules know the branch, the refs, the aliases and the session', () => {
  const project = fresh();
  project.git('branch', 'src');
  project.git('config', 'alias.undo', 'reset --hard');
  project.git('config', 'alias.tidy', '!rm -rf');
  project.git('checkout', '-q', 'main');
  project.write({ 'data/clean/survey.csv': 'mine', 'src/index.ts': 'mine' });
  expectRules(project, [
    ['git push -f', 'git/force-push'],
    ['git undo HEAD~1', 'git/reset-hard'],
    ['git tidy src', 'delete/recursive'],
    ['git checkout src', 'pass'],
    ['git checkout data', 'git/discard'],
  ]);
  expect(ruleFor(project, 'git commit -n', { env: { ALLOW_NO_VERIFY: '1' } })).toBe('pass');
});

test('a worktree in a temp folder has throwaway files, but shares the history', () => {
  const project = withMuchToLose(fresh());
  const linked = `${project.box.top}/linked`;
  project.git('worktree', 'add', '-q', '--detach', linked);
  expectRules(project, [
    [`git -C ${linked} reset --hard`, 'pass'],
    [`git -C ${linked} stash clear`, 'git/stash-drop'],
    [`git -C ${linked} branch -D old-work`, 'git/branch-delete'],
  ]);
});

test("kubectl's current context and its namespace count", () => {
  const project = fresh();
  const contexts =
    'contexts:\n- context:\n    namespace: prod\n  name: shop\n- context:\n    cluster: a\n  name: dev\n';
  project.box.write({ '.kube/config': `${contexts}current-context: eu-prod\n` });
  expectRules(project, [
    ['kubectl delete pod a', 'kubectl/delete-production'],
    ['kubectl delete pod a --context shop', 'kubectl/delete-production'],
    ['kubectl delete pod a --context shop -n test', 'pass'],
    ['kubectl delete pod a --context dev', 'pass'],
  ]);
});

test('a generated file is refused with its real source', () => {
  const project = fresh('[[guard.generated]]\npaths = ["src/client/**"]\nsource = "Edit openapi.yaml."');
  project.write({ 'gen.js': "console.log('// Code generated by gen.js. DO NOT EDIT.');\n" });
  expect(verdictOf(project, write(project, 'src/client/a.ts')).instead).toBe('Edit openapi.yaml.');
  expect(verdictOf(project, edit(project, 'src/api.pb.go', 'api', 'b')).reason).toContain('source: api.proto');
  expect(ruleFor(project, edit(project, 'gen.js', 'log', 'info'))).toBe('pass');
});

test('a migration stays a draft until a person commits it, or with a remote, until it is pushed', () => {
  const project = fresh('[guard]\nmigrations = ["schema/steps"]');
  const names = ['app/migrations/0002_age.py', 'schema/steps/age.sql'];
  const rules = () => names.map((name) => ruleFor(project, write(project, name)));
  const files = (text) => Object.fromEntries([...names, 'app/migrations/__init__.py'].map((name) => [name, text]));
  project.commit(`chore: save\n\nBelay-Session: a`, files('1'));
  expect(rules()).toEqual(['pass', 'pass']);
  project.commit('Add age', files('2'));
  expect(rules()).toEqual(['files/migration', 'files/migration']);
  project.git('init', '-q', '--bare', '../remote.git');
  project.git('remote', 'add', 'origin', '../remote.git');
  expect(rules()).toEqual(['pass', 'pass']);
  project.git('push', '-q', 'origin', 'feature');
  expect(rules()).toEqual(['files/migration', 'files/migration']);
  expect(ruleFor(project, write(project, 'app/migrations/__init__.py'))).toBe('pass');
});

test('system Python is refused with the command to run, unless the session has the venv on its PATH', () => {
  const project = fresh().write({ '.venv/bin/python3': '#!/bin/sh\n' });
  expect(verdictOf(project, 'cd src && python3 "a b.py"').instead).toBe("Run: ../.venv/bin/python 'a b.py'");
  expect(ruleFor(project, 'python3 a.py', { env: { PATH: project.path('.venv/bin') } })).toBe('pass');
  expect(ruleFor(project.box.project('plain'), 'python3 a.py')).toBe('pass');
});

test('a new secret is refused where git would see it, and is never repeated', () => {
  const project = fresh().write({ 'old.js': githubToken(1) });
  const verdict = verdictOf(project, edit(project, 'src/index.ts', 'export', ENV_SECRET));
  expect(verdict.reason).toBe(
    'This would put a secret (the value of API_TOKEN from .env) into src/index.ts, which git does not ignore.',
  );
  expectRules(project, [
    [write(project, 'a.js', githubToken(1)), 'secrets/write'],
    [write(project, 'dist/a.js', githubToken(1)), 'pass'],
    [write(project, 'old.js', `// tidied\n${githubToken(1)}`), 'pass'],
  ]);
  expect(verdictOf(project, write(project, '.env.local', githubToken(2))).instead).toContain('.gitignore');
});

test('personal settings may change, but not so that the hooks stop', () => {
  const project = fresh();
  const change = (oldText, newText) => edit(project.box, '.claude/settings.json', oldText, newText);
  expectRules(project, [
    [change('{', '{"model": "opus",'), 'pass'],
    [change('{', '{"disableAllHooks": true,'), 'belay/hooks-off'],
    [change('Bash|Monitor', 'Monitor'), 'belay/hooks-off'],
    [change('{', '{,'), 'belay/hooks-off'],
  ]);
});

describe("the user's own rules", () => {
  const config = `
    [[guard.command]]
    id = "user/publish"
    program = "npm"
    args = ["publish"]
    unless = ["--dry-run"]
    reason = "Publishing is done by hand."
    [[guard.content]]
    paths = ["**/*.py"]
    pattern = '^from \\S+ import \\*'
    reason = "Import names one by one."
    [[guard.content]]
    paths = ["slow.txt"]
    pattern = '^(a+)+$'
    reason = "Never reached."
    [[guard.require]]
    file = "PLAN.md"
    paths = ["analysis"]
    reason = "Write the plan first."`;

  test('go by command, content and a file that must exist', () => {
    const project = fresh(config);
    expectRules(project, [
      ['cd src && env A=1 npm publish --tag next', 'user/publish'],
      ['npm publish --dry-run; echo npm publish', 'pass'],
      [write(project, 'src/a.py', 'import os\nfrom x import *\n'), 'user/content-1'],
      ["cat > a.py <<'E'\nfrom x import *\nE", 'user/content-1'],
      [write(project, 'a.md', 'from x import *\n'), 'pass'],
      [write(project, 'analysis/fit.R'), 'user/require-1'],
    ]);
    expect(ruleFor(project.write({ 'PLAN.md': '' }), write(project, 'analysis/fit.R'))).toBe('pass');
  });

  test('a pattern that does not end is a denial that names the limit', () => {
    const project = fresh(config);
    expect(verdictOf(project, write(project, 'slow.txt', `${'a'.repeat(60)}b`)).reason).toContain('limit of 1 second');
  });
});
