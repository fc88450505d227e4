#!/bin/sh
# Sets up and runs the benchmark. With words as arguments, only the cases whose names hold one. Needs jq.
set -eu
cd "$(dirname "$0")/.."
command -v jq >/dev/null || { echo 'The baseline hooks need jq.' >&2 && exit 1; }
scripts/dependencies.sh
scripts/test-tools.sh
[ -x .tools/peers/node_modules/.bin/prettierd ] ||
  npm install --prefix .tools/peers --ignore-scripts --loglevel=error cc-safety-net@2.4.5 @fsouza/prettierd@0.29.0
node scripts/build.js
# Bundled, because Node 20 cannot run TypeScript. Two folders deep, as the tests' sandbox is, which it shares.
node_modules/.bin/esbuild bench/run.ts --bundle --packages=external --platform=node --format=esm --log-level=warning \
  --outfile=dist/cache/bench.js
unset NODE_EXTRA_CA_CERTS
exec node dist/cache/bench.js "$@"
