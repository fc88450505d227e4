# shellcheck shell=sh disable=SC2034,SC2154
# Finds a Node that can run belay where PATH is bare (cron, launchd, the desktop app) or names an older one.

# Sets belay_node, or fails. The answer is remembered until that Node is removed.
belay_find_node() {
  { read -r belay_node <"$belay_program/node-path"; } 2>/dev/null
  [ -x "${belay_node:-}" ] || belay_search_node
}

belay_no_node='Node was not found. belay needs 20.19 or newer, apart from 21 to 22.2.'

# Asking Node for its own path steps over shims, which are slow and follow each project's version.
belay_try_node() {
  belay_node=$(NODE_OPTIONS='' "$1" -p 'var v = process.versions.node.split(".");
    v[0] * 1000 + +v[1] >= 20019 && process.getBuiltinModule ? process.execPath : ""' </dev/null 2>/dev/null)
  [ -x "$belay_node" ]
}

belay_search_node() {
  for belay_candidate in "$(command -v node)" \
    "${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node \
    "${FNM_DIR:-$HOME/.fnm}"/node-versions/*/installation/bin/node \
    "${XDG_DATA_HOME:-$HOME/.local/share}"/fnm/node-versions/*/installation/bin/node \
    "$HOME/Library/Application Support"/fnm/node-versions/*/installation/bin/node \
    "${VOLTA_HOME:-$HOME/.volta}"/tools/image/node/*/bin/node "${VOLTA_HOME:-$HOME/.volta}/bin/node" \
    "${MISE_DATA_DIR:-${XDG_DATA_HOME:-$HOME/.local/share}/mise}"/installs/node/*/bin/node \
    "${ASDF_DATA_DIR:-$HOME/.asdf}"/installs/nodejs/*/bin/node \
    /opt/homebrew/bin/node /opt/homebrew/opt/node*/bin/node /home/linuxbrew/.linuxbrew/bin/node \
    /usr/local/bin/node /usr/local/opt/node*/bin/node /usr/bin/node; do
    if [ ! -x "$belay_candidate" ] || ! belay_try_node "$belay_candidate"; then continue; fi
    { printf '%s\n' "$belay_node" >"$belay_program/node-path"; } 2>/dev/null
    return 0
  done
  return 1
}
