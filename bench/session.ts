// A whole session as it really goes: with pauses, a first time for everything, and every hook that is registered.
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { sleep } from '../lib/core/system/waiting.ts';
import { contacts, packedProject, sourceFiles, times, typescript } from './inputs.ts';
import { BASELINE, compare } from './timing.ts';

const ROUNDS = Number(process.env.ROUNDS ?? 5);
/** The model's time before a turn's first call, and before each other. A real one takes longer. */
const THINKING = { first: 1500, next: 400 };

const GOALS = {
  'the whole session': 0.25,
  start: 2,
  'a prompt': 0.33,
  'a shell call': 0.5,
  'a Read': { plus: 3 },
  'the first edit': 0.33,
  'a later edit': 0.15,
  Stop: 0.7,
};

const REMINDER = 'remind = [{ words = ["ship"], text = "Publishing is done by hand." }]';
/** These run the project's own commands, which the baseline does not. */
const COMMANDS = 'verify.run = ["true"]\ncontext.command = [{ title = "Ticket", run = "echo Make the totals add up" }]';

export const SHELL_CALLS = [
  'git status --short',
  'grep -n step src/app0.ts | head',
  'npm test',
  'git log --oneline -5',
];

const hookOf = (name, matcher) => [
  { matcher, hooks: [{ type: 'command', command: `exec '${join(BASELINE, name)}.sh'` }] },
];
export const BASELINE_HOOKS = {
  SessionStart: hookOf('session-start'),
  UserPromptSubmit: hookOf('prompt'),
  PreToolUse: hookOf('guard', 'Bash'),
  PostToolUse: hookOf('format', 'Write|Edit'),
  Stop: hookOf('stop'),
};

export function workingProject(box, name, { optIn = true, commands = true } = {}) {
  const sources = Object.fromEntries(times(3, (n) => [`src/app${n}.ts`, `export const step = ${n};\n`]));
  const notes = { 'SESSION-STATE.md': '# State\n\nHalf way.\n', 'QUEUE.md': '- [ ] One\n- [x] Two\n' };
  const files = { ...sourceFiles(8000), ...sources, ...notes, '.prettierrc': '{}\n', 'data/raw/survey.csv': 'id\n' };
  box.write({ '.claude/contexts/contacts.md': contacts(20), 'nexus/agents/personal-contacts.md': contacts(20) });
  return packedProject(box, name, files, { config: `${REMINDER}\n${commands ? COMMANDS : ''}`, optIn });
}

/** Runs the matching handlers as the client does, and gives the time for which it would wait. */
async function fire(session, hooks, event, fields = {}) {
  const handlers = (hooks[event] ?? [])
    .filter(({ matcher = '' }) => new RegExp(matcher).test(fields.tool_name ?? ''))
    .flatMap((group) => group.hooks);
  const [input, started] = [session.payload(event, fields), performance.now()];
  for (const { command, async } of handlers) {
    const child = session.box.start('/bin/sh', ['-c', command], { cwd: session.cwd, env: session.env, stdio: 'pipe' });
    child.stdin.on('error', () => {}).end(input);
    if (async) continue;
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]);
    if (status !== 0 || /belay: .* failed/.test(output)) throw new Error(`${event}: exit ${status}: ${output}`);
  }
  return performance.now() - started;
}

/** Three turns, each of four shell calls, four reads and three edits. Adds each step's time to `samples`. */
async function play(project, hooks, round, samples) {
  const session = project.session();
  let total = 0;
  const note = (row, ms) => ((samples[row] ??= []).push(ms), (total += ms));
  const call = async (row, tool_name, tool_input, act = () => ({})) => {
    const fields = { tool_name, tool_input, tool_use_id: `call-${total}` };
    const before = await fire(session, hooks, 'PreToolUse', fields);
    await sleep(20);
    const tool_response = act();
    note(row, before + (await fire(session, hooks, 'PostToolUse', { ...fields, tool_response, duration_ms: 21 })));
    await sleep(THINKING.next);
  };

  note('start', await fire(session, hooks, 'SessionStart'));
  await sleep(THINKING.next);
  for (let turn = 0; turn < 3; turn++) {
    note(
      'a prompt',
      await fire(session, hooks, 'UserPromptSubmit', { prompt: `Ship step ${turn} for Person1 Family1` }),
    );
    await sleep(THINKING.first);
    for (const [n, command] of SHELL_CALLS.entries()) {
      const name = `src/app${n % 3}.ts`;
      const file_path = project.path(name);
      await call('a shell call', 'Bash', { command });
      await call('a Read', 'Read', { file_path });
      if (n === 3) continue;
      const [originalFile, new_string] = [project.read(name), typescript(round * 9 + turn * 3 + n)];
      const edit = () => (project.write({ [name]: new_string }), { originalFile });
      await call(
        turn + n === 0 ? 'the first edit' : 'a later edit',
        'Edit',
        { file_path, old_string: originalFile, new_string },
        edit,
      );
      if (project.read(name) === new_string) throw new Error(`${name} was not formatted.`);
    }
    note('Stop', await fire(session, hooks, 'Stop', { last_assistant_message: `Commit: Add step ${turn}` }));
    if (project.git('status', '--porcelain')) throw new Error('The work was not committed.');
    await sleep(THINKING.next);
  }
  note('the end', await fire(session, hooks, 'SessionEnd'));
  (samples['the whole session'] ??= []).push(total);
  await sleep(THINKING.first);
}

export const sessionCases = {
  async session(box) {
    const { hooks } = JSON.parse(box.read('.claude/settings.json'));
    const sides = {
      'all on': { project: workingProject(box, 'one-content-engine'), hooks },
      'no commands': { project: workingProject(box, 'two-content-engine', { commands: false }), hooks },
      baseline: { project: workingProject(box, 'content-engine', { optIn: false }), hooks: BASELINE_HOOKS },
    };
    const samples = Object.fromEntries(Object.keys(sides).map((name) => [name, {}]));
    // The first round fills V8's code cache, as the first session after an install does.
    for (let round = 0; round <= ROUNDS; round++)
      for (const [name, side] of Object.entries(sides))
        await play(side.project, side.hooks, round, round > 0 ? samples[name] : {});
    return ['all on', 'no commands'].flatMap((name) =>
      Object.entries(GOALS).map(([row, goal]) => {
        const [line] = compare({ belay: samples[name][row], baseline: samples.baseline[row] }, { baseline: goal });
        return `${name.padEnd(12)} ${row.padEnd(18)} ${line}`;
      }),
    );
  },
};
