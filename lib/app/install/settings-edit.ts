import { isDeepStrictEqual } from 'node:util';
import { applyEdits, findNodeAtLocation, modify, parseTree, type JSONPath } from 'jsonc-parser';
import type { Client } from '../../core/host/client.ts';
import { groupsFor, handlersOf, isOurHandler, type HookGroup } from '../../core/host/entries.ts';
import { parseSettings } from '../../core/host/settings.ts';

/** The settings text with belay's current entries, and all else as the user wrote it. */
export function withOurEntries(client: Client, saved: string): string {
  const missing = Object.entries(groupsFor(client, 'settings')).flatMap(([event, groups]) =>
    groups.map((group) => ({ event, group })),
  );
  const isCurrent = (event: string, group: HookGroup) => {
    const index = missing.findIndex((one) => isDeepStrictEqual(one, { event, group: structuredClone(group) }));
    if (index >= 0) missing.splice(index, 1);
    return index >= 0;
  };
  return keepingBom(saved, (body) => {
    let text = removeOurs(body.trim() ? body : '{}\n', isCurrent);
    for (const { event, group } of missing)
      text = applyEdits(text, modify(text, ['hooks', event, -1], group, { formattingOptions: styleOf(text) }));
    return text;
  });
}

export function withoutOurEntries(saved: string): string {
  return keepingBom(saved, (body) => removeOurs(body, () => false));
}

function removeOurs(original: string, keep: (event: string, group: HookGroup) => boolean): string {
  let text = original;
  for (const [event, groups] of Object.entries(hooksIn(original))) {
    // Backwards, so that a removal moves nothing that is still to be looked at.
    for (const [groupIndex, group] of [...(Array.isArray(groups) ? groups : []).entries()].reverse()) {
      if (keep(event, group)) continue;
      for (const [index, handler] of [...handlersOf([group]).entries()].reverse()) {
        if (isOurHandler(handler)) text = removeWithEmptyParents(text, ['hooks', event, groupIndex, 'hooks', index]);
      }
    }
  }
  return text;
}

/** Cuts the text itself: jsonc-parser's own removal damages compact arrays and reformats the neighbours. */
function removeWithEmptyParents(text: string, path: JSONPath): string {
  const tree = parseTree(text);
  const value = tree && findNodeAtLocation(tree, path);
  const node = value?.parent?.type === 'property' ? value.parent : value;
  const siblings = node?.parent?.children;
  if (!node?.parent || !siblings) return text;
  // A group goes with its last handler, whatever else it holds.
  if (siblings.length === 1 && path.length > 1)
    return removeWithEmptyParents(text, path.slice(0, path.length === 5 ? 3 : -1));

  const [previous, next] = [siblings[siblings.indexOf(node) - 1], siblings[siblings.indexOf(node) + 1]];
  const end = node.offset + node.length;
  if (previous) return text.slice(0, previous.offset + previous.length) + text.slice(end);
  if (next) return text.slice(0, node.offset) + text.slice(next.offset);
  return text.slice(0, node.parent.offset + 1) + text.slice(node.parent.offset + node.parent.length - 1);
}

function hooksIn(text: string): Record<string, HookGroup[]> {
  return parseSettings(text, 'settings.json').hooks ?? {};
}

function styleOf(text: string) {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  return { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: text.includes('\r\n') ? '\r\n' : '\n' };
}

function keepingBom(saved: string, edit: (body: string) => string): string {
  return saved.startsWith('\uFEFF') ? `\uFEFF${edit(saved.slice(1))}` : edit(saved);
}
