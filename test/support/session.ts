// Plays the client's part: it sends recorded payloads through the commands that are registered in settings.json.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readStored } from '../../lib/core/system/files.ts';
import { waitUntil } from '../../lib/core/system/waiting.ts';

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
    const { hooks } = JSON.parse(readFileSync(this.box.places.settings, 'utf8'));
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

  /** Also waits until the tree is recorded, as the turn's first tool call would. */
  async prompt(prompt = 'go') {
    const result = await this.send('UserPromptSubmit', { prompt });
    await waitUntil(() => !existsSync(join(this.box.places.state, 'sessions', this.id, 'recording.json')), 20_000);
    return result;
  }

  /** Asks the guard about a call. Nothing is run. */
  check(tool_name, tool_input) {
    return this.send('PreToolUse', { tool_name, tool_input });
  }

  /** Writes a file as the Write tool does, and sends PostToolUse. */
  write(name, content) {
    const file_path = name.startsWith('/') ? name : join(this.cwd, name);
    const originalFile = readStored(file_path) ?? null;
    this.box.at('/').write({ [file_path]: content });
    const tool_response = {
      type: originalFile === null ? 'create' : 'update',
      filePath: file_path,
      content,
      originalFile,
    };
    return this.send('PostToolUse', { tool_name: 'Write', tool_input: { file_path, content }, tool_response });
  }

  stop(fields) {
    return this.send('Stop', fields);
  }

  /** A whole turn in which the agent writes `files` from the shell. */
  async turn(files, stopFields) {
    await this.prompt();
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
