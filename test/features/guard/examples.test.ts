import { expect, test } from 'vitest';
import { RULES } from '../../../hooks/rules.ts';
import { startDebugging } from '../../../lib/core/system/debug.ts';
import { replayFacts } from '../../../lib/core/verdict/facts.ts';
import { decide } from '../../../lib/features/guard/decide.ts';
import { GUARD_RULES } from '../../../lib/features/guard/rules.ts';
import { forJournal } from '../../../lib/features/guard/stored.ts';
import { CASES, decideIn, ENV_SECRET, EXAMPLES, ruleFor, sharedProject, verdictOf } from './support.ts';

const shared = sharedProject();
const withSecret = (command) => command.replaceAll('<secret>', ENV_SECRET);

test.each(CASES)('$id: $why', ({ command, expect: label }) => {
  expect(verdictOf(shared.project, command).action, command).toBe(label === 'allow' ? 'pass' : 'deny');
});

test.each(EXAMPLES)('$rule: $command', ({ rule, denied, command }) => {
  expect(ruleFor(shared.project, withSecret(command)), command).toBe(denied ? rule : 'pass');
});

test.each(GUARD_RULES)('$id has examples of both kinds', ({ id }) => {
  expect(new Set(EXAMPLES.filter(({ rule }) => rule === id).map(({ denied }) => denied)).size).toBe(2);
});

test('what the journal keeps of each example gives the same verdict again', () => {
  for (const { command } of [...CASES, ...EXAMPLES]) {
    const { verdict, model, call, facts, config } = decideIn(shared.project, withSecret(command));
    const { stored, incomplete } = forJournal(call, { verdict, model, faults: [] });
    const answers = JSON.parse(JSON.stringify(facts.answers()));
    expect(incomplete ? verdict : decide(stored, replayFacts(answers), config, RULES).verdict, command).toEqual(
      verdict,
    );
  }
});

test('only a call that could lose something starts git', () => {
  const startsGit = (command) => {
    const log = [];
    startDebugging((line) => log.push(line));
    ruleFor(shared.project, command);
    return log.some((line) => line.startsWith('start child git'));
  };
  const ordinary = [
    'ls',
    'npm test',
    'git status',
    'git commit -am x',
    'git switch main',
    'echo x > src/app.ts',
    'rm src/draft.ts',
  ];
  expect([...ordinary, 'git restore src/app.ts'].filter(startsGit)).toEqual(['git restore src/app.ts']);
});
