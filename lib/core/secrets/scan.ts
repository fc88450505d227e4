import type { EnvSecret } from './dotenv.ts';
import { credentialsByForm, IN_ADDRESS, JWT, type Finding } from './forms.ts';
import { labelledValues, type Labelled } from './labelled.ts';
import { isGuide, isSample, isSettingsWithLogins, isTest, isThirdParty } from './names.ts';
import { isOrdinary, looksRandom } from './values.ts';
import { narrowed } from './wide-text.ts';

export interface Secret {
  /** What it is, such as "github credential". Safe to show. */
  kind: string;
  /** Never shown or stored. */
  value: string;
  line: number;
}

/**
 * The scanner behind the guard and hold-backs, which errs towards passing. `path`, from the project's top, tells what
 * kind of file it is, and `known` are values that are secret whatever they look like.
 */
export function findSecrets(content: string, path = '', known: EnvSecret[] = []): Secret[] {
  const text = narrowed(content);
  const formed = credentialsByForm(text, path).map((found) =>
    isMadeUp(found, text, path) ? { ...found, isHarmless: true } : found,
  );
  const copied = known.flatMap(({ name, value }) => {
    const start = text.indexOf(value);
    return start < 0 ? [] : { kind: `the value of ${name} from .env`, start, end: start + value.length };
  });
  const assigned = isSample(path) || isThirdParty(path) ? [] : assignedSecrets(text, path);
  let [line, counted, reached] = [1, 0, 0];
  // Of findings at one place, the first names it, or clears it.
  const guessed = [...formed, ...assigned]
    .sort((a, b) => a.start - b.start)
    .filter(({ end, isHarmless }) => end > reached && (reached = end) && !isHarmless);
  return [...copied, ...guessed]
    .sort((a, b) => a.start - b.start)
    .map(({ kind, start, end }) => {
      for (; counted < start; counted++) if (text[counted] === '\n') line++;
      return { kind, value: text.slice(start, end), line };
    });
}

/** Tests sign their own keys and tokens. A key in JSON is a cloud's, though. */
function isMadeUp({ kind, start, end }: Finding, text: string, path: string): boolean {
  if (kind === IN_ADDRESS) return (isTest(path) || isGuide(path)) && !looksRandom(text.slice(start, end));
  return isTest(path) && (kind === JWT || (kind === 'private key' && !path.endsWith('.json')));
}

function assignedSecrets(text: string, path: string): Finding[] {
  const isSecret = isSettingsWithLogins(path)
    ? isLogin
    : isTest(path) || isGuide(path)
      ? isGeneratedPassword
      : isGenerated;
  const found: Finding[] = [];
  // A site's search box comes with a key that every visitor gets.
  const isSearchKey = ({ name, start }: Labelled) =>
    name === 'apiKey' && /\bappId\b/.test(text.slice(Math.max(0, start - 200), start + 200));
  for (const labelled of labelledValues(text)) {
    if (isSecret(labelled) && !isSearchKey(labelled))
      found.push({ kind: 'a value under a credential-like name', start: labelled.start, end: labelled.end });
  }
  return found;
}

function isGenerated({ certainty, joint, quoted, name, value }: Labelled): boolean {
  const isAssigned = joint !== 'beside' || quoted || /^[A-Z_]+$|^password$/.test(name);
  const isCode = !quoted && /[\w)][(,[](?:.*[)=:\]]|$)/.test(value);
  return certainty === 'sure' && isAssigned && !isCode && looksRandom(value);
}

/** Tests and guides are full of made-up keys, hashes and base64, but a made-up password is readable. */
function isGeneratedPassword(labelled: Labelled): boolean {
  return (
    /pass|pw/i.test(labelled.name) && !/^[\da-f]+$|^\D+$|=$|^.{0,15}$/.test(labelled.value) && isGenerated(labelled)
  );
}

function isLogin({ certainty, joint, quoted, value }: Labelled): boolean {
  if (certainty === 'possible' || joint === 'beside') return looksRandom(value);
  const isExpression = !quoted && /^[a-z_]+(?:\.[a-z_]\w*)+$/i.test(value);
  return value.length >= 6 && !isExpression && !isOrdinary(value);
}
