import { describe, expect, test } from 'vitest';
import { findProject } from '../../../lib/core/project/project.ts';
import { openWorkspace } from '../../../lib/core/project/workspace.ts';
import { Session } from '../../../lib/core/session/session.ts';
import { createSystem } from '../../../lib/core/system/system.ts';
import { formatChanged } from '../../../lib/features/format/at-stop.ts';
import { BOTH_WAYS, hasTool, sandbox } from '../../support/sandbox.ts';

const MESSY = 'f( 1 )\n';
const TIDY = 'f(1);\n';

/** Calls the step itself, with the earlier text of each changed file by its name. */
function atStop({ project, id }, originals, handingOver = true) {
  const { places } = project.box;
  const workspace = openWorkspace(createSystem(project.env), findProject(places, project.dir));
  const files = Object.entries(originals).map(([name, text]) => ({
    path: project.path(name),
    original: async () => text,
  }));
  return formatChanged({ ...workspace, session: new Session(places, id) }, files, handingOver, (step) => step());
}

/** A tool that logs how many files each of its runs was given. */
const COUNTING = {
  files: { count: '#!/bin/sh\necho $# >>../runs\n' },
  config: '[[format.tools]]\npaths = ["*.txt"]\nrun = ["./count"]',
};

test('files are batched, and those that were tidied and have not changed since are skipped', async () => {
  const box = sandbox();
  const project = box.project('project', COUNTING);
  const session = project.session();
  await session.write('same.txt', 'a');
  await session.write('changed.txt', 'a');
  project.write({ 'changed.txt': 'ab', 'new.txt': 'a', 'data/raw/kept.txt': 'a' });
  const names = ['same.txt', 'changed.txt', 'new.txt', 'deleted.txt', 'data/raw/kept.txt'];
  const changed = Object.fromEntries(names.map((name) => [name, null]));
  expect(await atStop(session, changed)).toMatchObject({ rewrote: false, findings: undefined });
  await atStop(session, changed);
  expect(box.read('runs')).toBe('1\n1\n2\n');
});

