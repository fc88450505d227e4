import { askAboutNewText, textOnDisk } from '../../policy/content.ts';
import { firstFinding, type Rule, type Scene } from '../../policy/rule.ts';
import { envSecrets } from '../../secrets/dotenv.ts';
import { isSecretFile } from '../../secrets/names.ts';
import { findSecrets } from '../../secrets/scan.ts';
import { isPattern } from '../../shell/paths.ts';
import type { Change } from '../../shell/types.ts';
import { ifReadable } from '../machine.ts';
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
      const reason = `This would put ${secret} into ${name}, which git does not ignore.`;
      return isSecretFile(path) ? { reason, instead: `Add ${name} to .gitignore first.` } : reason;
    }),
};

/** Words for the first secret in `text` that is not in `before`. They never hold its value. */
export function describeSecret(text: string, path: string, project: string, before: () => string = () => '') {
  const secrets = [
    ...findSecrets(text, path).map(({ kind, value }) => ({ value, words: `a secret (${kind})` })),
    ...envSecrets(project)
      .filter(({ value }) => text.includes(value))
      .map(({ name, value }) => ({ value, words: `the value of ${name} from .env` })),
  ];
  return secrets.find(({ value }) => !before().includes(value))?.words ?? null;
}

function secretIn(scene: Scene, { path, from }: Change): string | null {
  const onDisk = (file: string) => ifReadable(file, () => textOnDisk(file)) ?? '';
  const describe = (text: string) => describeSecret(text, path, scene.project, () => onDisk(path));
  if (!from || !isSecretFile(from) || isPattern(from)) return askAboutNewText(scene, 'secret', path, describe);
  return scene.facts.ask(`secret that ${from} brings to ${path}`, () => describe(onDisk(from)));
}
