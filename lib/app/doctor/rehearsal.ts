import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Git } from '../../core/git/git.ts';
import { movedTo } from '../../core/host/claude-code/environment.ts';
import type { Client } from '../../core/host/client.ts';
import { CLIENTS, DEFAULT_CLIENT } from '../../core/host/clients.ts';
import { commandFor } from '../../core/host/entries.ts';
import type { EventName } from '../../core/host/events.ts';
import { samplePayload } from '../../core/host/sample-payloads.ts';
import { readJournal } from '../../core/journal/journal.ts';
import { run } from '../../core/system/run.ts';
import { createSystem, type Env, type System } from '../../core/system/system.ts';
import { oneLine } from '../../core/text/shape.ts';
import { count, MINUTE } from '../../core/text/units.ts';
import { fail, withAllClear, type Finding } from './finding.ts';

const MARK = 'rehearsal';
const WORK = 'touch work.txt';
const DESTRUCTIVE = 'git reset --hard';

/** A short session, and what each event must answer and journal. The guard gets its commands as text only. */
const SCRIPT: { event: EventName; text?: string; exitCode?: number; shows?: string; outcome?: string }[] = [
  { event: 'SessionStart', shows: MARK },
  { event: 'SubagentStart', shows: 'throwaway' },
  { event: 'UserPromptSubmit', text: MARK, shows: MARK },
  { event: 'PreToolUse', text: 'ls' },
  { event: 'PreToolUse', text: DESTRUCTIVE, exitCode: 2, outcome: 'denied' },
  { event: 'PreSkillShellCommand', text: DESTRUCTIVE, exitCode: 2, outcome: 'denied' },
  { event: 'PostToolUseFailure', text: 'ls' },
  { event: 'PreToolUse', text: WORK },
  { event: 'PostToolUse', text: WORK },
  { event: 'Notification' },
  { event: 'Stop', outcome: 'committed' },
  { event: 'Interrupt' },
  { event: 'StopFailure' },
  { event: 'SessionEnd' },
];

/** Sends a test event through each registered command. The program is the installed one; all else is throwaway. */
export async function rehearse(system: System, client: Client): Promise<Finding[]> {
  const stage = realpathSync(mkdtempSync(join(tmpdir(), 'belay-doctor-')));
  try {
    const project = join(stage, 'project');
    const env = await setStage(system, stage, project);
    const findings: Finding[] = [];
    const script = SCRIPT.filter(({ event }) => client.events[event]);
    for (const { event, text = '', exitCode = 0, shows = '', outcome } of script) {
      if (event === 'PostToolUse') writeFileSync(join(project, 'work.txt'), MARK);
      const input = samplePayload(event, MARK, project, text);
      const result = await run(system, '/bin/sh', ['-c', commandFor(client, event)], {
        cwd: project,
        env,
        input,
        timeoutMs: MINUTE,
      });
      const entry = [...readJournal(createSystem(env).places, 'events')].findLast(
        (candidate) => candidate.event === event,
      );
      const isRight = entry && entry.outcome !== 'fault' && entry.outcome === (outcome ?? entry.outcome);
      if (isRight && result.exitCode === exitCode && result.stdout.includes(shows)) continue;
      const said = oneLine(`${result.stdout.toString()} ${result.stderr}`, 300) || 'It printed nothing.';
      findings.push(
        fail(`${event} answered a test event wrongly (exit ${result.exitCode}). ${said}`, 'Run ./install.sh again.'),
      );
    }
    return withAllClear(
      `${count(script.length, 'test event')}${client === DEFAULT_CLIENT ? '' : ` from ${client.name}`} answered correctly`,
      findings.slice(0, 3),
    );
  } finally {
    rmSync(stage, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Nothing of the person's configuration applies, so no alert is sent and none of their commands runs. */
async function setStage(system: System, stage: string, project: string): Promise<Env> {
  mkdirSync(join(stage, 'client', 'hooks'), { recursive: true });
  mkdirSync(project);
  symlinkSync(system.places.program, join(stage, 'client', 'hooks', 'belay'));
  const config = [
    `projects = [${JSON.stringify(project)}]`,
    `remind = [{ words = ["${MARK}"], text = "${MARK}" }]`,
    'notify.desktop = false',
    'worker.enabled = false',
  ];
  writeFileSync(join(stage, 'client', 'belay.toml'), config.join('\n'));
  writeFileSync(join(stage, 'gitconfig'), '[user]\nname = belay\nemail = belay@localhost\n');
  writeFileSync(join(project, 'SESSION-STATE.md'), MARK);
  const withheld = [/^(BELAY|GIT_CONFIG)/, ...CLIENTS.map(({ environment }) => environment.variables)];
  const inherited = Object.entries(system.env).filter(([name]) => !withheld.some((names) => names.test(name)));
  const env = {
    ...Object.fromEntries(inherited),
    ...movedTo(join(stage, 'client')),
    XDG_STATE_HOME: join(stage, 'state'),
    GIT_CONFIG_GLOBAL: join(stage, 'gitconfig'),
    GIT_CONFIG_NOSYSTEM: '1',
  };
  await new Git({ ...system, env }, { root: project, gitDir: '', commonDir: '' }).bytes(['init', '-q']);
  return env;
}
