import { basename, join } from 'node:path';
import type { Client } from '../../../core/host/client.ts';
import { CLIENTS } from '../../../core/host/clients.ts';
import { clientKeeping, clientOfSettings, placesOfClient } from '../../../core/host/places.ts';
import { MANIFEST } from '../../../core/seal/manifest.ts';
import { isAmong, Options } from '../../../core/shell/options.ts';
import { mayName } from '../../../core/shell/paths.ts';
import { isKnown, type Command, type FileEffect } from '../../../core/shell/types.ts';
import { isFile, realPath } from '../../../core/system/files.ts';
import { isInside } from '../../../core/system/paths.ts';
import type { System } from '../../../core/system/system.ts';
import { askAboutFile, textOnDisk } from '../../../core/verdict/content.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { kindOf } from '../machine.ts';
import { nameOf } from '../paths.ts';

const ASK_THE_PERSON = 'Tell the person what you need and why, and let them do it.';

const command: Rule = {
  id: 'belay/command',
  summary: 'belay trust, allow, init, forget, install, uninstall, resume, seal and exhibits --rebuild',
  instead: ASK_THE_PERSON,
  check: ({ commands }) =>
    firstFinding(commands.filter(isBelay), ({ args }) => {
      const options = new Options(args);
      const name = options.operands.find((word) => !/(start\.cjs|belay\.sh)$/.test(word)) ?? '';
      const rebuilds = name === 'exhibits' && options.has('rebuild');
      const verb = rebuilds ? 'exhibits --rebuild' : name;
      const isTheirs = rebuilds || isAmong(name, 'trust allow init forget install uninstall resume seal');
      const onlyLooks = options.has('h help dry-run') || (options.has('check') && !options.has('remove'));
      return isTheirs && !onlyLooks && `Only the person may run belay ${verb}.`;
    }),
};

const files: Rule = {
  id: 'belay/files',
  summary: "changes to belay's program, state, personal configuration or seal manifest",
  instead: ASK_THE_PERSON,
  check: (scene) =>
    firstFinding(scene.changes, (change) => {
      const { own, scratch } = placesOf(scene);
      if (isInside(change.path, scratch)) return undefined;
      const manifest = join(scene.project, MANIFEST);
      const isSeal = reaches(change, manifest) && (change.path === manifest || kindOf(scene.facts, manifest));
      const path = isSeal ? manifest : own.find((one) => reaches(change, one));
      return path && `This would change ${nameOf(scene, path)}, which belongs to belay.`;
    }),
};

const hooksOff: Rule = {
  id: 'belay/hooks-off',
  summary: "settings that switch the hooks off or remove belay's",
  instead: `Change other settings with an edit of the file. For this one: ${ASK_THE_PERSON}`,
  check: (scene) =>
    firstFinding(
      scene.commands,
      (one) => CLIENTS.some(({ settings }) => settings.switchesOff?.(one)) && 'This would switch hooks off.',
    ) ?? firstFinding(scene.changes, (change) => change.kind !== 'touch' && harmToSettings(scene, change)),
};

function harmToSettings(scene: Scene, change: FileEffect): string | false | null {
  const { settings: guarded, linkTo } = placesOf(scene);
  const personal = guarded.find((path) => reaches(change, path));
  const path = personal ? (linkTo?.[personal] ?? personal) : change.named;
  const settings = (personal ? clientKeeping(basename(path)) : clientOfSettings(path))?.settings;
  if (!personal && !settings) return false;
  const name = nameOf(scene, change.named);
  if (settings && isReadable(scene, change)) {
    const harm = askAboutFile(scene, 'harm to the hooks', change.path, (text) =>
      settings.harmOf(path, textOnDisk(change.path) ?? '', text),
    );
    return harm && `This change to ${name} would ${harm}.`;
  }
  const namesSwitch = scene.commands.some(({ args, code }) =>
    settings?.mentionsSwitch(`${args.join(' ')} ${code?.text}`),
  );
  return (
    (Boolean(personal) || namesSwitch) &&
    `This could switch the hooks off in ${name}, and the result cannot be checked first.`
  );
}

export const BELAY_RULES = [command, files, hooksOff];

function isBelay({ program, script }: Command): boolean {
  return (
    isAmong(program, 'belay belay-hooks') ||
    /\/belay(-hooks)?\/(dist\/)?(start\.cjs|belay\.sh)$/.test(script?.path ?? '')
  );
}

function placesOf({ facts, scratch }: Scene) {
  return facts.ask("belay's places", (system) => {
    const { places } = system;
    const plugins = CLIENTS.flatMap((client) => placesOfClient(system, client).plugin ?? []);
    const settings = CLIENTS.flatMap((client) => personalSettings(system, client));
    // A link from dotfiles may lead to a file of any name.
    const links = settings.map((path) => [realPath(path), path] as const).filter(([real, path]) => real !== path);
    const bothWays = (...paths: string[]) => [...new Set([...paths, ...paths.map(realPath)])];
    return {
      own: bothWays(places.program, ...plugins, places.state, places.personalConfig, places.commandLink),
      settings: bothWays(...settings),
      ...(links.length > 0 && { linkTo: Object.fromEntries(links) }),
      scratch: realPath(scratch),
    };
  });
}

/** Those of a client without a file of hooks are no concern of belay's, unless it is the one at work. */
function personalSettings(system: System, client: Client): string[] {
  const { folder, settings } = placesOfClient(system, client);
  const isServed = client === system.client || isFile(settings);
  return isServed ? [settings, ...client.settings.others.map((name) => join(folder, name))] : [];
}

/** Whether a change is to the path or inside it, or takes away a folder that holds it. */
function reaches({ kind, path, named, recursive }: FileEffect, target: string): boolean {
  const takesAll = recursive && (kind === 'delete' || kind === 'move');
  // What `find` matches below a folder is left to the rule on deleting.
  const mayHit = (one: string) => !one.includes('**') && isKnown(one) && mayName(one, target, takesAll);
  return [path, named].some((one) => isInside(one, target) || mayHit(one));
}

function isReadable({ facts }: Scene, { kind, path, text, partial }: FileEffect): boolean {
  return facts.ask(
    `all the new text of ${path} is known`,
    () => kind === 'write' && text !== undefined && isKnown(text) && !partial,
  );
}
