#!/usr/bin/env node
// Loads the bundle through V8's code cache, which saves more time than a hook's work takes.
import { closeSync, fstatSync, mkdirSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

/** The build fills this in. */
declare const OWN_BUNDLES: string[];

if (!process.getBuiltinModule) {
  process.stderr.write(
    `belay: Node ${process.version} cannot run belay. It needs 20.19 or newer, apart from 21 to 22.2.\n`,
  );
  process.exit(1);
}

const [, , mode, event = ''] = process.argv;
const role = mode === '--hook' ? event.replace(/\W/g, '') : mode === '--worker' ? 'worker' : 'command';
const bundle = join(__dirname, `${OWN_BUNDLES.includes(role) ? role : 'belay'}.cjs`);
const descriptor = openSync(bundle, 'r');
const { ino, mtimeMs } = fstatSync(descriptor);
const source = readFileSync(descriptor).toString('latin1');
closeSync(descriptor);

// A cache for each event holds just the functions which that event calls.
const cacheFile = join(__dirname, 'cache', `${role}-${process.version}-${ino}-${mtimeMs}`);
const cachedData = ifPossible(() => readFileSync(cacheFile));
const script = new Script(source, { filename: bundle, cachedData });

const cachedSize = cachedData && !script.cachedDataRejected ? cachedData.length : 0;
// Nobody waits for a hook's process once it has replied, so it can add the functions that no earlier run called.
if (cachedSize === 0 || role !== 'command') process.once('exit', () => ifPossible(writeCache));
script.runInThisContext()(require, __dirname, bundle);

function writeCache(): void {
  const data = script.createCachedData();
  if (data.length < cachedSize * 1.01) return;
  // Not recursive: an uninstall must not leave the program's folder behind.
  ifPossible(() => mkdirSync(dirname(cacheFile)));
  // Flushed, since V8 runs a cache without checking that it is whole.
  writeFileSync(`${cacheFile}.${process.pid}`, data, { flush: true });
  renameSync(`${cacheFile}.${process.pid}`, cacheFile);
}

/** The cache is optional, and the program's folder may be read-only. */
function ifPossible<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
