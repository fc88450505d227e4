// Every command and the remaining hooks, on an input and on one ten times its size.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeEntry } from '../lib/core/journal/journal.ts';
import { waitUntil } from '../lib/core/system/waiting.ts';
import { command, contacts, sourceFiles, times } from './inputs.ts';
import { hookRun, quantile, timed } from './timing.ts';

const PEAK =
  'process.on("exit", () => require("fs").appendFileSync(`${process.env.HOME}/peaks`, `${process.resourceUsage().maxRSS}\\n`))';

/** Times what `prepare` yields at both sizes. All of it runs one-shot, so that each has a peak memory of its own. */
function scaled(size, unit, prepare) {
  return async (box) => {
    Object.assign(box.write({ 'peak.cjs': PEAK }), { warm: false }).env.NODE_OPTIONS =
      `--require ${box.path('peak.cjs')}`;
    const results = new Map();
    for (const scale of [size / 10, size]) {
      for await (const [name, run, repeats = 3] of prepare(box, box.project(`project-${scale}`), scale)) {
        box.write({ peaks: '' });
        const ms = quantile(
          times(repeats, () => timed(run).ms),
          0.5,
        );
        await waitUntil(() => box.processes().length === 0, 10_000);
        const megabytes = Math.max(0, ...readFileSync(box.path('peaks'), 'utf8').split('\n').map(Number)) / 1024;
        results.set(name, [...(results.get(name) ?? []), { ms, megabytes }]);
      }
    }
    const show = ({ ms, megabytes }) => `${ms.toFixed(0).padStart(6)} ms ${megabytes.toFixed(0).padStart(4)} MB`;
    return [...results].map(
      ([name, [small, large]]) =>
        `${name.padEnd(18)} ${show(small)} ->${show(large)}  ${(large.ms / small.ms).toFixed(1)}x for 10x ${unit}`,
    );
  };
}

const cli = (folder, ...args) => [
  args
    .filter((arg) => arg.length < 12)
    .slice(0, 2)
    .join(' '),
  () => folder.check(folder.belay(...args)),
];
const once = (entry) => [...entry, 1];

