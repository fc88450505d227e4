#!/bin/sh
# Sets up, lints, builds and tests. Arguments go to vitest.
set -eu
cd "$(dirname "$0")/.."
scripts/dependencies.sh
scripts/test-tools.sh
scripts/lint.sh
exec node_modules/.bin/vitest run "$@"
