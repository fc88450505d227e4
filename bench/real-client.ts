// One turn in the real Claude Code against a scripted API: with belay, with the baseline and with no hooks.
import { join } from 'node:path';
import { runClaude } from '../test/support/drive-claude.ts';
import { Sandbox, TOOLS } from '../test/support/home.ts';
import { typescript } from './inputs.ts';
import { BASELINE_HOOKS, SHELL_CALLS, workingProject } from './session.ts';
import { quantile } from './timing.ts';

const ROUNDS = 7;
const THINKING = 500;

async function timeTurn(project, round) {
  const calls = SHELL_CALLS.flatMap((command, n) => {
    const [name, content] = [`src/app${n % 3}.ts`, typescript(round * 3 + n)];
    const file_path = project.path(name);
    const edit = { tool: 'Edit', input: { file_path, old_string: project.read(name), new_string: content } };
    return [{ tool: 'Bash', input: { command } }, { tool: 'Read', input: { file_path } }, ...(n < 3 ? [edit] : [])];
  });
  // Otherwise an unattended session is sent back to update it.
  const state = { tool: 'Bash', input: { command: `echo Round ${round} >> SESSION-STATE.md` } };
  const turns = [...calls, state, { text: 'Commit: Add the steps' }].map((turn) => ({ ...turn, delayMs: THINKING }));
  const { ms, exitCode, requests, stderr } = await runClaude({
    claudeBin: join(TOOLS, 'claude'),
    home: project.box.dir,
    cwd: project.dir,
    env: { PATH: project.env.PATH },
    args: ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,Edit,Read'],
    turns,
  });
  if (exitCode !== 0 || requests.length !== turns.length) throw new Error(`The session went wrong. ${stderr}`);
  project.run('git', ['commit', '-qam', 'Whatever is left']);
  return ms - turns.length * THINKING;
}

export const realClientCases = {
  async 'the real client'(box) {
    const [bare, usual] = [new Sandbox('home'), new Sandbox('home')];
    try {
      usual.write({ '.claude/settings.json': JSON.stringify({ hooks: BASELINE_HOOKS }) });
      const sides = Object.entries({ 'no hooks': bare, belay: box, baseline: usual }).map(([name, home]) => ({
        name,
        project: workingProject(home, 'content-engine', { optIn: home === box }),
        samples: [],
      }));
      for (let round = 0; round <= ROUNDS; round++)
        for (const side of sides) side.samples.push(await timeTurn(side.project, round));
      return sides.map(
        ({ name, samples }) => `${name.padEnd(10)} ${quantile(samples.slice(1), 0.5)} ms, less the model's time`,
      );
    } finally {
      await Promise.all([bare.remove(), usual.remove()]);
    }
  },
};
