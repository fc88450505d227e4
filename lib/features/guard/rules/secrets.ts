import { relative } from 'node:path';
import { envSecrets } from '../../../core/secrets/dotenv.ts';
import { isSecretFile } from '../../../core/secrets/names.ts';
import { findSecrets } from '../../../core/secrets/scan.ts';
import { isPattern } from '../../../core/shell/paths.ts';
import type { FileEffect } from '../../../core/shell/types.ts';
import { ifReadable } from '../../../core/system/entries.ts';
import { askAboutNewText, textOnDisk } from '../../../core/verdict/content.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { nameOf } from '../paths.ts';
import { isIgnored } from '../repository.ts';

export const secretWrite: Rule = {
  id: 'secrets/write',
  summary: 'a credential or a value from .env, written to a file that git does not ignore',
  instead: 'Keep the value in a git-ignored file such as .env, and read it from the environment.',
  check: (scene) =>
    firstFinding(scene.changes, (change) => {
      const { kind, path } = change;
      const secret = kind === 'write' && path.startsWith('/') && !path.includes('/.git/') && secretIn(scene, change);
      if (!secret || isIgnored(scene.facts, path) !== false) return undefined;
      const name = nameOf(scene, path);
      const reason = `This would put a secret (${secret}) into ${name}, which git does not ignore.`;
      return isSecretFile(path) ? { reason, instead: `Add ${name} to .gitignore first.` } : reason;
    }),
};

/** The kind of the first secret that the file does not hold already. */
function secretIn(scene: Scene, { path, from }: FileEffect): string | null {
  const onDisk = (file: string) => ifReadable(file, () => textOnDisk(file)) ?? '';
  const describe = (text: string) => {
    const known = envSecrets({ root: scene.mainProject, dir: scene.project }, { near: [path] });
    const secrets = findSecrets(text, relative(scene.project, path), known);
    const present = secrets.length > 0 ? onDisk(path) : '';
    return secrets.find(({ value }) => !present.includes(value))?.kind ?? null;
  };
  if (!from || !isSecretFile(from) || isPattern(from)) return askAboutNewText(scene, 'secret', path, describe);
  return scene.facts.ask(`secret that ${from} brings to ${path}`, () => describe(onDisk(from)));
}
