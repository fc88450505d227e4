import type { EnvSecret } from './dotenv.ts';
import { presetFindings } from './preset.ts';

export interface Secret {
  /** What it is, such as "github credential". Safe to show. */
  kind: string;
  /** Never shown or stored. */
  value: string;
  line: number;
}

export interface Finding {
  kind: string;
  start: number;
  end: number;
}

/** Credentials that secretlint's preset misses. */
const MORE_PATTERNS: [kind: string, pattern: RegExp][] = [
  ['anthropic credential', /\bsk-ant-[a-z]{3,5}\d\d-[\w-]{32,}/g],
  ['stripe credential', /\b(?:[sr]k_live|whsec)_[A-Za-z0-9]{20,}/g],
  ['google credential', /\b(?:AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{50,})/g],
  ['pypi credential', /\bpypi-AgE[\w-]{50,}/g],
  ['digitalocean credential', /\bdo[opr]_v1_[a-f0-9]{64}/g],
  ['azure credential', /\b(?:AccountKey|SharedAccessKey)=[A-Za-z0-9+/]{40,}={0,2}/g],
  [
    'private key',
    /-----BEGIN (?:[A-Z0-9]+ )?PRIVATE KEY(?: BLOCK)?-----(?:[\s"'+]|\\[rn]|[\w-]{1,20}: [^\n\\]{1,80}){1,40}[A-Za-z0-9+/]{40}[A-Za-z0-9+/=\s\\]{0,8000}/g,
  ],
];

/** Every credential that any rule knows holds one of these. One pass for them spares most texts some fifty. */
const ANY_SIGN =
  /A[3KGIRNS][TIPDOV][A-Z0-9]{17}|secret_?access|PRIVATE KEY|:\/\/[^\s/@]{1,512}@|_authToken|xox[bpaor]-|xapp-|hooks\.slack|sk-[a-z0-9]|(?:npm|gsk|hf|lin_api|ntn|shp..|gh[pousr]|github_pat|glc|glsa|ops|vc[piark]|dckr_pat|figd|k_live|whsec|_v1)_|SG\.|glpat-|hv[sbr]\.|dapi[a-f0-9]|AIza|GOCSPX|ya29|pypi-|Key=/i;

const NOT_REAL = [
  /EXAMPLE|x{8}|X{8}|0{12}|your[_-]|\$\{|\{\{|<[\w -]+>/,
  // A password for a service on this machine, a compose network or a reserved name opens nothing.
  /:\/\/[^@]*@(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|[\w-]+|[\w.-]*\bexample\.(?:com|org|net)|[\w.-]+\.(?:test|invalid|example|localhost))(?![\w.-])/,
];

/**
 * The one scanner behind the guard, hold-backs and the journal. `path` lets rules know formats such as .npmrc, and
 * `known` are values that are secret whatever they look like.
 */
export function findSecrets(text: string, path = '', known: EnvSecret[] = []): Secret[] {
  const copied = known.flatMap(({ name, value }) => {
    const start = text.indexOf(value);
    return start < 0 ? [] : { kind: `the value of ${name} from .env`, start, end: start + value.length };
  });
  let [line, counted] = [1, 0];
  return [...findings(text, path), ...copied]
    .sort((a, b) => a.start - b.start)
    .map(({ kind, start, end }) => {
      for (; counted < start; counted++) if (text[counted] === '\n') line++;
      return { kind, value: text.slice(start, end), line };
    });
}

export const REDACTED = '[redacted]';

const LABELLED_VALUE =
  /((?:(?:token|secret|passw(?:or)?d|api[_-]?key|access[_-]?key|credential)s?["']?(?:=|: ?)|--(?:token|password|api-key|secret) |\b(?:Bearer|Basic) )["']?)(?![$[])[^\s"'&;]{4,}|(:\/\/[^\s/:@]{1,256}:)[^\s/@]{1,256}(?=@)/gi;

/** Errs towards hiding: beside what the scanner finds, it hides any value that is labelled as a secret. */
export function redact(text: string): string {
  let [result, copied] = ['', 0];
  for (const { start, end } of findings(text, '')) {
    result += text.slice(copied, start) + REDACTED;
    copied = end;
  }
  return (result + text.slice(copied)).replace(LABELLED_VALUE, `$1$2${REDACTED}`);
}

/** In order, and none inside another. */
function findings(text: string, path: string): Finding[] {
  if (!ANY_SIGN.test(text)) return [];
  const more = MORE_PATTERNS.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map(({ index, 0: value }) => ({ kind, start: index, end: index + value.length })),
  );
  let reached = 0;
  return [...more, ...presetFindings(text, path)]
    .filter(({ start, end }) => !NOT_REAL.some((sign) => sign.test(text.slice(start, end))))
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => start >= reached && (reached = end));
}
