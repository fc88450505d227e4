import { sleep } from '../lib/core/system/waiting.ts';
import { command, typescript } from './inputs.ts';
import { hookRun } from './timing.ts';

/** The worker's resident memory over 10,000 events: calls with their results, and a turn to every hundred. */
async function workerMemory(box, limit, withPrettier) {
  // A project that uses prettier has it loaded before any edit.
  const project = box.project('project', { files: withPrettier ? { '.prettierrc': '{}' } : {} });
  const session = project.session();
  await session.start();
  const worker = session.worker();
  const readings = [];
  for (let n = 0; n < 5000; n++) {
    hookRun(session, 'PreToolUse', { tool_input: { command: command(n) } }, { isRight: () => true })();
    if (withPrettier && n % 10 === 0) await session.write(`src/f${n % 200}.ts`, typescript(n));
    else hookRun(session, 'PostToolUse')();
    if (n % 50 === 0) await session.turn({ 'notes.txt': `${n}` });
    if (n % 1250 !== 1249) continue;
    await sleep(500);
    readings.push(Math.round(Number(box.run('ps', ['-o', 'rss=', '-p', String(worker)]).stdout) / 1024));
  }
  if (session.worker() !== worker) throw new Error('The worker was replaced.');
  return `MB after each 2,500 events: ${readings.join(', ')}   ${readings.at(-1) <= limit ? 'meets' : 'MISSES'} ${limit}`;
}

export const memoryCases = {
  'worker memory alone': (box) => workerMemory(box, 100, false),
  'worker memory with prettier': (box) => workerMemory(box, 200, true),
};
