import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../../hooks/rules.ts';
import { parseLayer } from '../../../lib/core/config/parse.ts';
import { RULE_IDS } from '../../../lib/core/config/rule-ids.ts';
import { FEEDBACK_RULES } from '../../../lib/features/research/feedback.ts';
import { ROOT, sandbox } from '../../support/sandbox.ts';
import { typicalProject } from './support.ts';

const ALL = [...RULES, ...FEEDBACK_RULES];

test('explain shows the verdict and what was understood, and runs nothing', () => {
  const project = typicalProject(sandbox());
  const { status, stdout } = project.belay('explain', '--', 'cd data && sudo rm -r raw');
  expect(status).toBe(1);
  expect(stdout).toContain('deny (files/readonly)');
  expect(stdout).toContain(`rm -r raw (in ${project.path('data')}; through sudo)`);
  expect(stdout).toContain(`delete ${project.path('data/raw')} and all below it`);
  expect(project.has('data/raw/survey.csv')).toBe(true);
  expect(project.json('explain', '--', 'git', 'commit', '-m', 'a; rm -rf src')).toMatchObject({
    action: 'pass',
    commands: [{ program: 'git' }],
  });
  expect(project.box.belay('explain', 'ls').stdout).toContain('not opted in');
  expect(project.belay('explain').status).toBe(2);
});

test('rules lists each rule with its state', () => {
  const config =
    '[guard.rules]\n"git/clean" = "ask"\n"user/gone" = "off"\n[[guard.command]]\nprogram = "yarn"\nreason = "Use npm."';
  const project = sandbox().project('project', { config });
  const states = Object.fromEntries(project.json('rules').map(({ id, state }) => [id, state]));
  expect(states).toMatchObject({
    'git/clean': 'ask',
    'git/discard': 'deny',
    'user/command-1': 'deny',
    'research/no-stale-canon': 'off',
  });
  expect(project.belay('rules').stdout).toContain('names user/gone, but no rule has that id');
});

test('the configuration knows every rule, and suggests one for a misspelling', () => {
  expect(RULE_IDS.toSorted()).toEqual(ALL.map(({ id }) => id).sort());
  expect(() => parseLayer('[guard.rules]\n"git/branch-delte" = "ask"', 'f', 'project')).toThrow(
    'Did you mean "git/branch-delete"?',
  );
});

test('docs/rules.md has a row for every rule', () => {
  const page = readFileSync(join(ROOT, 'docs/rules.md'), 'utf8');
  const rows = [...page.matchAll(/^\| `([\w/-]+)` +\| (.*?) +\|/gm)].map(([, id, summary]) => [
    id,
    summary.replaceAll('`', ''),
  ]);
  expect(rows).toEqual(ALL.map(({ id, summary }) => [id, summary]));
});
