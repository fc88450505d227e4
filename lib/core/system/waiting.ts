export function sleep(ms: number): Promise<void> {
  return new Promise((done) => setTimeout(done, ms));
}

/** Polls until the condition holds. False when the time ran out first. */
export async function waitUntil(condition: () => boolean | Promise<boolean>, timeoutMs: number): Promise<boolean> {
  for (let waited = 0, pause = 1; !(await condition()); waited += pause, pause = Math.min(pause * 2, 50)) {
    if (waited >= timeoutMs) return false;
    await sleep(pause);
  }
  return true;
}

/** Like `Promise.all` over `map`, with at most `width` under way at once. */
export async function mapLimited<T, R>(items: T[], width: number, work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const lane = async () => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: Math.min(width, items.length) }, lane));
  return results;
}

/** Makes the value when it is first asked for. */
export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: make() }).value;
}

/** Waits for `work`, but no longer than this. */
export async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise<undefined>((done) => (timer = setTimeout(() => done(undefined), Math.max(ms, 0))));
  return Promise.race([work, timeUp]).finally(() => clearTimeout(timer));
}
