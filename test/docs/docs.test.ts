// After a change to the schema or the table of records, `npx vitest run test/docs --update` rewrites their pages.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { parseLayer } from '../../lib/core/config/parse.ts';
import { PERSONAL_KEYS } from '../../lib/core/config/schema.ts';
import { RECORDS } from '../../lib/core/state/records.ts';
import { ROOT, sandbox } from '../support/sandbox.ts';

const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const matches = (pattern) =>
  PAGES.flatMap((page) => [...read(page).matchAll(pattern)].map(([, found]) => [page, found]));

test.each(matches(/^```toml\n([^]*?)^```/gm))('an example configuration in %s loads', (page, toml) => {
  expect(Object.keys(parseLayer(toml, page, 'personal'))).not.toEqual([]);
});

test('every link leads to a file, and the README lists every page', () => {
  expect(
    matches(/\]\((?!http|#)([^)#]+)/g).filter(([page, link]) => !existsSync(join(ROOT, dirname(page), link))),
  ).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

test('the reference lists every setting as the schema has it', async () => {
  await expectLastSection('docs/configuration.md', '## Reference', reference(sandbox().json('schema'), ''));
});

test('the page on state lists every record as the table has it', async () => {
  const lifetimes = {
    project: 'until `belay forget`',
    session: 'the session',
    process: 'the process',
    always: 'always',
  };
  const rows = Object.values(RECORDS).map(
    ({ path, holds, version = '', lasts, ifDamaged = '' }) =>
      `| \`${path}\` | ${holds} | ${version} | ${lifetimes[lasts] ?? `${lasts} days`} | ${ifDamaged} |`,
  );
  const table = ['| Path | Holds | Version | Lasts | If damaged |', '|-|-|-|-|-|', ...rows].join('\n');
  await expectLastSection('docs/state.md', '## Records', table);
});

async function expectLastSection(page, heading, body) {
  const file = join(ROOT, page);
  const text = `${read(page).split(heading)[0]}${heading}\n\n${body}`;
  await expect(await format(text, { ...(await resolveConfig(file)), filepath: file })).toMatchFileSnapshot(file);
}

function reference({ properties, required = [] }, prefix) {
  const entries = Object.entries(properties);
  const isTable = ([, field]) => field.properties ?? field.items?.properties;
  const personal = (key) => (PERSONAL_KEYS.includes(prefix + key) ? ' Personal configuration only.' : '');
  const rows = entries
    .filter((entry) => !isTable(entry))
    .map(([key, field]) => {
      const choices = field.enum ? ` One of ${field.enum.map((choice) => `\`"${choice}"\``).join(', ')}.` : '';
      const text = JSON.stringify(field.default)?.replaceAll(',', ', ');
      const fallback = required.includes(key)
        ? 'required'
        : text?.length > 50
          ? 'see `belay schema`'
          : text && `\`${text}\``;
      return `| \`${key}\` | ${fallback ?? ''} | ${field.description}${choices}${personal(key)} |`;
    });
  const tables = entries.filter(isTable).map(([key, field]) => {
    const name = field.items ? `[[${prefix}${key}]]` : `[${prefix}${key}]`;
    return `### \`${name}\`\n\n${field.description ?? ''}${personal(key)}\n\n${reference(field.items ?? field, `${prefix}${key}.`)}`;
  });
  return [['| Key | Default | Meaning |', '|-|-|-|', ...rows].join('\n'), ...tables].join('\n\n');
}
