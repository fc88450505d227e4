// Each hook beside its peers, and the ratio that it should stay under.
import { join } from 'node:path';
import { sleep } from '../lib/core/system/waiting.ts';
import { ROOT } from '../test/support/home.ts';
import { command, contacts, packedProject, python, shell, sourceFiles, times, typescript } from './inputs.ts';
import { BASELINE, compare, hookRun, race } from './timing.ts';

const baseline = (name) => ({
  command: `exec '${join(BASELINE, name)}.sh'`,
  isRight: ({ status }) => status <= 2,
});
const peer = (name) => join(ROOT, '.tools/peers/node_modules/.bin', name);

async function warmSession(project) {
  const session = project.session();
  await session.start();
  return session;
}

async function guard(box, goals) {
  const session = await warmSession(packedProject(box, 'project', sourceFiles(100)));
  const side = (options) => (n) => hookRun(session, 'PreToolUse', { tool_input: { command: command(n) } }, options(n));
  const denies = (n) => /reset|src\/old/.test(command(n));
  const sides = {
    belay: side((n) => ({ isRight: ({ status }) => status === (denies(n) ? 2 : 0) })),
    baseline: side(() => baseline('guard')),
    'cc-safety-net': side((n) => ({
      command: `exec '${peer('cc-safety-net')}' hook --coding-cli`,
      isRight: ({ stdout }) => !command(n).includes('reset') || stdout.includes('deny'),
    })),
  };
  return compare(await race(200, sides), goals);
}

/** `tools` are the commands of the other sides, which get the file as $f. */
async function format(box, { extension, content, files, tools, goals }) {
  const sides = {};
  for (const name of ['belay', ...Object.keys(tools)]) {
    const session = await warmSession(packedProject(box, name, { ...sourceFiles(100), ...files }));
    sides[name] = (n) => {
      const file_path = session.project
        .write({ [`src/new${n}.${extension}`]: content(n) })
        .path(`src/new${n}.${extension}`);
      const fields = {
        tool_name: 'Write',
        tool_input: { file_path, content: content(n) },
        tool_response: { type: 'create', content: content(n) },
      };
      const isRight = ({ status }) =>
        status === 0 && (extension === 'sh' || session.project.read(`src/new${n}.${extension}`) !== content(n));
      const run = hookRun(session, 'PostToolUse', fields, { command: tools[name], env: { f: file_path }, isRight });
      // belay's checkpoint would otherwise run into the next side's time.
      return Object.assign(run, { after: () => name === 'belay' && sleep(10).then(() => session.settled()) });
    };
  }
  return compare(await race(60, sides), goals);
}

async function stop(box, fileCount, changed, goal) {
  const files = sourceFiles(fileCount);
  const names = Object.keys(files);
  const side = async (name, options) => {
    const session = await warmSession(packedProject(box, name, files));
    return async (n) => {
      if (name === 'belay') await (changed > 0 ? session.working() : session.prompt());
      session.project.write(
        Object.fromEntries(times(changed, (i) => [names[(n * 7919 + i * 31) % fileCount], `round ${n}\n`])),
      );
      await session.rest();
      // The model writes its answer meanwhile.
      await sleep(30).then(() => session.settled());
      return hookRun(session, 'Stop', {}, options);
    };
  };
  const sides = {
    belay: await side('belay', {
      isRight: ({ stdout }) => (changed > 0 ? stdout.includes('Committed 3 files') : stdout === ''),
    }),
    baseline: await side('baseline', baseline('stop')),
  };
  return compare(await race(fileCount > 10_000 ? 16 : 50, sides), { baseline: goal });
}

/** Ten projects, of which one has a new commit each time. Only a start after compaction finds a worker running. */
async function sessionStart(box, isWarm) {
  const files = {
    ...sourceFiles(100),
    'SESSION-STATE.md': '# State\n\nHalf way.\n',
    'QUEUE.md': '- [ ] One\n- [x] Two\n',
  };
  const projects = times(10, (n) => box.project(`code/p${n}`, { files }));
  for (const project of projects) times(10, (n) => project.commit(`Change ${n}`));
  const env = { ACTIVE_PROJECTS: projects.map(({ dir }) => dir).join(':') };
  const running = await warmSession(projects[0]);
  const sides = {
    belay: (n) => {
      projects[n % 10].commit(`Round ${n}`);
      const session = isWarm ? running : projects[0].session();
      const isRight = ({ stdout }) => stdout.includes(`Round ${n}`);
      const run = hookRun(session, 'SessionStart', { source: isWarm ? 'compact' : 'startup' }, { isRight });
      return Object.assign(run, { after: () => isWarm || sleep(400).then(() => session.kill()) });
    },
    baseline: () => hookRun(running, 'SessionStart', {}, { ...baseline('session-start'), env }),
  };
  return compare(await race(30, sides), { baseline: isWarm ? 1 : 1.2 });
}

