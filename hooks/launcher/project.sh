# shellcheck shell=sh disable=SC2034,SC2154
# Looks the session's folder up in the table that lib/core/project/launcher-table.ts derives.
belay_state=${XDG_STATE_HOME:-$HOME/.local/state}/belay
belay_table=$belay_state/launcher-v1.sh

# Sets belay_project and belay_on_error, or fails.
belay_find_project() {
  belay_project='' belay_on_error=pass belay_everywhere='' belay_table_is_whole=''
  [ -s "$belay_table" ] || return 1
  # shellcheck source=/dev/null
  command . "$belay_table" 2>/dev/null && [ -n "$belay_table_is_whole" ] || return 1
  belay_look_up "$belay_cwd" || { [ "${belay_start:-$belay_cwd}" != "$belay_cwd" ] && belay_look_up "$belay_start"; }
}

belay_look_up() {
  cd -P -- "$1" 2>/dev/null || return 1
  belay_match "$PWD" && return
  # A linked worktree may lie anywhere, but its .git file points into the project.
  belay_top=$PWD
  while [ -n "$belay_top" ]; do
    if [ -f "$belay_top/.git" ]; then
      read -r _ belay_link <"$belay_top/.git"
      cd -P -- "$belay_top" && cd -P -- "$belay_link" && belay_match "$PWD" && return
    fi 2>/dev/null
    belay_top=${belay_top%/*}
  done
  return 1
}

belay_hint_at_trust() {
  belay_top=$belay_cwd
  while [ -n "$belay_top" ]; do
    # shellcheck disable=SC3013 # Every sh on Linux and macOS has -ef.
    if [ -f "$belay_top/.claude/belay.toml" ] && ! [ "$belay_top/.claude/hooks/belay" -ef "$belay_program" ]; then
      echo '{"systemMessage":"belay: this project has a .claude/belay.toml but is not opted in. Read it with: belay trust --dry-run"}'
      return
    fi
    belay_top=${belay_top%/*}
  done
}
