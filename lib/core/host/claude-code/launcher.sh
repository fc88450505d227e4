# shellcheck shell=sh disable=SC2034
# What the launcher must know of Claude Code. environment.ts reads the same variables.
belay_start=${CLAUDE_PROJECT_DIR:-} belay_session=${CLAUDE_CODE_SESSION_ID:-}
belay_run=${CLAUDE_PID:-}-$belay_session
belay_varying="CLAUDE_PROJECT_DIR=$belay_start
CLAUDE_ENV_FILE=${CLAUDE_ENV_FILE:-}"

# Another agent runs these hooks. See borrowers.ts.
belay_is_borrowed() {
  [ -z "${CLAUDECODE:-}" ] && [ -n "${CURSOR_VERSION:-}${GROK_HOOK_EVENT:-}${COPILOT_CLI:-}" ]
}
