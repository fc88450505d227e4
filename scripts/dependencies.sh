#!/bin/sh
# Installs the locked dependencies, unless they are there already.
set -eu
cd "$(dirname "$0")/.."
cmp -s package-lock.json node_modules/.installed-lock.json && exit 0
# The last three undo what an enclosing `npm install --global` or `npm pack --dry-run` passes down.
npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error --global=false --location=project \
  --dry-run=false --prefix "$PWD" >&2
cp package-lock.json node_modules/.installed-lock.json
