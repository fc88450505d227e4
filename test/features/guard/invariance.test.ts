import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shellWord } from '../../../lib/core/text/shape.ts';
import { CASES, EXAMPLES, ruleFor, sharedProject } from './support.ts';

const shared = sharedProject();
const COMMANDS = [...CASES, ...EXAMPLES].map(({ command }) => command);
const RUNS = { seed: 4, numRuns: 1500 };

const WRAPPINGS = [
  (line) => `(\n${line}\n)`,
  (line) => `{\n${line}\n} 2>/dev/null`,
  (line) => `true && {\n${line}\n}`,
  (line) => `if true; then\n${line}\nfi`,
  (line) => `for once in 1; do\n${line}\ndone`,
  (line, depth) => `wrapped${depth}() {\n${line}\n}; wrapped${depth}`,
  (line) => `captured=$(\n${line}\n)`,
  (line) => `eval ${shellWord(line)}`,
  (line) => `env A=1 timeout -k 1 5 nice -n 3 bash -c ${shellWord(line)}`,
  (line) => `sudo -u me nohup sh -c "${line.replace(/["$`\\]/g, '\\$&')}"`,
  (line, depth) => `bash <<'END${depth}'\n${line}\nEND${depth}`,
  (line) => `printf %s ${shellWord(line)} | sh`,
];

const QUOTINGS = [
  (word) => word,
  (word) => `'${word}'`,
  (word) => `"${word}"`,
  (word) => `$'${word}'`,
  (word) => `\\${word}`,
  (word) => `${word.slice(0, 1)}""${word.slice(1)}`,
];

test('wrapping a command never changes its verdict', () => {
  const wrappings = fc.array(fc.constantFrom(...WRAPPINGS), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(fc.constantFrom(...COMMANDS), wrappings, (command, wraps) => {
      const wrapped = wraps.reduce((line, wrap, depth) => wrap(line, depth), command);
      expect(ruleFor(shared.project, wrapped), wrapped).toBe(ruleFor(shared.project, command));
    }),
    RUNS,
  );
});

test('requoting a command never changes its verdict', () => {
  const plain = COMMANDS.filter((command) => /^[a-z./][\w ./:+@=-]*$/.test(command));
  const quotings = fc.infiniteStream(fc.constantFrom(...QUOTINGS));
  fc.assert(
    fc.property(fc.constantFrom(...plain), quotings, (command, quotes) => {
      const requoted = command.replace(/\S+/g, (word) =>
        word.startsWith('/home/user') ? word : quotes.next().value(word),
      );
      expect(ruleFor(shared.project, requoted), requoted).toBe(ruleFor(shared.project, command));
    }),
    RUNS,
  );
});
