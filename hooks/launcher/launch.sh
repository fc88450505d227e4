# shellcheck shell=sh
# The registered command sources this with the event as $1, and as $2 any client but the default. It runs in every
# directory, so it starts no process unless there is something to do. Its variables have a prefix because they could
# overwrite the session's.
[ "${BELAY:-}" = 0 ] && exit 0
belay_program=${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/belay
belay_cwd=$PWD
export BELAY_CLIENT="${2:-claude-code}"
# shellcheck source=lib/core/host/claude-code/launcher.sh
. "$belay_program/client-$BELAY_CLIENT.sh"
# shellcheck source=hooks/launcher/project.sh
. "$belay_program/project.sh"

belay_answer() {
  for belay_bash in bash /bin/bash; do
    command -v "$belay_bash" >/dev/null && exec "$belay_bash" -p "$belay_program/run.sh" "$1" "$belay_program" "$belay_cwd"
  done
  echo 'belay: bash was not found. Install it, or set BELAY=0.' >&2
  case $1:$belay_on_error in Pre*:deny) exit 2 ;; esac
  exit 1
}

# shellcheck disable=SC3013 # Every sh on Linux and macOS has -nt and -ot.
belay_table_is_stale() {
  set -- "${belay_program%/hooks/belay}/belay.toml"
  [ -z "$belay_table_is_whole" ] || { [ -e "$1" ] && { [ "$1" -nt "$belay_table" ] || [ "$1" -ot "$belay_table.before" ]; }; }
}

if belay_find_project || belay_table_is_stale; then belay_answer "$1"; fi

case $1 in
Pre*) [ -z "$belay_everywhere" ] || belay_answer "$1" ;;
SessionStart) belay_hint_at_trust ;;
esac
exit 0
