import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { setUp } from '../support/repo.ts';

const NODE_PATH = '.claude/hooks/belay/node-path';

const UNFIT = [
  ['no longer starts', () => 'echo "dyld[1]: Library not loaded" >&2; exit 134'],
  ['is 22.2', (box) => `exec '${process.execPath}' --require '${box.path('as-22.2.cjs')}' "$@"`],
];

function withUnfitNode(body) {
  const context = setUp();
  const { box } = context;
  box.write({
    'as-22.2.cjs': `delete process.getBuiltinModule;
      Object.defineProperty(process, 'version', { value: 'v22.2.0' });
      Object.defineProperty(process.versions, 'node', { value: '22.2.0' });
      process.execPath = __dirname + '/bin/node';`,
    'bin/node': `#!/bin/sh\n${body(box)}\n`,
    [NODE_PATH]: `${box.path('bin/node')}\n`,
    '.nvm/versions/node/v24.0.0/bin/node': `#!/bin/sh\nexec '${process.execPath}' "$@"\n`,
  });
  return { ...context, env: { PATH: `${box.path('bin')}:${box.env.PATH}` } };
}

test.each(UNFIT)('for a hook, a remembered Node that %s gives way to another', async (_, body) => {
  const { box, project, env } = withUnfitNode(body);
  const { block } = await project.session({ env }).check('Bash', { command: 'git reset --hard' });
  expect([block, dirname(box.read(NODE_PATH))]).toEqual([
    expect.stringContaining('git/reset-hard'),
    dirname(process.execPath),
  ]);
});

test.each(UNFIT)('for the command, a remembered Node that %s gives way to another', (_, body) => {
  const { box, project, env } = withUnfitNode(body);
  expect(project.run(box.places.commandLink, ['status'], { env })).toMatchObject({ status: 0, stderr: '' });
});
