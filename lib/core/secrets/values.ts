// What a value looks like, whatever it is assigned to.

const PLACEHOLDER =
  /change.?(?:me|this|it)|example|placeholder|dummy|fake|sample|redacted|replace|your|not.?(?:a.?)?(?:real|secret)|xxxx|\*\*\*|\.\.\.|…|0{8}/i;
const REFERENCES = [
  // A variable, in a shell or a template.
  /^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+|env:\w+)$|^([%@])[\w.]+\1$|^\$[{(]|\$\{[\w.:-]+\}|\{\{|^#\{|^<%|^%[({]|^<.*>$|^\{.*\}$|^\[.*\]$/,
  // A call.
  /^(?:[a-z_.]+|ENV|[A-Za-z]+\.\w+)[([](?:.*[)\]([,])?$/,
  // An address, a path or a pointer into a vault.
  /^\w+:\/\/|^(?:ENC|EJ|arn|vault|encrypted)[:[(]|^![A-Za-z]+$|^\.{0,2}~?\/[\w.-]+(?:\/[a-z_.-]+)+$/,
];
/** A digest of a password, as crypt and Django write it. */
const HASHED = /^\$(?:\d\w?|y|apr1|argon2\w+|scrypt)\$|^(?:pbkdf2|sha\d+|argon2|scrypt)\w*[$:-]/;
const WORD = /[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z])/g;
const UNSPEAKABLE = /[^aeiouy]{5}|^[^aeiouy]*$|q[^u]|[jvx][^aeiouypt]|[^aeiounbd]j|[^aeioun][xz]/i;

/** Whether it only stands where a secret will be. */
function isStandIn(value: string): boolean {
  return PLACEHOLDER.test(value) || REFERENCES.some((form) => form.test(value)) || HASHED.test(value);
}

/** Plain words, short numbers and paths also turn up in ordinary code. */
export function isOrdinary(value: string): boolean {
  return /^(?:[a-z_ -]{0,19}|[A-Z_]+|\d{0,11}|[.~]?\/[a-z\d_./-]*)$/.test(value) || isStandIn(value);
}

/** A run along the keyboard or the alphabet. */
export function isKeyedIn(value: string): boolean {
  return /12345|abcdef|a1b2c3|qwert|asdf|deadbeef|(.)\1{5}/i.test(value);
}

/** Whether a generator made it, and not a person. */
export function looksRandom(value: string): boolean {
  if (value.length < 12 || /[^!-~]/.test(value) || isKeyedIn(value) || isStandIn(value)) return false;
  if (/^[\da-f-]+$/i.test(value)) return value.length >= 16 && /\d/.test(value) && /[a-f]/i.test(value);
  const letters = value.replace(/[^a-z]/gi, '').length;
  const inWords = (value.match(WORD) ?? []).filter((word) => !UNSPEAKABLE.test(word)).join('').length;
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;
  const separators = value.match(/[_./:-]/g)?.length ?? 0;
  const changesOfKind = runs - separators - 1;
  return letters >= 6 && changesOfKind >= 3 && inWords < letters * (/\d\D+\d+\D+\d/.test(value) ? 0.7 : 0.55);
}
