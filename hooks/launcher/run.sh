# shellcheck shell=bash
# Gets one event answered in time: by the session's worker if it can, else by a Node process of its own.
# Written for bash 3.2. Descriptors: 3 the worker's calls, 4 the reply, 5 and 6 the request file.
belay_event=$1 belay_program=$2 belay_cwd=$3
belay_workers=${XDG_STATE_HOME:-$HOME/.local/state}/belay/workers/${CLAUDE_PID:-}-${CLAUDE_CODE_SESSION_ID:-}

case $belay_event in
Pre* | UserPromptSubmit) belay_deadline=15 ;;
Stop) belay_deadline=3550 ;;
*) belay_deadline=55 ;;
esac
SECONDS=0
# Under POSIXLY_CORRECT, a slot that is taken would end the shell.
set +o posix

# Passes the reply on and exits. Returns if none comes, or none for $1 seconds. Other lines are the cause of that.
relay_reply() {
  local line status json text
  belay_cause=''
  while ((SECONDS < belay_deadline)) && IFS= read -r -t "$1" line; do
    case $line in
    'belay-reply '*)
      status=${line#* }
      if ! IFS= read -r -t "$1" json || ! IFS= read -r -t "$1" -d '' text; then return; fi
      [[ $status == declined ]] && belay_worker='' && return
      [[ $status == failed ]] && fail "$text"
      [[ -z $json ]] || printf '%s\n' "$json"
      [[ -z $text ]] || printf '%s\n' "$text" >&2
      exit "$status"
      ;;
    *[Ee]rror* | node:*) belay_cause=${belay_cause:-$line} ;;
    esac
  done <&4
}

fail() {
  # shellcheck source=hooks/launcher/fail.sh
  . "$belay_program/fail.sh" "$1"
}

# Creating a slot's request file claims the slot and its pipe. See lib/app/worker/channel.ts for the other side.
claim_slot() {
  set -C
  for belay_slot in 0 1 2 3 4 5 6 7; do
    exec 6>"$1/$belay_slot.request" && exec 5<"$1/$belay_slot.request" 4<>"$1/$belay_slot" 3<>"$1/calls" && return
  done
  return 1
} 2>/dev/null

ask_worker() {
  local head
  read -r belay_worker 2>/dev/null <"$belay_workers/ready" && kill -0 "${belay_worker%-*}" 2>/dev/null &&
    claim_slot "$belay_workers/$belay_worker" || return
  # What may differ from the worker's environment. A full disk shows here, while the payload is still unread.
  printf '%s\n%s\n%s\n%s\n%s\n\0' "PATH=$PATH" "CLAUDE_PROJECT_DIR=${CLAUDE_PROJECT_DIR:-}" \
    "CLAUDE_ENV_FILE=${CLAUDE_ENV_FILE:-}" "ALLOW_NO_VERIFY=${ALLOW_NO_VERIFY:-}" "BELAY_WEBHOOK=${BELAY_WEBHOOK:-}" \
    >&6 2>/dev/null || return
  # read costs no process but takes a byte at a time, so cat copies the rest of a long payload.
  if LC_ALL=C IFS= read -r -d '' -n 2048 head; then
    printf %s "$head" && command -p cat
  else
    printf %s "$head"
  fi >&6
  printf '%s\n' "$belay_slot $belay_event" >&3
  relay_reply 2
  read -r -d '' _ <&5
  exec <&5 3>&- 4>&- 5>&- 6>&-
  belay_silent_worker=$belay_worker
}

ask_node() {
  # shellcheck source=hooks/launcher/find-node.sh
  . "$belay_program/find-node.sh"
  belay_find_node || fail 'Node 20.19 or newer was not found.'
  exec 5<&0
  exec 4< <(exec "$belay_node" "$belay_program/start.cjs" --hook "$belay_event" "$belay_silent_worker" <&5 2>&1)
  local pid=$!
  relay_reply $((belay_deadline - SECONDS))
  ((SECONDS >= belay_deadline)) || fail "Node ended without an answer. $belay_cause"
  # SIGTERM lets it end its children; a busy loop needs SIGKILL.
  kill "$pid" 2>/dev/null && { read -r -t 1 -d '' _ <&4; kill -9 "$pid" 2>/dev/null; }
  fail "There was no answer within $belay_deadline seconds."
}

belay_silent_worker=''
ask_worker
((SECONDS < belay_deadline)) || fail "There was no answer within $belay_deadline seconds."
ask_node
