import type { Settings } from './settings.ts';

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

/** What makes the client ignore this whole file without a word. */
export function voidingFaults(settings: Settings): string[] {
  const mistyped = Object.entries(TYPES)
    .filter(([key, type]) => key in settings && (typeof settings[key] !== type || Array.isArray(settings[key])))
    .map(([key, type]) => `"${key}" must be ${type === 'object' ? 'an' : 'a'} ${type}`);
  const invalid = ['PreToolUse', 'PermissionRequest']
    .filter((event) => event in (settings.hooks ?? {}) && !isValidList(settings.hooks?.[event]))
    .map((event) => `an entry under "hooks.${event}" is invalid`);
  return [...mistyped, ...invalid];
}

/** The settings with which this file switches belay off, or one of its checks. */
export function switchesIn(settings: Settings = {}): string[] {
  const env = Object(settings.env);
  const switches = {
    disableAllHooks: settings.disableAllHooks === true,
    'env.BELAY': String(env.BELAY) === '0',
    'env.ALLOW_NO_VERIFY': String(env.ALLOW_NO_VERIFY) === '1',
  };
  return Object.entries(switches).flatMap(([name, isOn]) => (isOn ? name : []));
}

/** The setting, if any, with which this file switches all of belay off. */
export function offSwitch(settings: Settings): string | undefined {
  return switchesIn(settings).find((name) => name !== 'env.ALLOW_NO_VERIFY');
}

export function mentionsSwitch(text: string): boolean {
  return /disableAllHooks|\bBELAY\b|ALLOW_NO_VERIFY/.test(text);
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
