#!/bin/sh
# Puts the real tools that the tests drive into .tools/bin. One that cannot be had is named, and fails a CI run.
set -u
cd "$(dirname "$0")/.." || exit 1
tools=$PWD/.tools
client_version=2.1.358
mkdir -p "$tools/bin"

link_first() {
  name=$1
  shift
  for candidate in "$@"; do
    [ -x "$candidate" ] && ln -sf "$candidate" "$tools/bin/$name" && return
  done
  return 1
}

from_conda() {
  for conda in micromamba mamba conda; do
    command -v "$conda" >/dev/null && "$conda" create -q -y -p "$tools/$1" -c conda-forge "$1" >/dev/null && return
  done
  return 1
}

from_pypi() {
  [ "$1" = ruff ] && python3 -m venv "$tools/$1" && "$tools/$1/bin/pip" -q install "$1"
}

provide() {
  [ -x "$tools/bin/$1" ] || link_first "$1" "$(command -v "$1")" ||
    { { from_conda "$1" || from_pypi "$1"; } && link_first "$1" "$tools/$1/bin/$1"; }
}

provide_client() {
  [ -x "$tools/bin/claude" ] &&
    grep -q "\"$client_version\"" "$tools/client/node_modules/@anthropic-ai/claude-code/package.json" && return
  npm install --prefix "$tools/client" --ignore-scripts --no-audit --no-fund --loglevel=error \
    "@anthropic-ai/claude-code@$client_version" && link_first claude "$tools"/client/node_modules/@anthropic-ai/claude-code-*/claude
}

missing=''
lack() {
  echo "SKIPPED: the checks that need $1. $2" >&2
  missing=1
}

provide ruff || lack ruff 'Install it with your package manager, or: pipx install ruff'
provide shellcheck || lack shellcheck 'Install it with your package manager.'
provide lsof || lack lsof 'Install it with your package manager.'
provide_client || lack 'the Claude Code client' "Check that npm can fetch @anthropic-ai/claude-code@$client_version."

[ -z "$missing" ] || [ "${CI:-}" != true ]
