// Plays the client's part: it sends recorded payloads through the commands that are registered in settings.json.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repoAt } from '../../lib/core/git/locate.ts';
import { claudeCode } from '../../lib/core/host/claude-code/client.ts';
import { FILE_TIME_LAG } from '../../lib/core/ownership/claims.ts';
import { lastLook } from '../../lib/core/ownership/ledger.ts';
import { readTurn } from '../../lib/core/ownership/turns.ts';
import { findProject } from '../../lib/core/project/project.ts';
import { openWorkspace } from '../../lib/core/project/workspace.ts';
import { listFolder, readStored } from '../../lib/core/system/files.ts';
import { createSystem } from '../../lib/core/system/system.ts';
import { sleep, waitUntil } from '../../lib/core/system/waiting.ts';

const RECORDED = {
  SessionStart: 'SessionStart.startup',
  SessionEnd: 'SessionEnd.other',
  Notification: 'Notification.idle_prompt',
};

function recorded(name) {
  const file = RECORDED[name] ?? (/ToolUse(Failure)?$|Command$/.test(name) ? `${name}.Bash` : name);
  return JSON.parse(readFileSync(join(import.meta.dirname, '../../test/fixtures/payloads', `${file}.json`), 'utf8'));
}

export class Session {
  constructor(project, id, env) {
    this.project = project;
    this.box = project.box;
    this.id = id;
    this.cwd = project.dir;
    this.transcript = this.box.path('transcripts', `${id}.jsonl`);
    this.client = this.box.start('sleep', ['3600']);
    this.env = {
      ...project.env,
      CLAUDE_PROJECT_DIR: project.dir,
      CLAUDE_PID: String(this.client.pid),
      CLAUDE_CODE_SESSION_ATTENDED: '1',
      // Without it there is no worker.
      ...(this.box.warm && { CLAUDE_CODE_SESSION_ID: id }),
      ...env,
    };
  }

  payload(event, fields = {}) {
    const common = { session_id: this.id, cwd: this.cwd, transcript_path: this.transcript };
    return `${JSON.stringify({ ...recorded(event), ...common, ...fields })}\n`;
  }

  command(event) {
    const { settings, plugin } = this.box.places;
    const { hooks } = JSON.parse(
      readFileSync(claudeCode.events[event].inPlugin ? join(plugin, 'hooks/hooks.json') : settings, 'utf8'),
    );
    const { command } = hooks[event]
      .flatMap((group) => group.hooks)
      .find((hook) => hook.command.includes('hooks/belay/'));
    return command;
  }

