# shellcheck shell=bash disable=SC2154
# What a failure of belay itself means, with the cause as $1: the guard denies, every other hook lets the session go on.
# A client that belay does not serve is never blocked.
belay_is_borrowed && exit 0
# shellcheck source=hooks/launcher/project.sh
. "$belay_program/project.sh"
belay_find_project

as_json() {
  printf '"%s"' "$(printf %s "$1" | LC_ALL=C tr '\000-\037' ' ' | LC_ALL=C sed 's/[\\"]/\\&/g')"
}

# The session's PATH may be the fault.
PATH=/usr/bin:/bin:$PATH
IFS= read -r belay_cause <<<"$1"
belay_stack=${1:${#belay_cause}+1}
belay_cause=${belay_cause:0:400}

# Node may be what is missing, so this writes the journal's entry itself. See lib/core/journal/entry.ts.
(
  umask 077
  mkdir -p "$belay_state/journal"
  read -r day seconds <<<"$(date -u '+%Y-%m-%d %s')"
  for stream in events faults; do
    printf '\n{"v":1,"at":%s999,"event":%s,"session":%s,"project":%s,"outcome":"fault","ms":%s,"notes":[{"kind":"fault","step":%s,"detail":%s,"stack":%s}]}\n' \
      "$seconds" "$(as_json "$belay_event")" "$(as_json "$belay_session")" "$(as_json "$belay_project")" \
      "$((SECONDS * 1000))" "$(as_json "$belay_event")" "$(as_json "$belay_cause")" "$(as_json "$belay_stack")" \
      >>"$belay_state/journal/$day.$stream.jsonl"
  done
) 2>/dev/null

if [[ $belay_event == Pre* && $belay_on_error == deny ]]; then
  printf '%s\n' "belay could not check this call, so it is denied. $belay_cause" \
    'Tell the person: "belay doctor" finds the fault, and on_error = "pass" under [guard] or BELAY=0 lets calls through.' >&2
  exit 2
fi
if [[ -n $belay_project || $belay_event == SessionStart ]]; then
  printf '{"systemMessage":%s}\n' "$(as_json "belay: the $belay_event hook failed. $belay_cause Run: belay doctor")"
fi
exit 0