describe.skipIf(!hasTool('ruff'))('ruff', () => {
  test('an unused import goes at the handover, unless the person has edited the file since', async () => {
    const project = sandbox().project();
    const session = project.session();
    for (const name of ['a.py', 'b.py']) await session.write(name, 'import os\n\nx = 1\n');
    project.write({ 'b.py': 'import os\n\nx = 22\n' });
    expect(await atStop(session, {}, false)).toEqual({ outcome: {}, rewrote: false });
    expect(await atStop(session, {})).toMatchObject({ rewrote: true, findings: undefined });
    expect([project.read('a.py').trim(), project.read('b.py')]).toEqual(['x = 1', 'import os\n\nx = 22\n']);
  });

  test("only findings on the agent's lines send it back, and they do so until they are fixed", async () => {
    const legacy = 'import os\nprint( old )\n';
    const project = sandbox()
      .project()
      .write({ 'a.py': `import re\n${legacy}`, 'b.py': `${legacy}x=1\n` });
    const session = project.session();
    const findings = async () => (await atStop(session, { 'a.py': legacy, 'b.py': legacy })).findings;
    expect(await findings()).toMatch(/a.py:1 F401 `re` imported but unused$/);
    expect(await findings()).not.toMatch(/`os`|`old`|b.py/);
    expect(await findings()).toContain('F401');
  });

  test.each([
    ['in the project', 'base.toml'],
    ['outside it', '../base.toml'],
  ])('many earlier texts are judged by settings %s', async (_, base) => {
    const imports = 'import click\n\nimport shop\n\nprint(click, shop)\n';
    const inStyle = { 'a.py': "a = 'x'\n", 'b.py': imports, 'old/c.py': "c = f'x'\n", 'web/d.py': 'd = "x"\n' };
    const notInStyle = { 'e.py': 'e = "x"\n', 'web/f.py': "f = 'x'\n", 'g.py': 'g = (\n' };
    const before = { ...inStyle, ...notInStyle, 'h.py': '', 'i.py': '' };
    const settings = {
      [base]: 'lint.select = ["F541", "I"]\nformat.quote-style = "single"',
      'ruff.toml': `extend = "${base}"\nlint.per-file-ignores = { "old/*.py" = ["F541"] }`,
      'web/ruff.toml': 'lint.select = ["F541"]',
      'shop/__init__.py': '',
    };
    const edited = (text) => `${text.replace('(\n', '1\n')}z=f'{1}'+f'z'\n`;
    const project = sandbox().project().write(settings);
    project.write(Object.fromEntries(Object.entries(before).map(([name, text]) => [name, edited(text)])));
    await atStop(project.session(), before);
    const lastLines = (files) => Object.keys(files).map((name) => project.read(name).split('\n').at(-2));
    const tidy = "z = f'{1}' + 'z'";
    expect(lastLines(inStyle)).toEqual([tidy, tidy, "z = f'{1}' + f'z'", 'z = f"{1}" + "z"']);
    expect(lastLines(notInStyle).join()).not.toContain('z = ');
  });

  test('each file of a large change gets its own text back, whatever its name', async () => {
    const odd = ['a b.py', 'é\t"q".py', 'two\nlines.py', '@args.py'];
    const names = [...odd, ...Array.from({ length: 600 }, (_, index) => `pkg${index % 7}/m${index}.py`)];
    const each = (value) => Object.fromEntries(names.map((name, index) => [name, value(index)]));
    const project = sandbox().project();
    project.write({ ...each((index) => `x=f'${index}'`), 'broken.py': 'def (' });
    const { findings } = await atStop(project.session(), {
      ...each((index) => (index % 2 ? null : 'x = 0\n')),
      'broken.py': null,
    });
    expect(each((index) => project.read(names[index]))).toEqual(each((index) => `x = "${index}"\n`));
    expect(findings).toMatch(/^broken.py:1 syntax /);
  });
});

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test("Stop commits the turn's shell edits formatted, and leaves the person's edits and programs' output", async () => {
    const project = sandbox({ warm }).project().write({ 'mine.js': MESSY });
    await project.session().turn({ 'agent.js': MESSY, 'result.json': '{"a":1}', 'lib.min.js': MESSY });
    const committed = (name) => project.git('show', `HEAD:${name}`);
    expect([
      committed('agent.js'),
      project.read('mine.js').trim(),
      ...['lib.min.js', 'result.json'].map(committed),
    ]).toEqual([TIDY, MESSY, MESSY, '{"a":1}'].map((text) => text.trim()));
  });

  test.each([
    ['stop', TIDY],
    ['never', MESSY],
  ])('when = "%s" formats nothing during the turn', async (when, atTheEnd) => {
    const project = sandbox({ warm }).project('project', { config: `[format]\nwhen = "${when}"` });
    const session = project.session();
    await session.prompt();
    await session.write('a.js', MESSY);
    expect(project.read('a.js')).toBe(MESSY);
    await session.stop();
    expect(project.read('a.js')).toBe(atTheEnd);
  });
});

test.skipIf(!hasTool('ruff'))("a fix that was put off past a question is committed as the session's", async () => {
  const project = sandbox().project();
  const session = project.session();
  await session.prompt();
  await session.write('a.py', 'import os\n\nx = 1\n');
  await session.stop({ last_assistant_message: 'Which name do you want?' });
  expect(project.git('show', 'HEAD:a.py')).toContain('import os');
  await session.turn({ 'b.txt': 'b' });
  expect([project.git('show', 'HEAD:a.py').trim(), project.git('status', '--porcelain')]).toEqual(['x = 1', '']);
});

test("a file's earlier text is not kept past the session", async () => {
  const box = sandbox();
  const project = box.project('project', { files: { 'a.js': 'earlierText();\n' }, config: 'format.when = "stop"' });
  const session = project.session();
  const holders = () => box.run('grep', ['-rl', 'earlierText', box.places.state]).stdout;
  await session.prompt();
  await session.write('a.js', MESSY);
  expect(holders()).not.toBe('');
  await session.end();
  expect(holders()).toBe('');
});
