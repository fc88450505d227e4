#!/bin/sh
# The belay command as ~/.local/bin links to it. Unlike a Node shebang, it works under cron.
belay_self=$0
while [ -L "$belay_self" ]; do
  belay_link=$(readlink "$belay_self")
  case $belay_link in
  /*) belay_self=$belay_link ;;
  *) belay_self=$(dirname "$belay_self")/$belay_link ;;
  esac
done
belay_program=$(dirname "$belay_self")
# shellcheck source=hooks/launcher/find-node.sh
. "$belay_program/find-node.sh"
# An upgrade can leave a Node that no longer starts, or one that cannot run belay.
if ! { belay_find_node && belay_try_node "$belay_node"; } && ! belay_search_node; then
  echo "belay: $belay_no_node Install it, or put it on PATH." >&2
  exit 1
fi
exec "$belay_node" "$belay_program/start.cjs" "$@"
