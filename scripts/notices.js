import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licence of every package that has a file among the bundle's inputs. */
export function noticesFor(root, inputs) {
  const folders = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...folders].map((folder) => noticeOf(join(root, folder))).sort((a, b) => (a < b ? -1 : 1));
  return (
    ['belay bundles the libraries below, each under its own licence.', ...notices].join(`\n\n${'='.repeat(79)}\n`) +
    '\n'
  );
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const stated = `The package ships no licence file. Its author: ${author?.name ?? author}.`;
  return `${name} ${version} (${license})\n\n${texts.join('\n\n') || stated}`;
}
