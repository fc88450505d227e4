// Treats every tracked file of some repositories as new, and lists those that would be held for a secret.
import { execFileSync } from 'node:child_process';
import { isSecretFile } from '../lib/core/secrets/names.ts';
import { findSecrets } from '../lib/core/secrets/scan.ts';

const BATCH = 500;

for (const repository of process.argv.slice(2)) {
  const git = (args: string[], input?: string) =>
    execFileSync('git', ['-C', repository, ...args], { input, maxBuffer: 2 ** 30 });
  const listed = String(git(['ls-tree', '-rz', 'HEAD'])).matchAll(/(?<=^|\0)100\d+ blob (\w+)\t([^\0]+)/g);
  const files = [...listed].map(([, id = '', path = '']) => ({ id, path }));
  let [read, held] = [0, 0];
  for (let first = 0; first < files.length; first += BATCH) {
    const batch = files.slice(first, first + BATCH);
    const output = git(['cat-file', '--batch'], batch.map(({ id }) => `${id}\n`).join(''));
    let offset = 0;
    for (const { path } of batch) {
      const start = output.indexOf('\n', offset) + 1;
      const size = Number(output.toString('latin1', offset, start).split(' ')[2]);
      offset = Number.isNaN(size) ? start : start + size + 1;
      if (Number.isNaN(size)) continue;
      read++;
      const [secret] = findSecrets(output.toString('utf8', start, start + size), path);
      const reason = isSecretFile(path) ? 'its name' : secret && `line ${secret.line}, ${secret.kind}`;
      if (!reason) continue;
      held++;
      console.log(`  ${path}: ${reason}`);
    }
  }
  console.log(`${repository} at ${String(git(['rev-parse', '--short', 'HEAD'])).trim()}: ${held} of ${read} held`);
}
