// Real zsh runs each line on a sandbox's files, and the model must have foreseen every file that it changed.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Unreadable } from '../../../lib/core/shell/limits.ts';
import { understand } from '../../../lib/core/shell/model.ts';
import { mayName } from '../../../lib/core/shell/paths.ts';
import { createSystem } from '../../../lib/core/system/system.ts';
import { recordFacts } from '../../../lib/core/verdict/facts.ts';
import { machineOf } from '../../../lib/features/guard/machine.ts';
import { hasTool } from '../../support/home.ts';
import { sandbox } from '../../support/sandbox.ts';

const FILES = { 'a.ts': 'old', 'b.py': 'old', 'c.log': 'old' };

const read = (line, { dir, env }) => understand(line, dir, machineOf(recordFacts(createSystem(env)), '/nowhere'));

test
  .skipIf(!hasTool('zsh'))
  .each([
    'rm *.log(N)',
    'rm *.log(.om[1])',
    'rm *.(ts|py)',
    'rm (a|b).*',
    'files=(*.ts(N)); rm $files',
    'echo "$(ls *.log(N))" > /dev/null; rm a.ts',
    'n=$(rm *.log(N))',
    'echo x >! a.ts',
    'echo x >>!a.ts',
    'echo x &>! a.ts',
    'echo x >>| a.ts',
    'cat =(rm b.py)',
    'for f in *.py(N); do rm $f; done',
    'for f (a.ts b.py) rm $f',
    'for f (a.ts b.py) { rm $f }',
    'foreach f (a.ts b.py)\nrm $f\nend',
    '{ rm a.ts } always { rm b.py }',
    "cat <<'E' >! a.ts\nit's >! b.py\nE",
    'echo ">! b.py" \'(N)\' >! a.ts',
  ])('%j', (line) => {
  const box = sandbox();
  const folder = box.at(box.path('work')).write(FILES);
  const { changes } = read(line, folder);
  folder.check(folder.run('zsh', ['-f', '-c', line]));
  const names = [...new Set([...Object.keys(FILES), ...readdirSync(folder.dir), '!'])];
  const changed = names.filter((name) => (folder.has(name) ? folder.read(name) : undefined) !== FILES[name]);
  expect(names.filter((name) => changes.some(({ path }) => mayName(path, folder.path(name))))).toEqual(changed);
});

test('a qualifier that runs code cannot be read', () => {
  expect(() => read("ls *.log(e:'rm a':)", { dir: '/nowhere', env: {} })).toThrow(Unreadable);
});