  /** Starts the registered command. `done` resolves to its exit code and what each side would see. */
  launch(event, input, env) {
    const child = this.box.start('/bin/sh', ['-c', this.command(event)], {
      cwd: this.cwd,
      env: { ...this.env, ...env },
      stdio: 'pipe',
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.stdin.on('error', () => {}).end(input);
    return { child, done: once(child, 'close').then(([status]) => interpret(status, output)) };
  }

  async send(event, fields, env) {
    if (this.box.warm && !this.warmed) await this.warmUp();
    await this.rest();
    return this.launch(event, this.payload(event, fields), env).done;
  }

  /** Sends an event that does nothing but start the worker. */
  async warmUp() {
    this.warmed = true;
    await this.launch('Notification', this.payload('Notification', { notification_type: 'auth_success' })).done;
    if (!(await waitUntil(() => this.worker() !== undefined, 20_000))) throw new Error('The worker did not start.');
  }

  /** The pid of the worker that is ready, if any. */
  worker() {
    const ready = readStored(join(this.box.places.state, 'workers', `${this.client.pid}-${this.id}`, 'ready'));
    return ready && Number.parseInt(ready, 10);
  }

  start(fields) {
    return this.send('SessionStart', fields);
  }

  /** Also waits until belay has looked at the tree, as the turn's first tool call would. */
  async prompt(prompt = 'go') {
    const result = await this.send('UserPromptSubmit', { prompt });
    await this.settled();
    return result;
  }

  /** Waits for what belay does after its reply, as the model's thinking would. */
  async settled() {
    const project = findProject(this.box.places, this.cwd);
    const workspace =
      project && repoAt(project.dir) && project.dir !== this.box.dir && openWorkspace(createSystem(this.env), project);
    const isBusy = () =>
      listFolder(join(repoAt(project.dir).gitDir, 'belay')).some((name) => name.startsWith('claim.'));
    if (workspace)
      await waitUntil(() => lastLook(workspace) >= (readTurn(workspace, this.id)?.started ?? 0) && !isBusy(), 10_000);
  }

  /** Asks the guard about a call. Nothing is run. */
  check(tool_name, tool_input) {
    return this.send('PreToolUse', { tool_name, tool_input, tool_use_id: randomUUID() });
  }

  /** Begins a tool call. What it resolves to ends it. */
  async begin(tool_name, tool_input, fields) {
    const call = { tool_name, tool_input, tool_use_id: randomUUID(), ...fields };
    await pastFileTimes();
    const { block } = await this.send('PreToolUse', call);
    if (block) throw new Error(block);
    const began = Date.now();
    return async (more) => {
      const result = await this.send('PostToolUse', { ...call, duration_ms: Date.now() - began + 1, ...more });
      await pastFileTimes();
      return result;
    };
  }

  /** The agent's script runs until the next event, so what a test writes until then is its work. */
  async busy(command = './work.sh') {
    this.running = await this.begin('Bash', { command });
  }

  async rest() {
    const { running } = this;
    this.running = undefined;
    return running?.();
  }

  /** Begins a turn in which the agent's script is running. */
  async working(command) {
    await this.prompt();
    await this.busy(command);
  }

  /** The agent really runs a command, which must touch only the sandbox. */
  async shell(command) {
    const finish = await this.begin('Bash', { command });
    this.box.at(this.cwd).run('bash', ['-c', command]);
    return finish();
  }

  /** Writes a file as the Write tool does, and sends only the closing event, which the guard has no say in. */
  async write(name, content) {
    await this.rest();
    const file_path = name.startsWith('/') ? name : join(this.cwd, name);
    const originalFile = readStored(file_path) ?? null;
    this.box.at('/').write({ [file_path]: content });
    const tool_response = {
      type: originalFile === null ? 'create' : 'update',
      filePath: file_path,
      content,
      originalFile,
    };
    const result = await this.send('PostToolUse', {
      tool_name: 'Write',
      tool_input: { file_path, content },
      tool_response,
      tool_use_id: randomUUID(),
    });
    await pastFileTimes();
    return result;
  }

  /** Replaces some text as the Edit tool does, with both events. */
  async edit(name, old_string, new_string) {
    const [here, file_path] = [this.box.at(this.cwd), join(this.cwd, name)];
    const finish = await this.begin('Edit', { file_path, old_string, new_string });
    const originalFile = here.read(name);
    here.write({ [name]: originalFile.replace(old_string, new_string) });
    return finish({ tool_response: { originalFile } });
  }

  stop(fields) {
    return this.send('Stop', fields);
  }

  /** A whole turn in which the agent writes `files` from the shell. */
  async turn(files, stopFields) {
    await this.working();
    this.box.at(this.cwd).write(files);
    return this.stop(stopFields);
  }

  end(fields) {
    return this.send('SessionEnd', fields);
  }

  async kill() {
    this.client.kill('SIGKILL');
    await once(this.client, 'exit');
  }
}

/** File times are coarse, and no person or model acts within that of a tool call. */
const pastFileTimes = () => sleep(FILE_TIME_LAG + 3);

function interpret(status, { stdout, stderr }) {
  const json = stdout ? JSON.parse(stdout) : {};
  const specific = json.hookSpecificOutput ?? {};
  return {
    status,
    stdout,
    stderr,
    agent: specific.additionalContext,
    person: json.systemMessage,
    terminal: json.terminalSequence,
    ask: specific.permissionDecision === 'ask' ? specific.permissionDecisionReason : undefined,
    block: status === 2 ? stderr : json.decision === 'block' ? json.reason : undefined,
  };
}
