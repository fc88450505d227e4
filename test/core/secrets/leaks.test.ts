import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fault } from '../../../lib/core/hook/outcome.ts';
import { redact } from '../../../lib/core/secrets/redact.ts';
import { findSecrets } from '../../../lib/core/secrets/scan.ts';
import { changedIn, setUp } from '../../support/repo.ts';
import { BOTH_WAYS } from '../../support/sandbox.ts';
import { githubToken, noise, privateKey } from '../../support/secrets.ts';
import { ASSIGNMENTS, LABELLED_COMMANDS, SETTINGS, UNLABELLED_COMMANDS } from './forms.ts';

const CHOSEN = ['Winter', 'Garden', '77'].join('');
const IGNORE = { '.gitignore': '.env\n' };

const filled = (forms, value) => Object.entries(forms).map(([name, form]) => [name, String(form).replace('§', value)]);

function everythingIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name)));
  return paths
    .flatMap((path) => (statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : []))
    .join('\n');
}

test.each(LABELLED_COMMANDS)('hides even plain letters in %s', (form) => {
  const hidden = redact(form.replace('§', 'wintergarden'));
  expect(hidden).not.toContain('wintergarden');
  expect(redact(hidden)).toBe(hidden);
});

test.each([
  'auth: add a login page',
  'fix: rotate the token on login',
  '--- PASS: TestLogin (0.00s)',
  'src/token.ts:12:3: error',
  'docker run -p 8080:80 web && mkdir -p out',
  'docker login --password-stdin --username me',
  'curl -H "Authorization: Bearer $TOKEN" x',
  "SyntaxError: Unexpected token '<'",
])('leaves %s as it is', (text) => {
  expect(redact(text)).toBe(text);
});

test.each(['pass=', 'password="', 'token ', 'mysql ', 'echo a|', '://a:', 'eyJ', 'a\0', 'key', ' ', 'login '])(
  'a long run of %j takes linear time',
  (unit) => {
    const text = unit.repeat(500_000 / unit.length);
    const started = performance.now();
    findSecrets(redact(text) + text);
    expect(performance.now() - started).toBeLessThan(5000);
  },
);

test('no form of a secret in a command is stored, and each verdict can still be replayed', async () => {
  const { box, project, session } = setUp({ warm: true });
  const forms = [...LABELLED_COMMANDS, ...UNLABELLED_COMMANDS];
  await session.warmUp();
  for (const form of forms) await session.check('Bash', { command: form.replace('§', noise(20)) });
  await session.check('Bash', { command: `./deploy.sh ${CHOSEN}` });
  await session.end();
  const stored = everythingIn(box.places.state);
  expect([noise(20), CHOSEN].filter((secret) => stored.includes(secret))).toEqual([]);
  expect(project.json('replay')).toEqual({ same: forms.length + 1, different: [], unreplayable: [] });
});

test('files with secrets are held, and their harmless namesakes are committed', async () => {
  const { project, session } = setUp();
  const jwt = ['{"alg":"HS256"}', '{"role":"service_role"}', noise(32)].map((part) =>
    Buffer.from(part).toString('base64url'),
  );
  const harmless = {
    'ok/.envrc': 'use nix\nexport API_TOKEN=$(pass show api)',
    'ok/.env.test': 'DB_PASSWORD=postgres',
    'ok/.npmrc': '//npm.shop.io/:_authToken=${NPM_TOKEN}',
    'ok/a.tfvars': 'region = "eu-west-1"\nkey_name = "deploy2024"',
    'ok/a.ts': 'const token = readAccessTokenV2(request); const passwordLabel = "Password123Field";',
    'ok/testdata/tls.key': privateKey(),
  };
  await session.turn({
    ...Object.fromEntries([...filled(SETTINGS, CHOSEN), ...filled(ASSIGNMENTS, noise(20))]),
    'jwt.txt': jwt.join('.'),
    'escaped.json': JSON.stringify(`a\n${githubToken()}`),
    'cluster.yaml': `data: ${Buffer.from(privateKey()).toString('base64')}`,
    'little.txt': Buffer.from(`\uFEFF${githubToken(1)}`, 'utf16le'),
    'big.txt': Buffer.from(`\uFEFF${githubToken(2)}`, 'utf16le').swap16(),
    ...harmless,
  });
  expect(changedIn(project).sort()).toEqual(Object.keys(harmless).sort());
});

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test("a subfolder's .env value reaches no commit, log or record", async () => {
    const config = 'verify.run = ["cut -d= -f2 services/api/.env; false"]';
    const { box, project, session } = setUp({ warm, config, files: IGNORE });
    await session.check('Bash', { command: 'ls' });
    project.write({ 'services/api/.env': `DB_PASSWORD=${CHOSEN}\n` });
    const { block } = await session.turn({ 'copy.txt': `use ${CHOSEN}`, 'ok.txt': 'ok' });
    await session.stop({ stop_hook_active: true, last_assistant_message: `Commit: log in with ${CHOSEN}` });
    await session.end();
    expect(block).toContain('[redacted]');
    expect(block + everythingIn(box.places.state) + project.git('log', '--all', '-p')).not.toContain(CHOSEN);
  });
});

test("a worktree knows its own .env and the main one's", async () => {
  const { box, project } = setUp({ files: IGNORE });
  const linked = box.at(`${project.dir}-linked`);
  project.write({ '.env': `DB_PASSWORD=${noise(16)}` }).git('worktree', 'add', '-q', linked.dir);
  linked.write({ '.env': `DB_PASSWORD=${CHOSEN}` });
  await linked.session().turn({ 'own.txt': CHOSEN, 'main.txt': noise(16), 'ok.txt': 'ok' });
  expect(changedIn(linked)).toEqual(['ok.txt']);
});

test('a fault is not cut in the middle of a secret', () => {
  const token = githubToken(3);
  const [{ detail }] = fault('step', new Error(`${'word '.repeat(76)}${token}`)).notes;
  expect(detail).toMatch(/word …$/);
});
