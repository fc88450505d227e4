import { expect, test } from 'vitest';
import { parseContacts } from '../../../lib/features/remind/contacts-file.ts';
import { contactsNamed, indexNames } from '../../../lib/features/remind/mentions.ts';
import { fold, hasPhrase, isPhrase } from '../../../lib/features/remind/words.ts';

const CONTACTS = `---
title: People
---
# Contacts
<!-- - Example Person: not real -->
## Work
- Will Example (Billy): designer
- **José Ejemplo**: accountant
* Mark Sample — landlord
- Sam One: first
- Sam Two: second
- 王小明: supplier
- Иван Пример: translator

## Dr. Priya Test
**Aliases:** PT, Pri
- Role: statistician

### Notes
Likes tables.
`;
const index = indexNames(parseContacts(CONTACTS));

test.each([
  ['they will pass', []],
  ['Will it pass?', []],
  ['THIS WILL BREAK', []],
  ['Mark the task as done', []],
  ['Work on the Role of Notes in Contacts, for Example Person', []],
  ['the samples of samsung', []],
  ['ask Will about it', ['Will Example']],
  ['Will wants a new logo', ['Will Example']],
  ["will example's draft, and billy's", ['Will Example']],
  ['invoice for jose', ['José Ejemplo']],
  ['invoice for Jose\u0301', ['José Ejemplo']],
  ['tell Sam Two', ['Sam Two']],
  ['tell Sam', ['Sam One', 'Sam Two']],
  ['请给王小明发邮件', ['王小明']],
  ['письмо: иван пример', ['Иван Пример']],
  ['priya and Mark', ['Dr. Priya Test', 'Mark Sample']],
  ['send it to PT', ['Dr. Priya Test']],
  ['a 12 pt font', []],
])('%j names %j', (prompt, names) => {
  expect(contactsNamed(prompt, index).map((contact) => contact.names[0])).toEqual(names);
});

test("a heading's entry holds everything under it", () => {
  expect(contactsNamed('Pri', index)[0].entry).toMatch(/^## Dr. Priya Test[^]+statistician[^]+Likes tables.$/);
});

test('one of 5,000 contacts is found, and a first name that they all share names nobody', () => {
  const many = indexNames(parseContacts(Array.from({ length: 5000 }, (_, n) => `- Person No${n}: n${n}`).join('\n')));
  expect(contactsNamed('a Person called Person No4321', many)).toMatchObject([{ entry: 'Person No4321: n4321' }]);
});

test.each([
  ['SHIP it', 'ship', true],
  ['a relationship, shipping, ship_id', 'ship', false],
  ['shipping, then ship.', 'ship', true],
  ['go\n  live now', 'Go Live', true],
  ['port it to C++', 'c++', true],
  ['port it to C', 'c++', false],
  ['anything', '.*', false],
  ['DÉPLOYER', 'déployer', true],
  ['今すぐデプロイして', 'デプロイ', true],
])('%j has the phrase %j: %s', (prompt, phrase, expected) => {
  expect(hasPhrase(fold(prompt), phrase)).toBe(expected);
});

test.each([
  [' Run!\n', true],
  ['run the tests', false],
  ['running', false],
])('%j is just "run": %s', (prompt, expected) => {
  expect(isPhrase(fold(prompt), 'run')).toBe(expected);
});

test.each([
  ['facts under a person', '## Ada Brook\n- **Style:** blunt\n- **Coffee Order:** black', ['Ada Brook']],
  ['subheadings', '## Ada Brook\nBilling.\n### Open threads\nRefunds.\n### Lisbon Trip\nMay.', ['Ada Brook']],
  ['topics', '## Data Gaps\n- **Budget:** unknown\n## Meeting Notes\nNone.\n## Mom\nCall.', ['Mom']],
  ['a company', '## Acme Corp\n### 1. Ada Brook, CTO\nx\n### 👤 Bo Li — design\ny', ['Ada Brook', 'Bo Li']],
  ['a table', '| Role | Name |\n|-|-|\n| CTO | [Ada Brook](mailto:a@example.com) |', ['Ada Brook']],
  [
    'bullets',
    '- **Ada Brook** runs billing\n- Bo Li\n  - Hobby: chess\n- Team:\n  - Cy Ode: ops',
    ['Ada Brook', 'Bo Li', 'Cy Ode'],
  ],
  ['a group with a slash', '## QA / Support\n### Ada Brook\nx\n## Jo / Joanna\ny', ['Ada Brook', 'Jo']],
  ['a numbered topic', '- **Level 2 escalations** go to the desk\n- Ada Brook: x', ['Ada Brook']],
  ['a table of groups', '| Tier | Meaning |\n|-|-|\n| Alte Freunde | x |', []],
  ['a table of facts', '| | |\n|-|-|\n| Name | Ada Brook |\n| Desk | Upper Floor |', ['Ada Brook']],
  ['German labels', '## Ada\n- Rolle: x\n- Ort: y\n## Bo\n- Rolle: z\n- Ort: y', ['Ada', 'Bo']],
  [
    'the same people in two groups',
    '## Team\n- Ada Brook: x\n- Bo Li: y\n## Family\n- Ada Brook: z\n- Bo Li: w',
    ['Ada Brook', 'Bo Li', 'Ada Brook', 'Bo Li'],
  ],
  [
    'Chinese labels',
    '# 我的通讯记录本\n## 王小明\n- 职位：经理\n- 风格：直接\n## 同事\n- 李华：设计\n- 张伟：财务',
    ['王小明', '李华', '张伟'],
  ],
  ['colour codes', '\x1B[32m- Ada Brook\x1B[0m: billing', ['Ada Brook']],
])('the people in a file with %s', (_, markdown, names) => {
  expect(parseContacts(markdown).map((contact) => contact.names[0])).toEqual(names);
});
