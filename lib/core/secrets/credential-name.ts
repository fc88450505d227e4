/** A `sure` name stands for a credential and little else. A `possible` one, such as `key`, has other uses too. */
export type Certainty = 'sure' | 'possible';

/** Every credential-like name holds one of these. */
export const STEM =
  /pass|pw|secret|token|key|auth|cred|salt|cookie|session|bearer|webhook|signature|jwt|sig\b|_pat\b|_pin\b|otp\b/;

const SURE =
  /(?:passw(?:or)?d|pass_?phrase|secret|token|(?:_|db|pg|ssh)(?:pass|pwd|pw)|^pwd|_pat|_auth|^authorization|(?:api|access|secret|private|priv|signing|encryption|master|license|client|app|auth|role|service|admin|account|subscription|shared)_?key)(?:_?(?:base|data|value|b64|base64|prod|production|live|staging|dev|\d+))*$/;
const POSSIBLE =
  /(?:^|_)(?:\w*(?:passw(?:or)?d|secret|token|apikey)s?|(?:store|key|src|dest|admin|root|user)?pass(?:in|out|code)?|pwd?|key|auth|authorization|creds?|credentials?|salt|cookie|session(?:id)?|bearer|webhook|signature|sig|jwt|pin|t?otp)(?:_|$)/;
/** Says something about a credential, or names one that is meant to be seen. */
const NOT_THE_SECRET =
  /public|publishable|(?:^|_)(?:site|anon|no|page|next|continuation|sync)_|_(?:id|url|uri|path|file|dir|host|domain|name|user|username|region|algorithm|ttl|type|stdin|length|count|env|ref|method|mode|provider|endpoint)$/;

export function certaintyOf(name: string): Certainty | undefined {
  const words = name
    .replace(/^-+/, '')
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[.-]/g, '_')
    .toLowerCase();
  if (NOT_THE_SECRET.test(words)) return undefined;
  if (SURE.test(words) || /^[A-Z\d_]+_KEY$/.test(name)) return 'sure';
  return POSSIBLE.test(words) ? 'possible' : undefined;
}
