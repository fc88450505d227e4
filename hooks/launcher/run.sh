# shellcheck shell=bash
# Gets one event answered in time: by the session's worker if it can, else by a Node process of its own.
# Written for bash 3.2. Descriptors: 3 the worker's calls, 4 the reply, 5 the payload, 6 the request file.
belay_event=$1 belay_program=$2 belay_cwd=$3
# shellcheck source=lib/core/host/claude-code/launcher.sh
. "$belay_program/client-$BELAY_CLIENT.sh"
belay_workers=${XDG_STATE_HOME:-$HOME/.local/state}/belay/workers/$belay_run
# Seconds for an answer, and for a worker that is running but silent.
case $belay_event in
Pre* | UserPromptSubmit) belay_deadline=15 belay_patience=11 ;;
Stop) belay_deadline=3400 belay_patience=120 ;;
SessionEnd) belay_deadline=57 belay_patience=11 ;;
*) belay_deadline=45 belay_patience=11 ;;
esac
# Under POSIXLY_CORRECT, a slot that is taken would end the shell.
set +o posix
# read takes a byte at a time from a pipe, unless a newer bash is told how many to take.
if ((BASH_VERSINFO[0] >= 5)); then belay_count=-N belay_first=65536; else belay_count=-n belay_first=2048; fi

# Passes the reply on and exits. Returns if none comes. Other lines are the cause of that. $1 is the worker, if any.
relay_reply() {
  local line status json text before size='' ending=$'\n' silent=0
  belay_cause='' belay_spent=0
  while ((belay_spent < belay_deadline)); do
    before=$SECONDS
    IFS= read -r -t 1 line
    status=$?
    # A jump of the clock is the machine's sleep, and counts as one second.
    ((SECONDS == before)) || belay_spent=$((belay_spent + 1))
    if ((status != 0)); then
      # Only the end of the pipe comes at once.
      ((SECONDS != before)) || return
      [[ -z $1 ]] || ((++silent < 2)) || { ((silent < belay_patience)) && is_running "$1"; } || return
      continue
    fi
    silent=0
    case $line in
    'belay-size '*) [[ $belay_count == -N ]] && size=-N${line#* } ending='' ;;
    'belay-reply '*)
      status=${line#* }
      if ! LC_ALL=C IFS= read -r -t 10 ${size:+"$size"} json || ! IFS= read -r -t 10 -d '' text; then return; fi
      [[ $status == declined ]] && belay_worker='' && return
      [[ $status == failed ]] && fail "$text"
      [[ -z $json || $json == $'\n' ]] || printf %s "$json$ending"
      [[ -z $text ]] || printf '%s\n' "$text" >&2
      exit "$status"
      ;;
    *[Ee]rror* | node:*) belay_cause=${belay_cause:-$line} ;;
    esac
  done <&4
}

# Neither gone nor stopped.
is_running() {
  local state
  if read -r state 2>/dev/null <"/proc/$1/stat"; then state=${state##*) }; else state=$(command -p ps -o stat= -p "$1"); fi
  [[ ${state// /} == [!TtZ]* ]]
}

fail() {
  # shellcheck source=hooks/launcher/fail.sh
  . "$belay_program/fail.sh" "$1"
}

# Creating a slot's request file claims the slot and its pipe. See lib/app/worker/channel.ts for the other side.
claim_slot() {
  set -C
  for belay_slot in 0 1 2 3 4 5 6 7; do
    exec 6>"$1/$belay_slot.request" && exec 4<>"$1/$belay_slot" 3<>"$1/calls" && return
  done
  return 1
} 2>/dev/null

ask_worker() {
  read -r belay_worker 2>/dev/null <"$belay_workers/ready" && kill -0 "${belay_worker%-*}" 2>/dev/null &&
    claim_slot "$belay_workers/$belay_worker" || return
  # The payload stays in memory, so that a full disk costs only the worker. read costs no process, and head takes
  # the rest of a long one, up to just over the limit.
  if LC_ALL=C IFS= read -r -d '' "$belay_count$belay_first" belay_payload; then
    belay_payload=$belay_payload$(command -p head -c 16777217)
  fi
  # First what may differ from the worker's environment.
  if printf '%s\n%s\n%s\n%s\n\0%s' "PATH=$PATH" "$belay_varying" "ALLOW_NO_VERIFY=${ALLOW_NO_VERIFY:-}" \
    "BELAY_WEBHOOK=${BELAY_WEBHOOK:-}" "$belay_payload" >&6 2>/dev/null; then
    printf '%s\n' "$belay_slot $belay_event" >&3
    relay_reply "${belay_worker%-*}"
    ((belay_spent < belay_deadline)) || fail "There was no answer within $belay_deadline seconds."
    belay_silent_worker=$belay_worker
  else
    command -p rm -f "$belay_workers/$belay_worker/$belay_slot.request"
  fi
  exec 3>&- 4>&- 6>&-
  exec < <(printf %s "$belay_payload" 2>/dev/null)
}

ask_node() {
  exec 4< <(exec "$belay_node" "$belay_program/start.cjs" --hook "$belay_event" "$belay_silent_worker" <&5 2>&1)
  local pid=$!
  relay_reply ''
  ((belay_spent >= belay_deadline)) || return
  # SIGTERM lets it end its children; a busy loop needs SIGKILL.
  kill "$pid" 2>/dev/null && { read -r -t 1 -d '' _ <&4; kill -9 "$pid" 2>/dev/null; }
  fail "There was no answer within $belay_deadline seconds."
}

belay_silent_worker=''
ask_worker
exec 5<&0
# shellcheck source=hooks/launcher/find-node.sh
. "$belay_program/find-node.sh"
belay_find_node || fail "$belay_no_node"
ask_node
# A Node that no longer starts has not read the payload, so another can.
if ! belay_try_node "$belay_node"; then
  belay_search_node || fail "$belay_no_node"
  ask_node
fi
fail "Node ended without an answer. $belay_cause"
