#!/bin/sh
# npm runs this to build a package from a clone or a git address.
set -eu
cd "$(dirname "$0")/.."
# Without --install-links, npm would link the command to a temporary clone, delete that, and report success.
case ${npm_config_global:-}:${npm_config_install_links:-}:$PWD in
true:true:*) ;;
true:*:*/_cacache/tmp/*)
  echo 'belay: npm cannot install this globally from git. Add --install-links, or run: npx git+URL install' >&2
  exit 1
  ;;
esac
# A global install brings no build tools.
[ -d node_modules/esbuild ] || scripts/dependencies.sh
node scripts/build.js