/** A command has written 5,000 scripts. The tool's side then commits them, as belay does. */
async function formatMany(box, extension, content, files, tool) {
  const written = (round) =>
    Object.fromEntries(times(5000, (n) => [`src/r${round}/d${n % 50}/f${n}.${extension}`, content(n + round)]));
  const side = async (name, options) => {
    const session = await warmSession(packedProject(box, name, files));
    return async (round) => {
      if (name === 'belay') await session.working();
      session.project.write(written(round));
      await session.rest();
      const isRight = ({ status }) =>
        status === 0 && session.project.read(`src/r${round}/d0/f0.${extension}`) !== content(round);
      return hookRun(session, 'Stop', {}, { ...options?.(round), isRight });
    };
  };
  const command = (round) => ({ command: `${tool(`src/r${round}`)} && git add -A && git commit -qm work` });
  return compare(await race(2, { belay: await side('belay'), 'its command': await side('tool', command) }), {
    'its command': 1.2,
  });
}

export const peerCases = {
  'guard, warm': (box) => guard(box, { baseline: 0.33, 'cc-safety-net': 0.15 }),
  'guard, one-shot': (box) => guard(Object.assign(box, { warm: false }), { 'cc-safety-net': 0.75 }),

  async 'guard, Codex'(box) {
    box.check(box.belay('install', '--client', 'codex'));
    const session = await warmSession(packedProject(box, 'project', sourceFiles(100)));
    const [{ command: underCodex }] = JSON.parse(box.read('.codex/hooks.json')).hooks.PreToolUse[0].hooks;
    const side = (options) => (n) => {
      const isRight = ({ status }) => status === (/reset|src\/old/.test(command(n)) ? 2 : 0);
      return hookRun(session, 'PreToolUse', { tool_input: { command: command(n) } }, { isRight, ...options });
    };
    // Codex runs hooks with the account's shell.
    const sides = { belay: side({ command: underCodex, shell: 'bash' }), 'in Claude Code': side() };
    sides.belay(0)();
    await sleep(1000);
    return compare(await race(200, sides), { 'in Claude Code': 1.5 });
  },

  async 'prompt reminder'(box) {
    box.write({ '.claude/contexts/contacts.md': contacts(20), 'nexus/agents/personal-contacts.md': contacts(20) });
    const config = 'remind = [{ words = ["ship", "publish", "deploy"], text = "Publishing is done by hand." }]';
    const session = await warmSession(packedProject(box, 'content-engine', sourceFiles(100), { config }));
    const side = (options) => async (n) => {
      // Each prompt begins a turn, and finds the machine at rest.
      await session.stop();
      await sleep(20);
      return hookRun(
        session,
        'UserPromptSubmit',
        { prompt: `Publish draft ${n} and tell Person${n % 20} Family${n % 20}` },
        options,
      );
    };
    return compare(await race(100, { belay: side(), baseline: side(baseline('prompt')) }), { baseline: 0.33 });
  },

  async 'not opted in'(box) {
    for (let n = 0; n < 10; n++) box.project(`code/opted-in-${n}`);
    const session = box.project('code/other', { optIn: false }).session();
    const events = ['PreToolUse', 'PostToolUse', 'UserPromptSubmit', 'Stop', 'SessionStart'];
    const sides = {
      belay: (n) => hookRun(session, events[n % events.length]),
      'bash -c :': () => () => box.run('bash', ['--norc', '-c', ':'], { input: '' }),
    };
    return compare(await race(300, sides), { 'bash -c :': 2 });
  },

  async 'prettier, 150 lines'(box) {
    const tools = {
      baseline: baseline('format').command,
      prettierd: `'${peer('prettierd')}' "$f" <"$f" >"$f.new" && mv "$f.new" "$f"`,
    };
    try {
      return await format(box, {
        extension: 'ts',
        content: typescript,
        files: { '.prettierrc': '{}' },
        tools,
        goals: { baseline: 0.2, prettierd: 0.5 },
      });
    } finally {
      box.run(peer('prettierd'), ['stop']);
    }
  },
  ruff: (box) =>
    format(box, {
      extension: 'py',
      content: python,
      files: { 'ruff.toml': '' },
      tools: { ruff: 'ruff check -q --fix "$f"; ruff format -q "$f"' },
      goals: { ruff: { plus: 8 } },
    }),
  shellcheck: (box) =>
    format(box, {
      extension: 'sh',
      content: shell,
      tools: { shellcheck: 'exec shellcheck "$f"' },
      goals: { shellcheck: { plus: 8 } },
    }),

  '5,000 files, prettier': (box) =>
    formatMany(
      box,
      'ts',
      (n) => typescript(n, 20),
      { '.prettierrc': '{}' },
      (folder) => `prettier --log-level warn --write ${folder}`,
    ),
  '5,000 files, ruff': (box) =>
    formatMany(
      box,
      'py',
      python,
      { 'ruff.toml': '[format]\n', '.gitignore': '.ruff_cache\n' },
      (folder) => `ruff check -q --fix ${folder} && ruff format -q ${folder}`,
    ),

  'Stop, clean, 100 files': (box) => stop(box, 100, 0, 0.5),
  'Stop, clean, 10,000 files': (box) => stop(box, 10_000, 0, 0.5),
  'Stop, clean, 100,000 files': (box) => stop(box, 100_000, 0, 0.5),
  'Stop, 3 changed, 10,000 files': (box) => stop(box, 10_000, 3, 1),
  'Stop, 3 changed, 100,000 files': (box) => stop(box, 100_000, 3, 0.6),

  'SessionStart, first event': (box) => sessionStart(box, false),
  'SessionStart, worker running': (box) => sessionStart(box, true),
};
