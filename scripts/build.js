// Builds dist/, which is the whole program: `belay install` copies it as it is.
import { chmodSync, cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { noticesFor } from './notices.js';

/** These events often run without a worker, and V8 loads a smaller file sooner. */
const OWN_BUNDLES = { SessionStart: 'session-start.ts', PreToolUse: 'pre-tool-use.ts' };

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');
const clients = join(root, 'lib', 'core', 'host');
const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  mainFields: ['module', 'main'],
  legalComments: 'none',
  logLevel: 'warning',
};

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);

const { inputs } = await bundle('belay');
for (const [event, handler] of Object.entries(OWN_BUNDLES)) await bundle(event, onlyHook(handler));
const entryPoints = { start: 'lib/start.ts', 'prettier-thread': 'lib/features/format/tools/prettier-thread.ts' };
const define = { OWN_BUNDLES: JSON.stringify(Object.keys(OWN_BUNDLES)) };
await build({ ...common, entryPoints, define, outdir: 'dist', outExtension: { '.js': '.cjs' } });

cpSync(join(root, 'hooks', 'launcher'), dist, { recursive: true });
for (const id of readdirSync(clients).filter((name) => !name.includes('.')))
  cpSync(join(clients, id, 'launcher.sh'), join(dist, `client-${id}.sh`));
for (const name of ['contexts', 'LICENSE']) cpSync(join(root, name), join(dist, name), { recursive: true });
for (const name of ['start.cjs', 'belay.sh']) chmodSync(join(dist, name), 0o755);
writeFileSync(join(dist, 'NOTICES.txt'), noticesFor(root, Object.keys(inputs)));

async function bundle(name, ...plugins) {
  const { metafile, outputFiles } = await build({
    ...common,
    plugins,
    entryPoints: ['lib/main.ts'],
    outfile: `dist/${name}.cjs`,
    write: false,
    minify: true,
    lineLimit: 200,
    metafile: true,
    // Read only after a crash, so that its stack points into the source.
    sourcemap: 'external',
    sourcesContent: false,
    // start.cjs runs the bundle as a script, in which there is no import().
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: {
      js: '(function (require, __dirname, __filename) { "use strict"; const bundleUrl = `file://${encodeURI(__filename)}`;',
    },
    footer: { js: '})' },
  });
  // esbuild leaves regular expressions as written. As pure ASCII the bundle loads without being decoded.
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  for (const { path, text } of outputFiles) writeFileSync(path, text.replace(/[\u0080-\uFFFF]/g, escape));
  return metafile;
}

/** Leaves out the command line, the worker and the other events' handlers. */
function onlyHook(handler) {
  const isLeftOut = ({ kind, importer, path }) =>
    kind === 'dynamic-import' &&
    ['lib/main.ts', 'hooks/dispatch.ts', 'hooks/pre-tool-use.ts'].some((file) => importer === join(root, file)) &&
    !['one-shot.ts', handler].includes(basename(path));
  return {
    name: 'only-hook',
    setup: ({ onResolve }) => onResolve({ filter: /\.ts$/ }, (found) => (isLeftOut(found) ? { external: true } : null)),
  };
}
