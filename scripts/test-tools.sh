#!/bin/sh
# Puts the real tools that the tests drive into .tools/bin. One that cannot be had is named, and fails a CI run.
set -u
cd "$(dirname "$0")/.." || exit 1
tools=$PWD/.tools
client_version=2.1.358
oldest_client_version=2.1.100
codex_version=0.177.4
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
    command -v "$conda" >/dev/null && "$conda" create -q -y -p "$tools/$1" -c conda-forge "$2" >/dev/null && return
  done
  return 1
}

from_pypi() {
  { [ "$1" = ruff ] || [ "$1" = black ]; } && python3 -m venv "$tools/$1" && "$tools/$1/bin/pip" -q install "$1"
}

# A version manager's shim is passed over, since it finds no tool from the tests' throwaway home.
on_path() {
  found=$(command -v "$1") && case $found in */shims/* | */.cargo/bin/*) false ;; *) echo "$found" ;; esac
}

# provide PROGRAM [CONDA PACKAGE]
provide() {
  [ -x "$tools/bin/$1" ] || link_first "$1" "$(on_path "$1")" ||
    { { from_conda "$1" "${2:-$1}" || from_pypi "$1"; } && link_first "$1" "$tools/$1/bin/$1"; }
}

provide_from_npm() {
  [ -x "$tools/bin/oxfmt" ] && return
  npm install --prefix "$tools/npm" --ignore-scripts --no-audit --no-fund --loglevel=error \
    @biomejs/biome@2 dprint @dprint/json oxfmt || return
  for program in biome dprint oxfmt; do link_first "$program" "$tools/npm/node_modules/.bin/$program" || return; done
}

# $1 is the name to link it as, and $2 its version.
provide_client() {
  package=$tools/$1-npm/node_modules/@anthropic-ai/claude-code
  [ -x "$tools/bin/$1" ] && grep -qs "\"$2\"" "$package/package.json" && return
  npm install --prefix "$tools/$1-npm" --ignore-scripts --no-audit --no-fund --loglevel=error \
    "@anthropic-ai/claude-code@$2" && link_first "$1" "$package"-*/claude "$package/cli.js"
}

# It is kept out of bin/, where every test's install would find it.
provide_codex() {
  package=$tools/codex-npm/node_modules/@openai/codex
  [ -x "$tools/codex-bin/codex" ] && grep -qs "\"$codex_version\"" "$package/package.json" && return
  npm install --prefix "$tools/codex-npm" --ignore-scripts --no-audit --no-fund --loglevel=error \
    "@openai/codex@$codex_version" && mkdir -p "$tools/codex-bin" &&
    link_first ../codex-bin/codex "$package"-*/vendor/*/bin/codex
}

missing=''
lack() {
  echo "SKIPPED: the checks that need $1. $2" >&2
  missing=1
}

provide ruff || lack ruff 'Install it with your package manager, or: pipx install ruff'
provide shellcheck || lack shellcheck 'Install it with your package manager.'
provide black || lack black 'Install it with your package manager, or: pipx install black'
provide shfmt go-shfmt || lack shfmt 'Install it with your package manager.'
provide gofmt go-nocgo || lack gofmt 'Install Go.'
{ [ ! -x "$tools/bin/rustfmt" ] && link_first rustfmt "$(rustup which rustfmt 2>/dev/null)"; } ||
  provide rustfmt rust || lack rustfmt 'Install Rust.'
provide_from_npm || lack 'Biome, dprint and oxfmt' 'Check that npm can fetch them.'
provide Rscript r-base || lack R 'Install it with your package manager.'
link_first python3 /usr/bin/python3 || provide python3 python || lack Python 'Install it with your package manager.'
provide make || lack make 'Install it with your package manager.'
provide zsh || lack zsh 'Install it with your package manager.'
provide lsof || lack lsof 'Install it with your package manager.'
provide_client claude $client_version || lack 'the Claude Code client' 'Check that npm can fetch @anthropic-ai/claude-code.'
provide_client claude-oldest $oldest_client_version || lack 'the oldest client' 'Check that npm can fetch @anthropic-ai/claude-code.'
provide_codex || lack Codex 'Check that npm can fetch @openai/codex.'
if [ "$(uname)" = Linux ]; then
  { provide bwrap bubblewrap && provide socat; } || lack "the client's sandbox" 'Install bubblewrap and socat.'
fi

[ -z "$missing" ] || [ "${CI:-}" != true ]
