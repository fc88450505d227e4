import { parse } from 'smol-toml';
import type { ClientSettings } from '../client.ts';
import { harmToEntries, ourHandlersIn, parseIfValid, type Settings } from '../entries.ts';
import { asFields } from '../payload.ts';

export const HOW_TO_APPROVE = "Start codex, and approve belay's hooks when it asks or under /hooks.";

/** Any other key at the top of hooks.json makes Codex ignore the file. */
const KNOWN_KEYS = new Set(['hooks', 'description']);

export const settings: ClientSettings = {
  file: 'hooks.json',
  others: ['config.toml'],
  inProject: { hooks: ['.codex/hooks.json'], others: ['.codex/config.toml'] },
  // Codex runs it with the account's shell, which may be zsh or fish.
  command: (launch, event) => `exec /bin/sh -c '${launch(event, 'codex')}'`,
  harmOf: (path, before, after) => (path.endsWith('.toml') ? harmToConfig : harmToHooks)(before, after),
  mentionsSwitch: (text) => /hooks\W*(=\W*false|state)|trusted_hash/.test(text),
  switchesOff: ({ program, args }) => program === 'codex' && /\bfeatures disable (codex_)?hooks\b/.test(args.join(' ')),
  faultsIn: (held, name) =>
    unknownKeys(held).map((key) => ({
      text: `${name} has the key "${key}".`,
      fix: 'Remove it: Codex ignores every hook in that file.',
    })),
  approval: { how: HOW_TO_APPROVE, check: async (system) => (await import('./approval.ts')).checkApproval(system) },
};

function unknownKeys(held: Settings = {}): string[] {
  return Object.keys(held).filter((key) => !KNOWN_KEYS.has(key));
}

function harmToHooks(...texts: string[]): string | null {
  const [before, after] = texts.map(parseIfValid);
  const harm = harmToEntries(before, after);
  if (harm || ourHandlersIn(before).length === 0) return harm;
  if (unknownKeys(after).length > unknownKeys(before).length) return 'add a key that makes Codex ignore the file';
  const kept = new Set(ourHandlersIn(after).map(({ position }) => position));
  const isMoved = ourHandlersIn(before).some(({ position }) => !kept.has(position));
  return isMoved ? "move belay's hooks, which voids their approval. Add new hooks after them" : null;
}

function harmToConfig(...texts: string[]): string | null {
  const [before, after] = texts.map(readConfig);
  if (!after) return before ? 'leave invalid TOML' : null;
  if (after.isOff && !before?.isOff) return 'switch hooks off';
  return after.approvals === (before ?? readConfig(''))?.approvals ? null : 'change which hooks are approved';
}

function readConfig(text: string): { isOff: boolean; approvals: string } | undefined {
  try {
    const config = parse(text.replace(/^\uFEFF/, ''));
    const tables = [config, ...Object.values(asFields(config.profiles))].map((table) =>
      asFields(asFields(table).features),
    );
    const approvals = Object.entries(asFields(asFields(config.hooks).state)).map((entry) => JSON.stringify(entry));
    return {
      isOff: tables.some(({ hooks, codex_hooks }) => hooks === false || codex_hooks === false),
      approvals: approvals.sort().join(),
    };
  } catch {
    return undefined;
  }
}
