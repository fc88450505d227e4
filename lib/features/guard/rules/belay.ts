import { join } from 'node:path';
import { isClientSettings } from '../../../core/host/places.ts';
import { mentionsSwitch, switchesIn } from '../../../core/host/settings-faults.ts';
import { handlersOf, isOurHandler, type Settings } from '../../../core/host/settings.ts';
import { MANIFEST } from '../../../core/seal/manifest.ts';
import { isAmong, Options } from '../../../core/shell/options.ts';
import { mayName } from '../../../core/shell/paths.ts';
import { isKnown, type Command, type FileEffect } from '../../../core/shell/types.ts';
import { realPath } from '../../../core/system/files.ts';
import { isInside } from '../../../core/system/paths.ts';
import { askAboutFile, textOnDisk } from '../../../core/verdict/content.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { kindOf } from '../machine.ts';
import { nameOf } from '../paths.ts';

const ASK_THE_PERSON = 'Tell the person what you need and why, and let them do it.';

const command: Rule = {
  id: 'belay/command',
  summary: 'belay trust, allow, init, forget, install, uninstall, resume and seal',
  instead: ASK_THE_PERSON,
  check: ({ commands }) =>
    firstFinding(commands.filter(isBelay), ({ args }) => {
      const options = new Options(args);
      const verb = options.operands
        .slice(0, 2)
        .find((word) => isAmong(word, 'trust allow init forget install uninstall resume seal'));
      const onlyLooks = options.has('h help dry-run') || (options.has('check') && !options.has('remove'));
      const isAsked = options.operands.some((word) => isAmong(word, 'explain help'));
      return verb && !onlyLooks && !isAsked && `Only the person may run belay ${verb}.`;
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
  instead: `Change other settings with the Edit tool. For this one: ${ASK_THE_PERSON}`,
  check: (scene) =>
    firstFinding(scene.changes, (change) => {
      const isPersonal = placesOf(scene).settings.some((path) => reaches(change, path));
      if (change.kind === 'touch' || !(isPersonal || isClientSettings(change.named))) return undefined;
      const name = nameOf(scene, change.named);
      if (isReadable(scene, change)) {
        const harm = askAboutFile(scene, 'harm to the hooks', change.path, (text) =>
          harmOf(text, textOnDisk(change.path)),
        );
        return harm && `This change to ${name} would ${harm}.`;
      }
      const namesSwitch = scene.commands.some(({ args, code }) => mentionsSwitch(`${args.join(' ')} ${code?.text}`));
      return (
        (isPersonal || namesSwitch) &&
        `This could switch the hooks off in ${name}, and the result cannot be checked first.`
      );
    }),
};

export const BELAY_RULES = [command, files, hooksOff];

function isBelay({ program, script }: Command): boolean {
  return (
    isAmong(program, 'belay belay-hooks') ||
    /\/belay(-hooks)?\/(dist\/)?(start\.cjs|belay\.sh)$/.test(script?.path ?? '')
  );
}

function placesOf({ facts, scratch }: Scene) {
  return facts.ask("belay's places", ({ places }) => {
    const bothWays = (...paths: string[]) => [...new Set([...paths, ...paths.map(realPath)])];
    return {
      own: bothWays(places.program, places.plugin, places.state, places.personalConfig, places.commandLink),
      settings: bothWays(places.settings),
      scratch: realPath(scratch),
    };
  });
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

function harmOf(newText: string, oldText = '{}'): string | null {
  const [before, after] = [oldText, newText].map(parse);
  const ours = (settings?: Settings) =>
    Object.entries(settings?.hooks ?? {}).flatMap(([event, groups]) =>
      [groups].flat().flatMap((group) =>
        handlersOf([group])
          .filter(isOurHandler)
          .map((handler) => JSON.stringify([event, group.matcher, handler])),
      ),
    );
  if (switchesIn(after).some((name) => !switchesIn(before).includes(name))) return 'switch hooks or their checks off';
  if (ours(before).every((handler) => ours(after).includes(handler))) return null;
  return after ? "remove or alter belay's hooks" : 'leave invalid JSON, which switches its hooks off';
}

function parse(text: string): Settings | undefined {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, '')) as Settings;
  } catch {
    return undefined;
  }
}
