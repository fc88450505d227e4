// Credentials that their own form gives away.
import { presetFindings } from './preset.ts';
import { isKeyedIn, isOrdinary } from './values.ts';

export interface Span {
  start: number;
  end: number;
}

export interface Finding extends Span {
  kind: string;
  /** It has the form, but opens nothing. */
  isHarmless?: boolean;
}

export const IN_ADDRESS = 'a password in an address';
export const JWT = 'JSON web token';

/** Credentials that secretlint's preset misses. */
const MORE_PATTERNS: [kind: string, pattern: RegExp][] = [
  ['anthropic credential', /\bsk-ant-[a-z]{3,5}\d\d-[\w-]{32,}/g],
  ['stripe credential', /\b(?:[sr]k_live|whsec)_[A-Za-z0-9]{20,}/g],
  ['google credential', /\b(?:AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{50,})/g],
  ['pypi credential', /\bpypi-AgE[\w-]{50,}/g],
  ['digitalocean credential', /\bdo[opr]_v1_[a-f0-9]{64}/g],
  ['azure credential', /\b(?:AccountKey|SharedAccessKey)=[A-Za-z0-9+/]{40,}={0,2}/g],
  ['discord credential', /\bdiscord(?:app)?\.com\/api\/webhooks\/\d{17,20}\/[\w-]{60,80}/g],
  [JWT, /(?<![\w-])eyJ[\w-]{10,2000}\.eyJ[\w-]{5,8000}\.[\w-]{20,2000}/g],
  ['private key', /\bAGE-SECRET-KEY-1[A-Z\d]{58}|\bPuTTY-User-Key-File-\d: [\w-]{1,40}\s+Encryption:/g],
  // The base64 of a key's first line, as kubeconfigs and Kubernetes secrets hold it.
  ['private key', /\bLS0tLS1CRUdJTiB(?:SU0EgUFJJVkFURS|FQyBQUklWQVRF|QUklWQVRF|PUEVOU1NIIFBSSVZBVEU)[\w+/=]{60,8000}/g],
  [
    'private key',
    /-----BEGIN (?:[A-Z0-9]+ )?PRIVATE KEY(?: BLOCK)?-----(?:[\s"'+]|\\[rn]|[\w-]{1,20}: [^\n\\]{1,80}){1,40}[A-Za-z0-9+/]{40}[A-Za-z0-9+/=\s\\]{0,8000}/g,
  ],
];

/** Every credential that any rule knows holds one of these. One pass for them spares most texts some fifty. */
const ANY_SIGN =
  /A[3KGIRNS][TIPDOV][A-Z0-9]{17}|secret_?access|PRIVATE KEY|_authToken|xox[bpaor]-|xapp-|hooks\.slack|sk-[a-z0-9]|(?:npm|gsk|hf|lin_api|ntn|shp..|gh[pousr]|github_pat|glc|glsa|ops|vc[piark]|dckr_pat|figd|k_live|whsec|_v1)_|SG\.|glpat-|hv[sbr]\.|dapi[a-f0-9]|AIza|GOCSPX|ya29|pypi-|Key=|eyJ|AGE-SECRET|PuTTY|LS0tLS1CRUdJTi|api\/webhooks/i;

const NOT_REAL = /EXAMPLE|ABCDEFGH|x{8}|X{8}|0{12}|your[_-]|\$\{|\{\{|<[\w -]+>|^[a-z_]+$/;
/** The claims of jwt.io's sample, and of tokens that are made to be published. */
const PUBLIC_CLAIMS = /"(?:1234567890|John Doe|supabase-demo)"|"role": ?"anon"/;
/** In a URL of any scheme, as its only user (Sentry's is public), and in the addresses of Go's MySQL driver and of Oracle. */
const ADDRESSES = [
  /:\\?\/\\?\/(?<user>[^\s/:"'`]{0,128}):(?<password>[^\s/"'`]{1,256})@(?<host>[\w.[\]${}-]{1,256})/dg,
  /:\/\/(?<password>\w{32,256})@(?!.{0,40}sentry)(?<host>[\w.-]{1,256})/dg,
  /@tcp\((?<=(?<user>\w{1,64}):(?<password>[^\s:"'`]{1,256})@tcp\()(?<host>[\w.-]{1,256})/dg,
  /:thin:(?<user>\w{1,64})\/(?<password>[^\s@]{1,256})@\/{0,2}(?<host>[\w.-]{1,256})/dg,
];
/** This machine, a compose network or a reserved name. */
const NO_REAL_HOST =
  /^(?:127\.0\.0\.1|0\.0\.0\.0|[^.]+|host\.docker\.internal)$|(?:^|\.)(?:example\.\w+|test|invalid|example|localhost)\.?$/;
const STOCK_PASSWORD =
  /^(?:my|the|some|test|db)?[_-]?(?:p[a@4][s$5]{2}(?:w[o0]r?d)?|pwd?|secret|token|x-oauth-basic)[\d!]*$|^.{1,7}$/i;

export function credentialsByForm(original: string, path = ''): Finding[] {
  // In JSON, the letter of an escape would join the credential that follows it.
  const text = original.replace(/\\(?:[nrt]|u00[\da-f]{2}(?:\[[\d;]{0,12}m)?)/g, (escape) => ' '.repeat(escape.length));
  return [...tokensIn(text, path), ...passwordsInAddresses(text)];
}

function tokensIn(text: string, path: string): Finding[] {
  if (!ANY_SIGN.test(text)) return [];
  const more = MORE_PATTERNS.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map(({ index, 0: value }) => ({ kind, start: index, end: index + value.length })),
  );
  return [...more, ...presetFindings(text, path)].map((finding) => {
    const value = text.slice(finding.start, finding.end);
    const claims = finding.kind === JWT ? Buffer.from(value.split('.')[1] ?? '', 'base64url').toString() : '';
    return { ...finding, isHarmless: NOT_REAL.test(value) || PUBLIC_CLAIMS.test(claims) };
  });
}

function passwordsInAddresses(text: string): Finding[] {
  return ADDRESSES.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(({ groups, indices }) => {
      const { user, password = '', host = '' } = groups ?? {};
      const [start, end] = indices?.groups?.password ?? [0, 0];
      const isHarmless =
        NO_REAL_HOST.test(host) ||
        password === user ||
        STOCK_PASSWORD.test(password) ||
        isOrdinary(password) ||
        isKeyedIn(password);
      return { kind: IN_ADDRESS, start, end, isHarmless };
    }),
  );
}
