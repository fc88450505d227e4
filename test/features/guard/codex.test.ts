import { once } from 'node:events';
import { renameSync, symlinkSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { patchText } from '../../support/codex.ts';
import { sandbox } from '../../support/sandbox.ts';
import { githubToken } from '../../support/secrets.ts';

function setUp(options) {
  const box = sandbox().personal('worker.enabled = false\n');
  box.check(box.belay('install', '--client', 'codex'));
  const project = box.project('project', options);
  const [{ command }] = JSON.parse(box.read('.codex/hooks.json')).hooks.PreToolUse[0].hooks;
  /** The denial, or an empty text. Nothing is run. */
  const ask = async (tool_name, input, shell = 'bash') => {
    const child = box.start(shell, ['-c', command], { cwd: project.dir, stdio: ['pipe', 'ignore', 'pipe'] });
    child.stdin.end(JSON.stringify({ session_id: 's', cwd: project.dir, tool_name, tool_input: { command: input } }));
    return (await Promise.all([text(child.stderr), once(child, 'close')]))[0];
  };
  return { box, project, ask, patch: (...parts) => ask('apply_patch', patchText(...parts)) };
}

test('each file of a patch meets the rules on content, and only its new lines count', async () => {
  const { patch } = setUp({
    files: { 'a.ts': 'debugger;\nx;\n', 'api.ts': '// @generated\nx;\n', '.env': 'A=b\n' },
    config: '[[guard.content]]\npaths = ["*.ts"]\npattern = "debugger"\nreason = "No."\n',
  });
  const harmless = '*** Update File: a.ts\n@@\n debugger;\n-x;\n+y;';
  expect(await patch(harmless)).toBe('');
  expect(await patch(harmless, '*** Add File: b.ts\n+debugger;')).toContain('user/content');
  expect(await patch(harmless, `*** Add File: c.txt\n+${githubToken()}`)).toContain('secrets/write');
  expect(await patch(harmless, '*** Update File: api.ts\n@@\n-x;\n+y;')).toContain('files/generated');
});

test('a shell without BELAY_SCRATCH is not taken to have it, and advice names the folder', async () => {
  const { ask } = setUp({ files: { 'src/a.ts': 'x\n' } });
  expect(await ask('Bash', 'rm -rf "$BELAY_SCRATCH"/*')).toContain('delete/');
  expect(await ask('Bash', 'rm -rf src', 'zsh')).toMatch(/throwaway files in \/.*\/belay-s\b/);
});

test.each([false, true])('Codex’s settings may change, but not so that the hooks stop (linked: %s)', async (linked) => {
  const { box, ask, patch } = setUp();
  const [hooks, config] = [box.path('.codex/hooks.json'), box.path('.codex/config.toml')];
  box.write({ '.codex/config.toml': 'model = "a"\n\n[hooks.state."k"]\ntrusted_hash = "h"\n' });
  for (const [index, file] of linked ? [hooks, config].entries() : []) {
    renameSync(file, box.path(`dotfile-${index}`));
    symlinkSync(box.path(`dotfile-${index}`), file);
  }
  const other = '{ "hooks": [{ "type": "command", "command": "true" }] }';
  const update = (file, ...lines) => patch(`*** Update File: ${file}`, '@@', ...lines);
  expect(await update(config, '-model = "a"', '+model = "b"')).toBe('');
  expect(await update(hooks, '   "hooks": {', `+"PreCompact": [${other}],`)).toBe('');
  const denials = [
    await update(config, ' model = "a"', '+features.hooks = false'),
    await update(config, '-trusted_hash = "h"', '+trusted_hash = "mine"'),
    await update(hooks, '     "Stop": [', `+${other},`),
    await update(hooks, '-            "timeout": 3600', '+            "timeout": 1'),
    await patch(`*** Delete File: ${hooks}`),
    await patch('*** Add File: .codex/config.toml\n+[features]\n+hooks = false'),
    await ask('Bash', 'codex features disable hooks'),
    await ask('Bash', 'sed -i /belay/d ~/.codex/hooks.json'),
  ];
  expect(denials.map((denial) => /belay \((.*?)\)/.exec(denial)?.[1])).toEqual(Array(8).fill('belay/hooks-off'));
});
