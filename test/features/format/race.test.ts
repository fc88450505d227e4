import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

/** Someone saves the file after belay's last look at it, in the instant before the formatted text takes its place. */
const LAST_INSTANT = `const fs = require('node:fs'), { renameSync } = fs;
fs.renameSync = (from, to) => {
  if (String(from).endsWith('.belay') && String(to).endsWith('a.js')) fs.writeFileSync(to, 'theirs');
  renameSync(from, to);
};`;

test("a write in the formatter's last instant is kept", async () => {
  const box = sandbox().write({ 'race.cjs': LAST_INSTANT });
  const project = box.project();
  await project.session({ env: { NODE_OPTIONS: `--require ${box.path('race.cjs')}` } }).write('a.js', 'a  =  1\n');
  expect([project.read('a.js'), project.git('status', '--porcelain')]).toEqual(['theirs', '?? a.js']);
});
