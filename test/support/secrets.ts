// Fake credentials are put together at run time, so that no scanner finds one in this repository.
const ALPHABET = 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iLoRuX';

export function noise(length, seed = 0) {
  return Array.from({ length }, (_, index) => ALPHABET[(index * 7 + seed * 11 + (index >> 2)) % ALPHABET.length]).join(
    '',
  );
}

export const githubToken = (seed) => ['ghp', noise(36, seed)].join('_');

export function privateKey(type = 'EC ') {
  const rule = (word) => `-----${word} ${type}PRIVATE KEY-----`;
  return [rule('BEGIN'), noise(64, 1), noise(64, 2), noise(36, 3), rule('END'), ''].join('\n');
}
