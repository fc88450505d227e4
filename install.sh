#!/bin/sh
# Builds belay, installs or upgrades it, opts in each project named, and checks the result.
# Usage: ./install.sh [PROJECT...]
set -eu

stop() {
  printf 'install.sh: %s\n' "$1" >&2
  exit "${2:-1}"
}

for project in "$@"; do
  case $project in
  -h | --help) echo 'Usage: ./install.sh [PROJECT...]' && exit 0 ;;
  esac
  [ -d "$project" ] || stop "$project is not a folder. Nothing was changed." 2
done

source=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
belay_program=/nonexistent
# shellcheck source=hooks/launcher/find-node.sh
. "$source/hooks/launcher/find-node.sh"
command -v git >/dev/null || stop 'git was not found.'
belay_find_node || stop "$belay_no_node"
PATH=$(dirname "$belay_node"):$PATH

echo 'Building belay...'
"$source/scripts/dependencies.sh"
node "$source/scripts/build.js"

node "$source/dist/start.cjs" install
for project in "$@"; do
  node "$source/dist/start.cjs" init -- "$project"
done
echo
exec node "$source/dist/start.cjs" doctor --before-approval
