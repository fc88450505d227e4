# shellcheck shell=sh disable=SC2034,SC2154
# Codex sets no variable for hooks. They start in the session's folder, as children of its process.
export BELAY_CODEX_PID="$PPID" BELAY_CODEX_DIR="$belay_cwd"
belay_start=$belay_cwd belay_session='' belay_run=$PPID-codex
belay_varying="BELAY_CODEX_DIR=$belay_start"

belay_is_borrowed() { false; }