export const scalingCases = {
  'scaling, 1 MB Write': scaled(1e6, 'bytes', function* (_, project, size) {
    const tool_input = { file_path: project.path('notes.txt'), content: 'A line of plain words.\n'.repeat(size / 23) };
    const session = project.write({ 'notes.txt': tool_input.content }).session();
    for (const event of ['PreToolUse', 'PostToolUse'])
      yield [event, hookRun(session, event, { tool_name: 'Write', tool_input })];
    const script = times(size / 2000, (n) => command(n * 8)).join('\n');
    yield ['explain', () => project.belay('explain', '--', script)];
  }),

  'scaling, 5,000 changed files': scaled(5000, 'files', async function* (_, project, size) {
    const session = project.session();
    for (const [event, text] of [
      ['Stop', 'a'],
      ['StopFailure', 'b'],
      ['Interrupt', 'c'],
      ['SessionEnd', 'd'],
    ]) {
      await session.working();
      project.write(sourceFiles(size, text));
      await session.rest();
      await waitUntil(() => project.box.processes().length === 0, 60_000);
      yield once([event, hookRun(session, event)]);
    }
    for (const name of ['diff', 'snapshots']) yield cli(project, name);
    yield once(cli(project, 'undo'));
    yield once(['restore', () => project.check(project.belay('restore', project.json('snapshots')[0].id))]);
    yield cli(project, 'status');
    yield once(cli(project, 'save'));
    yield once(cli(project, 'squash', '-m', 'All of it at once'));
    yield once(cli(project.configure('verify.run = ["true"]'), 'verify'));
  }),

  'scaling, 100 projects': scaled(100, 'projects', function* (box, project, size) {
    for (let n = size > 10 ? 10 : 0; n < size; n++) box.project(`code/p${n}`);
    yield once(['SessionStart, cold', hookRun(project.session(), 'SessionStart')]);
    yield ['SessionStart', hookRun(project.session(), 'SessionStart')];
    yield ['not opted in', hookRun(box.at(box.path('code')).session(), 'PreToolUse'), 50];
    for (const name of ['context', 'doctor', 'rules', 'install', 'forget', 'init', 'trust']) yield cli(project, name);
    yield cli(project, 'uninstall', '--dry-run');
  }),

  'scaling, 5,000 contacts': scaled(5000, 'contacts', function* (box, project, size) {
    box.write({ '.claude/contexts/contacts.md': contacts(size) });
    yield ['UserPromptSubmit', hookRun(project.session(), 'UserPromptSubmit', { prompt: 'Ask Person7 Family7' })];
    yield ['Notification', hookRun(project.session(), 'Notification')];
  }),

  'scaling, 100 MB transcript': scaled(100e6, 'bytes', function* (box, project, size) {
    const session = project.session();
    const line = (n) =>
      JSON.stringify({
        type: 'assistant',
        message: { id: `m${n}`, content: 'x'.repeat(1900), usage: { input_tokens: 9, output_tokens: 9 } },
      });
    box.write({ [join('transcripts', `${session.id}.jsonl`)]: `${times(size / 2000, line).join('\n')}\n` });
    yield once(['SessionEnd', hookRun(session, 'SessionEnd')]);
  }),

  'scaling, 50,000 past commands': scaled(50_000, 'commands', function* (box, project, size) {
    const line = (n) => {
      const content = [{ type: 'tool_use', id: `call${n}`, name: 'Bash', input: { command: command(n) } }];
      return JSON.stringify({ type: 'assistant', cwd: project.dir, message: { content } });
    };
    box.write({ '.claude/projects/shop/past.jsonl': `${times(size, line).join('\n')}\n` });
    yield once(cli(project, 'audit'));
    for (const words of [['allow', 'git/clean'], ['pause'], ['resume']]) yield cli(project, ...words);
    yield ['SubagentStart', hookRun(project.session(), 'SubagentStart')];
  }),

  'scaling, a patch of 200 files': scaled(200, 'files', function* (box, project, size) {
    box.check(box.belay('install', '--client', 'codex'));
    box.personal('worker.enabled = false');
    const files = sourceFiles(size, 'A line of plain words.\n'.repeat(200));
    project.commit('Many files', files);
    const sections = Object.keys(files).map((name, n) => `*** Update File: ${name}\n@@\n-file ${n}\n+changed\n`);
    const fields = {
      tool_name: 'apply_patch',
      tool_input: { command: `*** Begin Patch\n${sections.join('')}*** End Patch\n` },
    };
    const { hooks } = JSON.parse(box.read('.codex/hooks.json'));
    const session = project.session();
    for (const event of ['PreToolUse', 'PostToolUse'])
      yield [event, hookRun(session, event, fields, { command: hooks[event][0].hooks[0].command })];
  }),

  'scaling, 100,000 events': scaled(100_000, 'events', function* (box, project, size) {
    const session = project.session();
    for (let n = 0; n < size / 1000; n++)
      hookRun(session, 'PreToolUse', { tool_input: { command: command(n) } }, { isRight: () => true })();
    for (let n = size > 10_000 ? 10_000 : 0; n < size; n++) {
      const notes = [{ kind: 'tool', name: 'Bash', failed: false, ms: 20 }];
      writeEntry(box.places, {
        at: Date.now() - (n % 30) * 86_400_000,
        event: 'PostToolUse',
        session: `s${n % 300}`,
        project: project.dir,
        ms: 1,
        notes,
      });
    }
    yield cli(project, 'report', '--since', '31d');
    for (const name of ['log', 'replay']) yield cli(project, name);
  }),

  'scaling, 10,000 sealed files': scaled(10_000, 'files', function* (_, project, size) {
    project.write(Object.fromEntries(times(size, (n) => [`data/raw/d${n % 50}/f${n}.csv`, `${n}`])));
    project.write(Object.fromEntries(times(size / 100, (n) => [`code/${n}_plot.R`, `ggsave("figures/f${n}.pdf")\n`])));
    yield once(cli(project.configure('research.pipeline = "code"'), 'seal'));
    yield cli(project, 'seal', '--check');
    yield ['exhibits', () => project.belay('exhibits')];
    yield ['PostToolUse', hookRun(project.session(), 'PostToolUse')];
  }),
};
