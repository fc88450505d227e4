import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Unreadable } from '../../../lib/core/shell/limits.ts';
import { understand } from '../../../lib/core/shell/model.ts';
import { Options } from '../../../lib/core/shell/options.ts';
import { matchesWildcard, mayName } from '../../../lib/core/shell/paths.ts';
import { shown } from '../../../lib/core/shell/types.ts';
import { createSystem } from '../../../lib/core/system/system.ts';
import { recordFacts } from '../../../lib/core/verdict/facts.ts';
import { machineOf } from '../../../lib/features/guard/machine.ts';

const ENV = { HOME: '/nowhere/home', PATH: '/usr/bin:/bin' };
const read = (line) => understand(line, '/nowhere/work', machineOf(recordFacts(createSystem(ENV)), '/nowhere/scratch'));

describe('words expand as they do in bash', () => {
  test.each([
    ['', `a 'b c' "d e" f\\ g $'h\\ti' ''`],
    ['x="1 2"', '$x "$x" a${x}b'],
    ['x=', '$x "$x" ${x:-d} ${x-d} ${x:+p}'],
    ['f=dir/sub/a.tar.gz', '${f%.*} ${f%%.*} ${f#*/} ${f##*/} ${f/a/b} ${f//./_}'],
    ['l=(a "b c"); l+=(d)', '"${l[@]}" ${l[1]} $l'],
    ['set -- a "b c" d; shift', '"$@" $2'],
    ['', 'a{b,c{d,e}}f {1..3} {a..c} "{x,y}" {x} x{,.bak} {"p q",r}'],
    ['', '~ ~/a "~" a~'],
    ['', '"$(echo a b)" $(printf "%s\\n" c d) `basename /a/b.c .c` "$(dirname /a/b)"'],
    ['x=1; (x=2); f() { local x=3; }; f; x+=4', '$x'],
  ])('%s; %s', (setup, words) => {
    const line = `${setup}\nprintf '%s\\0' ${words}`;
    const printed = execFileSync('bash', ['-c', line], { env: ENV, encoding: 'utf8' });
    expect(read(line).commands.at(-1).args.slice(1)).toEqual(printed.split('\0').slice(0, -1));
  });
});

test('a command is seen without its wrappers, with its folder and variables', () => {
  expect(read('cd sub && sudo -u me env A=1 timeout -k 1 5 uv run --with x ./tool -v').commands).toMatchObject([
    {
      program: 'tool',
      args: ['-v'],
      cwd: '/nowhere/work/sub',
      env: { A: '1' },
      wrappers: ['sudo', 'env', 'timeout', 'uv run'],
    },
  ]);
});

test('a cd that may fail leaves two folders', () => {
  expect(read('cd sub; ls').commands.map(({ cwd }) => cwd)).toEqual(['/nowhere/work/sub', '/nowhere/work']);
});

test.each([
  ['python3.12 -u -c "x = 1"', { code: { language: 'python', text: 'x = 1' } }],
  ["Rscript -e 'a' -e 'b'", { code: { language: 'r', text: 'a\nb' } }],
  ["julia <<'E'\nplot()\nE", { code: { language: 'julia', text: 'plot()\n' } }],
  ['R CMD BATCH --no-save fit.R', { script: { language: 'r', path: '/nowhere/work/fit.R' } }],
  ['stata-mp -b do fit.do', { script: { language: 'stata', path: '/nowhere/work/fit.do' } }],
  ['uv run /tmp/a.py', { script: { language: 'python', path: '/tmp/a.py' } }],
])('what an interpreter runs: %s', (line, expected) => {
  expect(read(line).commands[0]).toMatchObject(expected);
});

test('a redirect carries the text that is written, with unknown stretches marked', () => {
  const [change] = read('x=1; cat >> out <<E\n$x $(curl a)\nE').changes;
  expect(change).toMatchObject({ kind: 'write', path: '/nowhere/work/out', partial: true });
  expect(shown(change.text)).toBe('1 …\n');
});

describe('a command that cannot be followed says why', () => {
  const nested = (open, close, depth) => `${open.repeat(depth)}ls${close.repeat(depth)}`;
  test.each([
    ['echo "a', 'does not parse'],
    ['echo $(if true)', 'does not parse'],
    [`bash -c 'echo "a'`, 'does not parse'],
    [`echo ${'é'.repeat(600_000)}`, '1 MB'],
    [nested('( ', ' )', 65), '64 levels'],
    [nested('echo $(', ')', 5000), '64 levels'],
    [`${'sudo '.repeat(100)}ls`, '64 levels'],
    [`echo ${'{a,b}'.repeat(30)}`, 'brace expansion'],
    [`x=aaaaaaaa; ${'x=$x$x; '.repeat(40)}`, 'expanded text'],
    [`${'for i in {a..z}; do '.repeat(6)}ls${'; done'.repeat(6)}`, 'steps'],
  ])('%#', (line, cause) => {
    expect(() => read(line)).toThrow(cause);
  });

  test('64 levels are within the limit', () => {
    expect(read(nested('( ', ' )', 64)).commands).toHaveLength(1);
  });
});

test('no input crashes the model', () => {
  const pieces =
    `rm -rf cd find xargs sed -i tar cp git eval bash -c python3 Rscript -e env sudo for in do done if then fi while read
    case esac f() { } ( ) $( \` " ' \\ ; && || | & > >> < <<E <<< E $x \${x%a} \${x[@]} $@ x=1 x=( {a,b} {1..3} * [ ]] [[ (( )) ~ .. / -- {} -exec
    open( . + constructor __proto__ trap mktemp printf %s shift set`.split(/\s+/);
  const piece = fc.oneof(
    { weight: 9, arbitrary: fc.constantFrom(...pieces, '\n', '\0') },
    fc.string({ unit: 'binary' }),
  );
  const line = fc
    .array(fc.tuple(piece, fc.constantFrom(' ', ' ', '')), { maxLength: 12 })
    .map((parts) => parts.flat().join(''));
  const isHandled = (text) => {
    try {
      return Array.isArray(read(text).commands);
    } catch (error) {
      if (error instanceof Unreadable) return true;
      throw error;
    }
  };
  const asCode = (text) => `python3 -c '${text.replaceAll("'", '"')}'`;
  fc.assert(
    fc.property(line, (text) => void expect([text, asCode(text)].every(isHandled)).toBe(true)),
    { seed: 4, numRuns: 5000 },
  );
});

test('options are read as getopt reads them', () => {
  const options = new Options(['-am', '-n', 'a', '--har', '--out=x', '--', '-f'], { valued: 'm' });
  expect(options.operands).toEqual(['a', '-f']);
  expect(['a', 'n', 'f', 'hard', 'hard~'].map((name) => options.has(name))).toEqual([true, false, false, false, true]);
  expect([options.value('m'), options.value('out')]).toEqual(['-n', 'x']);
});

test('patterns match as in the shell, and a hostile one ends', () => {
  expect(mayName('/a/**/*.c', '/a/b/c/d.c')).toBe(true);
  expect(mayName('/a/*', '/a/.hidden')).toBe(false);
  expect([mayName('/a/[b-d]', '/a/c/d'), mayName('/a/[b-d]', '/a/c/d', true)]).toEqual([false, true]);
  expect(matchesWildcard('a'.repeat(200), `${'*a'.repeat(50)}b`)).toBe(false);
});
