import { describe, expect, test } from 'vitest';
import { findProject } from '../../../lib/core/project/project.ts';
import { openWorkspace } from '../../../lib/core/project/workspace.ts';
import { createSystem } from '../../../lib/core/system/system.ts';
import { missingTools } from '../../../lib/features/format/in-use.ts';
import { BOTH_WAYS, hasTool, sandbox, TOOLS } from '../../support/sandbox.ts';

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test.skipIf(!hasTool('ruff'))('ruff fixes and formats, keeps a new import and reports the rest', async () => {
    const project = sandbox({ warm }).project();
    const { agent } = await project.session().write('-a [1].py', "import os\nx=f'a';print( y )");
    expect(project.read('-a [1].py')).toBe('import os\n\nx = "a"\nprint(y)\n');
    expect(agent).toBe('belay: lint findings that it could not fix.\n-a [1].py:4 F821 Undefined name `y`');
    expect(project.has('.ruff_cache')).toBe(false);
  });

  test.skipIf(!hasTool('shellcheck'))('shellcheck goes by extension or shebang, within 2,000 characters', async () => {
    const session = sandbox({ warm }).project().session();
    expect((await session.write('bin/go', '#!/usr/bin/env bash\nlater=1\nrm $1\n')).agent).toMatch(
      /fix.\nbin\/go:3 SC2086 Double quote[^\n]+$/,
    );
    expect((await session.write('z.sh', '#!/bin/zsh\nrm $1\n')).stdout).toBe('');
    const { agent } = await session.write('long.sh', `#!/bin/sh\n${'rm $1\n'.repeat(300)}`);
    expect(agent.length).toBeLessThan(2000);
    expect(agent).toMatch(/And \d+ more findings.$/);
  });

  test("the user's tools replace the built-in ones, run in order and never see a shell", async () => {
    const tool = (run) => `[[format.tools]]\npaths = ["*.ts"]\nrun = ${JSON.stringify(run)}\n`;
    const files = {
      'tools/shout': '#!/bin/sh\ntext=$(tr a-z A-Z <"$1") && echo "$text" >"$1"\n',
      '.venv/bin/nag': '#!/bin/sh\necho "${1#--file=}:1:4: saw $(cat "${1#--file=}")"; exit 1\n',
    };
    const config = tool(['tools/shout']) + tool(['nag', '--file={file}']);
    const project = sandbox({ warm }).project('project', { files, config });
    const { agent } = await project.session().write('src/$& $(id).ts', 'let  a\n');
    expect(project.read('src/$& $(id).ts')).toBe('LET  A\n');
    expect(agent).toContain('src/$& $(id).ts:1 nag saw LET A');
  });
});

describe.skipIf(!hasTool('ruff'))('ruff', () => {
  test('a legacy file keeps its style, and its old findings are told once', async () => {
    const legacy = "x=f'a'\nprint( old )\n";
    const project = sandbox().project('project', { files: { 'legacy.py': legacy, 'tidy.py': 'x = 1\n' } });
    const session = project.session();
    expect((await session.write('legacy.py', `${legacy}print( new )\n`)).agent).toMatch(/`new`[^]+`old`/);
    expect((await session.write('legacy.py', `${legacy}y=1\n`)).stdout).toBe('');
    expect(project.read('legacy.py')).toBe(`${legacy}y=1\n`);
    await session.write('tidy.py', 'x = 1\ny=2\n');
    expect(project.read('tidy.py')).toBe('x = 1\ny = 2\n');
  });

  test("the project's configuration decides on style and exclusions, and line ends are kept", async () => {
    const settings = '[tool.ruff]\nfix = true\nexclude = ["old"]\n[tool.ruff.format]\nquote-style = "single"\n';
    const project = sandbox().project('project', { files: { 'pyproject.toml': settings, 'a.py': 'x=1\n' } });
    const session = project.session();
    await session.write('a.py', 'import os\r\nx="é"\r\n');
    expect(project.read('a.py')).toBe("import os\r\n\r\nx = 'é'\r\n");
    await session.write('bom.py', '\uFEFFx=1\n');
    expect(project.read('bom.py')).toMatch(/^\uFEFF?x = 1\n$/);
    expect((await session.write('old/b.py', 'x=y\n')).stdout).toBe('');
    expect(project.read('old/b.py')).toBe('x=y\n');
  });

  test('a file that changes while ruff is at work on it is not overwritten', async () => {
    const meddling = `#!/bin/sh\n${TOOLS}/ruff "$@"\nstatus=$?\n[ "$1" = check ] || echo 'y=2' >>a.py\nexit $status\n`;
    const project = sandbox().project('project', { files: { '.venv/bin/ruff': meddling } });
    await project.session().write('a.py', 'x=1\n');
    expect(project.read('a.py')).toBe('x=1\ny=2\n');
  });

  test('control characters, which ruff shows as symbols in a diff, are never replaced', async () => {
    const project = sandbox().project();
    await project.session().write('a.py', 'x=1 # \x1B[0m \x07\n');
    expect(project.read('a.py')).toContain('# \x1B[0m \x07\n');
  });

  test('a syntax error is reported and the file left alone; a broken configuration is named', async () => {
    const project = sandbox().project();
    const session = project.session();
    expect((await session.write('a.py', "x=f'a'\ndef (\n")).agent).toMatch(/left as written.\na.py:2 syntax /);
    expect(project.read('a.py')).toBe("x=f'a'\ndef (\n");
    project.write({ 'ruff.toml': 'nonsense = 1' });
    expect((await session.write('b.py', 'x=1\n')).person).toMatch(/ruff failed.*ruff.toml/);
  });
});

test('the tools that a project is configured for but lacks are named', () => {
  const box = sandbox();
  const files = { 'package.json': '{"devDependencies":{"prettier":"^3"}}', 'ruff.toml': '' };
  const project = box.project('project', { files, config: '[[format.tools]]\npaths = ["*.go"]\nrun = ["no-gofmt"]' });
  const system = { ...createSystem(box.env), env: { PATH: '' } };
  const missing = () => missingTools(openWorkspace(system, findProject(box.places, project.dir)));
  expect(missing()).toEqual(['ruff', 'no-gofmt']);
  project.write({ 'package.json': '{"prettier":"@shop/style"}', '.venv/bin/ruff': '#!/bin/sh\n' });
  expect(missing()).toEqual(['prettier', 'no-gofmt']);
});
