import { join } from 'node:path';
import { ROOT } from '../test/support/home.ts';

export const BASELINE = join(ROOT, 'bench/baseline');
const WARM_UP = 15;

export function timed(action) {
  const started = performance.now();
  const result = action();
  return { ms: performance.now() - started, result };
}

export function quantile(samples, share) {
  return samples.toSorted((a, b) => a - b)[Math.floor((samples.length - 1) * share)];
}

/**
 * Runs the sides in turn, in an order that rotates, and returns each one's times. A side gets the round's number, sets
 * it up untimed, and returns what to time, which may have an untimed `after`.
 */
export async function race(rounds, sides) {
  const names = Object.keys(sides);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  const warmUp = Math.min(WARM_UP, Math.ceil(rounds / 4));
  for (let round = 0; round < rounds + warmUp; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length];
      const run = await sides[name](round);
      const { ms } = timed(run);
      await run.after?.();
      if (round >= warmUp) samples[name].push(ms);
    }
  }
  return samples;
}

/** A line for each peer. A goal is a ratio, or `{ plus }` milliseconds. */
export function compare(samples, goals) {
  const median = (name) => quantile(samples[name], 0.5);
  const show = (name) => `${name} ${median(name).toFixed(1)} / ${quantile(samples[name], 0.95).toFixed(1)}`;
  return Object.entries(goals).map(([peer, goal]) => {
    const [figure, limit] = goal.plus
      ? [median('belay') - median(peer), goal.plus]
      : [median('belay') / median(peer), goal];
    const result = goal.plus ? `+${figure.toFixed(1)} ms` : `${figure.toFixed(2)}x`;
    return `${show('belay').padEnd(22)} ${show(peer).padEnd(30)} ${result.padEnd(9)} ${figure <= limit ? 'meets' : 'MISSES'} ${limit}`;
  });
}

/** What to time for a hook: its registered command as a whole process, which must give an answer that `isRight`. */
export function hookRun(
  session,
  event,
  fields,
  { command = session.command(event), shell = '/bin/sh', env, isRight = isClean } = {},
) {
  const options = { cwd: session.cwd, env: { ...session.env, ...env }, input: session.payload(event, fields) };
  return () => {
    const result = session.box.run(shell, ['-c', command], options);
    if (!isRight(result)) throw new Error(`${command}: exit ${result.status}: ${result.stdout}${result.stderr}`);
  };
}

function isClean({ status, stdout }) {
  return status === 0 && !stdout.includes('failed');
}
