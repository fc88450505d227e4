import { passwordArguments } from './arguments.ts';
import { envSecrets, type EnvSecret, type ProjectFolders } from './dotenv.ts';
import { credentialsByForm, type Span } from './forms.ts';
import { labelledValues, type Labelled } from './labelled.ts';
import { narrowed } from './wide-text.ts';

/** Give it a whole text, and cut afterwards: half a secret is no longer recognised. */
export type Redactor = (text: string) => string;

export const REDACTED = '[redacted]';

/** What is safe where a secret would stand: a variable, a command's output, a switch. */
const NO_VALUE =
  /^(?:\$[A-Z_][A-Z\d_]*|\$[a-z_]+|\$\{\w+\}|\$\([a-z<].*|true|false|null|none|undefined|\W{1,3})$|^\[redacted\]$/;

/**
 * For everything that is stored or sent. It reads the project's `.env` files at its first use, so make a new one for
 * each event.
 */
export function redactorFor(project: ProjectFolders): Redactor {
  let known: EnvSecret[] | undefined;
  return (text) => hide(text, (known ??= envSecrets(project)));
}

/** Only for where no project is known. */
export const redact: Redactor = (text) => hide(text, []);

/** Errs towards hiding. */
function hide(content: string, known: EnvSecret[]): string {
  const text = narrowed(content);
  const guessed = [
    ...credentialsByForm(text),
    ...passwordArguments(text),
    ...[...labelledValues(text)].filter(isWorthHiding),
  ].filter(({ start, end }) => !NO_VALUE.test(text.slice(start, end)));
  const spans = [...guessed, ...known.flatMap(({ value }) => occurrences(text, value))];
  let [result, copied] = ['', 0];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    if (start >= copied) result += text.slice(copied, start) + REDACTED;
    copied = Math.max(copied, end);
  }
  return result + text.slice(copied);
}

/** The looser the label, the less the value may look like a word of a sentence. */
function isWorthHiding({ name, certainty, joint, quoted, value }: Labelled): boolean {
  const isPassword = /pass|pw/i.test(name);
  const isNextOption = joint === 'option' && !quoted && value.startsWith('-');
  const isLineNumber = joint === 'colon' && /^\d{1,5}(?::|$)/.test(value) && !/passw/i.test(name);
  const isWorkingFolder = /^(?:OLD)?PWD$/.test(name) && value.startsWith('/');
  // As belay's own messages name a session.
  const isShortId = joint === 'beside' && /^session$/i.test(name) && /^[\da-f]{1,8}[.:]?$/.test(value);
  if (isNextOption || isLineNumber || isWorkingFolder || isShortId) return false;
  if (isUnusual(value)) return true;
  if (joint === 'beside') {
    // As in `aws configure set aws_secret_access_key VALUE`.
    const isSetting = certainty === 'sure' && /[_.]/.test(name) && value.length >= 12 && !/^[./]/.test(value);
    return isSetting || /^bearer$/i.test(name) || (quoted && isPassword);
  }
  if (certainty === 'sure') return true;
  if (joint === 'colon') return quoted && isPassword;
  return isPassword || value.length >= 8 || /secret|token|cred|pin|otp/i.test(name);
}

/** Neither a word, a number nor a file's name. */
function isUnusual(value: string): boolean {
  return (
    value.length >= 6 &&
    /[\d!@#%^*+]/.test(value) &&
    /[a-z]/i.test(value) &&
    !/\.[a-z]{1,4}\b|^[a-z]+\/[a-z]/.test(value)
  );
}

function occurrences(text: string, value: string): Span[] {
  const spans: Span[] = [];
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
    spans.push({ start, end: start + value.length });
  }
  return spans;
}
