import type { ClientSettings } from '../client.ts';
import { harmToEntries, parseIfValid, type Settings } from '../entries.ts';

/** The client drops every hook in a file where one of these has another type. */
const TYPES: Record<string, string> = {
  cleanupPeriodDays: 'number',
  env: 'object',
  permissions: 'object',
  statusLine: 'object',
  enabledPlugins: 'object',
  model: 'string',
  apiKeyHelper: 'string',
  outputStyle: 'string',
  disableAllHooks: 'boolean',
  includeCoAuthoredBy: 'boolean',
  alwaysThinkingEnabled: 'boolean',
};

/** The field that each type of handler needs. */
const NEEDS: Record<string, string> = {
  command: 'command',
  http: 'url',
  mcp_tool: 'tool',
  prompt: 'prompt',
  agent: 'prompt',
};

const PERSONAL_OR_RUNTIME =
  /(^|\/)(CLAUDE\.local\.md$|\.claude\/([^/]*\.(local\.\w+|lock)$|scheduled_tasks\.json$|(worktrees|agent-memory-local|checkpoints|\.cc-writes)\/))/;

const MANIFEST = { name: 'belay', description: "belay's hooks for events that older clients do not know" };

export const settings: ClientSettings = {
  file: 'settings.json',
  others: [],
  inProject: { hooks: ['.claude/settings.json', '.claude/settings.local.json'], others: [] },
  // The client runs it with sh, so sourcing the launcher saves a process.
  command: (launch, event) => launch(event),
  projectVariable: /\$\{?CLAUDE_PROJECT_DIR\}?/g,
  plugin: {
    folder: 'skills/belay',
    files: (hooks) => ({
      '.claude-plugin/plugin.json': `${JSON.stringify(MANIFEST, null, 2)}\n`,
      'hooks/hooks.json': hooks,
    }),
  },
  harmOf(_, ...texts) {
    const [before, after] = texts.map(parseIfValid);
    const isSwitched = switchesIn(after).some((name) => !switchesIn(before).includes(name));
    return isSwitched ? 'switch hooks or their checks off' : harmToEntries(before, after);
  },
  mentionsSwitch: (text) => /disableAllHooks|\bBELAY\b|ALLOW_NO_VERIFY/.test(text),
  faultsIn: (held, name) => [
    ...voidingFaults(held).map((fault) => ({
      text: `${name}: ${fault}.`,
      fix: 'Correct it: Claude Code ignores every hook in that file.',
    })),
    ...switchesIn(held)
      .filter((one) => one !== 'env.ALLOW_NO_VERIFY')
      .map((one) => ({ text: `${name} switches belay off.`, fix: `Remove ${one} from it.` })),
  ],
  isItsOwn: (path) => PERSONAL_OR_RUNTIME.test(path),
};

/** What makes the client ignore this whole file without a word. */
function voidingFaults(held: Settings): string[] {
  const mistyped = Object.entries(TYPES)
    .filter(([key, type]) => key in held && (typeof held[key] !== type || Array.isArray(held[key])))
    .map(([key, type]) => `"${key}" must be ${type === 'object' ? 'an' : 'a'} ${type}`);
  const invalid = ['PreToolUse', 'PermissionRequest']
    .filter((event) => event in (held.hooks ?? {}) && !isValidList(held.hooks?.[event]))
    .map((event) => `an entry under "hooks.${event}" is invalid`);
  return [...mistyped, ...invalid];
}

/** The settings with which this file switches belay off, or one of its checks. */
function switchesIn(held: Settings = {}): string[] {
  const env = Object(held.env);
  const switches = {
    disableAllHooks: held.disableAllHooks === true,
    'env.BELAY': String(env.BELAY) === '0',
    'env.ALLOW_NO_VERIFY': String(env.ALLOW_NO_VERIFY) === '1',
  };
  return Object.entries(switches).flatMap(([name, isOn]) => (isOn ? name : []));
}

function isValidList(groups: unknown): boolean {
  const isHandler = (handler: Record<string, unknown> | null) =>
    typeof handler?.[NEEDS[String(handler?.type)] ?? ''] === 'string' &&
    (handler.timeout === undefined || Number(handler.timeout) === handler.timeout);
  return (
    Array.isArray(groups) &&
    groups.every(
      (group) =>
        typeof (group?.matcher ?? '') === 'string' && Array.isArray(group?.hooks) && group.hooks.every(isHandler),
    )
  );
}
