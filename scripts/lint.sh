#!/bin/sh
set -eu
cd "$(dirname "$0")/.."
PATH=$PWD/node_modules/.bin:$PWD/.tools/bin:$PATH
prettier --check --cache --log-level warn .
oxlint --type-aware --deny-warnings hooks lib
oxlint --deny-warnings --ignore-pattern hooks --ignore-pattern lib
tsc
if command -v shellcheck >/dev/null; then shellcheck -x install.sh .ci/run hooks/launcher/*.sh lib/core/host/*/*.sh scripts/*.sh; fi
