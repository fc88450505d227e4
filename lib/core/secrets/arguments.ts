// Passwords that only the program's name gives away.
import type { Span } from './forms.ts';

const SAME_COMMAND = String.raw`(?:[^\n;|&]|\\\n){0,300}?`;
const VALUE = String.raw`(?:"(?<double>[^"\n]{1,500})"|'(?<single>[^'\n]{1,500})'|(?<bare>(?!-)[^\s"';|&]{1,500}))`;
/** The password in `user:password`, however the pair is quoted. */
const AFTER_USER = String.raw`(?:"[^\s:"%]{0,80}[:%](?<double>[^"\n]{1,500})"|'[^\s:'%]{0,80}[:%](?<single>[^'\n]{1,500})'|[^\s:%"']{0,80}[:%]["']?(?<bare>[^\s"']{1,500}))`;
const READS_PASSWORD = String.raw`(?:-stdin|--with-token|sudo -\w*S|passwd\b|\blogin\b|\bsecrets? |\benv add|--passphrase-fd|kinit|cryptsetup|base64)`;

const OPTIONS: [programs: string, lead: string, value?: string][] = [
  [String.raw`mysql\w*|mariadb[\w-]*|7za?|rar|unrar`, ' -p'],
  [
    String.raw`sshpass|login|mongo\w*|cqlsh|influx|ipmitool|wrangler secret|security (?:unlock|create)-keychain`,
    ' -p ?',
  ],
  [String.raw`sqlcmd|bcp|zip|unzip|mosquitto_\w+|ipmitool|security import`, ' -P ?'],
  ['redis-cli|valkey-cli', ' (?:-a|auth) '],
  [String.raw`ldap\w+|security add-\w+-password`, ' -w ?'],
  ['openssl|nuget push', ' -k '],
  ['ssh-keygen', ' -[NP] ?'],
  ['gh secret set', ' (?:-b|--body)[ =]'],
  ['curl', ' -b '],
  ['htpasswd', String.raw` -\w*b\w* (?:[^\s;|&]+ ){1,2}(?=\S+\s*(?:$|[;|&>]))`],
  ['rabbitmqctl', String.raw` (?:add_user|change_password) \S+ `],
  ['vault login|ngrok config add-authtoken', ' '],
  ['identified', ' by '],
  ['curl|https?|xh|smbclient|lftp', ' (?:-[a-z]{0,4}u|-a|--user|--proxy-user|--auth)[ =]?', AFTER_USER],
];

const PATTERNS = [
  ...OPTIONS.map(([programs, lead, value = VALUE]) => {
    const flags = programs === 'identified' || programs.startsWith('redis') ? 'i' : '';
    return new RegExp(String.raw`\b(?:${programs})\b${SAME_COMMAND}${lead}${value}`, `dgm${flags}`);
  }),
  new RegExp(
    String.raw`\b(?:echo|printf) (?:-\w+ |["']?%s(?:\\n)?["']? )?${VALUE} ?\|${SAME_COMMAND}${READS_PASSWORD}`,
    'dg',
  ),
  new RegExp(String.raw`${READS_PASSWORD}${SAME_COMMAND}<<< ?${VALUE}`, 'dg'),
];

/** Most texts name none of them, and are spared the milliseconds that compiling the patterns takes. */
const ANY_PROGRAM = new RegExp([...OPTIONS.map(([programs]) => programs), READS_PASSWORD].join('|'), 'i');

export function passwordArguments(text: string): Span[] {
  if (!ANY_PROGRAM.test(text)) return [];
  return PATTERNS.flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap(({ indices }) => {
      const { double, single, bare } = indices?.groups ?? {};
      const [start, end] = double ?? single ?? bare ?? [0, 0];
      return start < end ? { start, end } : [];
    }),
  );
}
