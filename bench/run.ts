import { availableParallelism, cpus } from 'node:os';
import { Sandbox } from '../test/support/home.ts';
import { memoryCases } from './memory.ts';
import { peerCases } from './peers.ts';
import { realClientCases } from './real-client.ts';
import { scalingCases } from './scaling.ts';
import { sessionCases } from './session.ts';

const words = process.argv.slice(2);
console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}. Times in ms, median / p95.\n`,
);

for (const [name, measure] of Object.entries({
  ...sessionCases,
  ...realClientCases,
  ...peerCases,
  ...memoryCases,
  ...scalingCases,
})) {
  if (words.length > 0 && !words.some((word) => name.includes(word))) continue;
  const box = new Sandbox('home', true).install().personal('notify.desktop = false');
  try {
    for (const line of [await measure(box)].flat()) console.log(`${name.padEnd(30)} ${line}`);
  } finally {
    await box.remove();
  }
}
