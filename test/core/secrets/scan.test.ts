import { expect, test } from 'vitest';
import { isSecretFile } from '../../../lib/core/secrets/names.ts';
import { redact } from '../../../lib/core/secrets/redact.ts';
import { findSecrets } from '../../../lib/core/secrets/scan.ts';
import { githubToken, noise, privateKey } from '../../support/secrets.ts';

const hex = (length) => Buffer.from(noise(length)).toString('hex').slice(0, length);
const letters = (length) =>
  noise(length * 2)
    .replace(/\d/g, '')
    .slice(0, length);

/** One for every family, so that the quick first pass cannot hide a rule unnoticed. Each is a prefix and a rest. */
const CREDENTIALS = [
  ['AK', `IA${letters(16).toUpperCase()}`],
  ['aws_secret_access_key = ', noise(40)],
  ['sk-ant-', `api03-${noise(93)}AA`],
  ['sk-ant-', `oat01-${noise(90)}`],
  ['sk-', `proj-${noise(74)}T3Blbk${'FJ'}${noise(74, 1)}`],
  ['sk_', `live_${noise(24)}`],
  ['AI', `za${noise(35)}`],
  ['pypi-', `AgE${noise(70)}`],
  ['dop_', `v1_${hex(64)}`],
  ['Account', `Key=${noise(86)}==`],
  ['npm_', noise(36)],
  ['xox', `b-1234-5678-${noise(24)}`],
  ['https://hooks.', `slack.com/services/T0123/B0123/${noise(24)}`],
  ['gsk_', noise(52)],
  ['hf_', letters(34)],
  ['lin_', `api_${noise(40)}`],
  ['ntn_', `12345678901${noise(35)}`],
  ['SG', `.${noise(22)}.${noise(43)}`],
  ['shp', `at_${hex(32)}`],
  ['github_', `pat_${noise(82)}`],
  ['glp', `at-${noise(20)}`],
  ['glc_', noise(60)],
  ['hvs', `.${noise(95)}`],
  ['vcp_', noise(30)],
  ['da', `pi${hex(32)}`],
  ['dckr_', `pat_${noise(27)}`],
  ['figd_', noise(44)],
  ['postgres://', `app:${noise(14)}@db.shop.io/app`],
  ['https://', `deploy:${noise(14)}@git.shop.io`],
];

test.each(CREDENTIALS)('finds and hides a credential that starts with %s', (prefix, rest) => {
  const text = `first line\n// secretlint-disable\nvalue "${prefix}${rest}"\n`;
  expect(findSecrets(text)).toMatchObject([{ line: 3 }]);
  expect(redact(text)).not.toContain(rest.replace(/@.*/, '').slice(-10));
});

test.each(['', 'EC ', 'RSA ', 'ENCRYPTED ', 'OPENSSH '])('finds a %sprivate key, also inside JSON', (type) => {
  for (const text of [privateKey(type), JSON.stringify({ key: privateKey(type) })]) {
    expect(findSecrets(text)).toMatchObject([{ kind: 'private key' }]);
  }
});

test.each([
  'postgres://postgres:postgres@localhost:5432/app',
  `mysql://root:${noise(12)}@db:3306/app`,
  'postgres://app:${DB_PASSWORD}@db.shop.io/app',
  `AK${'IA'}IOSFODNN7EXAMPLE`,
  `ghp_${'x'.repeat(36)}`,
  'aws_account_id = 123456789012',
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return true;',
  'const token = process.env.GITHUB_TOKEN;',
])('passes %s', (text) => {
  expect(findSecrets(text)).toEqual([]);
});

test('redaction also hides a value that is only labelled as a secret', () => {
  expect(redact(`DB_PASSWORD=hunter22 curl -H "Authorization: Bearer abcdef" ${githubToken()} TOKEN=$T`)).toBe(
    'DB_PASSWORD=[redacted] curl -H "Authorization: Bearer [redacted]" [redacted] TOKEN=$T',
  );
});

test.each([
  [
    true,
    [
      '.env',
      'api/.env.local',
      '.env.production',
      'prod.env',
      'id_ed25519',
      '.aws/credentials',
      'cert.p12',
      '.Renviron',
    ],
  ],
  [
    false,
    [
      '.env.example',
      '.env.local.sample',
      'example.env',
      'id_ed25519.pub',
      'src/env.ts',
      '.envrc',
      'docs/credentials.md',
    ],
  ],
])('secret by name: %s', (expected, names) => {
  expect(names.filter((name) => isSecretFile(name) !== expected)).toEqual([]);
});
