import { loadPersonal } from '../lib/core/config/personal.ts';
import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, combine, type Outcome } from '../lib/core/hook/outcome.ts';
import { CLIENTS } from '../lib/core/host/clients.ts';
import { isEventName, isGuardEvent, type EventName, type Events } from '../lib/core/host/events.ts';
import { fieldsOf, readCommon } from '../lib/core/host/payload.ts';
import { toReply, type Reply } from '../lib/core/host/reply.ts';
import type { Note } from '../lib/core/journal/entry.ts';
import { writeEntry } from '../lib/core/journal/journal.ts';
import { refreshLauncherTable } from '../lib/core/project/launcher-table.ts';
import { findProject, looseProject, type Project } from '../lib/core/project/project.ts';
import { openWorkspace } from '../lib/core/project/workspace.ts';
import { redact } from '../lib/core/secrets/redact.ts';
import { scratchFolder, Session } from '../lib/core/session/session.ts';
import { debugTimer } from '../lib/core/system/debug.ts';
import { CANNOT_WRITE, messageOf, unless } from '../lib/core/system/errors.ts';
import { stackOf } from '../lib/core/system/stack.ts';
import type { System } from '../lib/core/system/system.ts';
import { within } from '../lib/core/system/waiting.ts';
import { joinLines, oneLine } from '../lib/core/text/shape.ts';
import { dateOf } from '../lib/core/text/units.ts';
import { newsFor } from './news.ts';

type Handler<Name extends EventName> = (event: Events[Name], hook: HookContext) => Outcome | Promise<Outcome>;

/** Loaded on demand, so that a one-shot guard does not pay for git's libraries. */
export const HANDLERS: { [Name in EventName]: () => Promise<{ default: Handler<Name> }> } = {
  SessionStart: () => import('./session-start.ts'),
  SubagentStart: () => import('./subagent-start.ts'),
  UserPromptSubmit: () => import('./user-prompt-submit.ts'),
  PreToolUse: () => import('./pre-tool-use.ts'),
  PreSkillShellCommand: () => import('./pre-tool-use.ts'),
  PostToolUse: () => import('./post-tool-use.ts'),
  PostToolUseFailure: () => import('./post-tool-use.ts'),
  Stop: () => import('./stop.ts'),
  StopFailure: () => import('./stop-failure.ts'),
  Interrupt: () => import('./interrupt.ts'),
  Notification: () => import('./notification.ts'),
  SessionEnd: () => import('./session-end.ts'),
};

const SILENCE: Reply = { status: 0, stdout: '', stderr: '' };

/** Leaves a second of a hurried event's three for starting Node and for the reply. */
const HURRIED_WAIT = 2000;

export interface Dispatched {
  reply: Reply;
  session?: string;
  /** Does the work that was put off until after the reply. Absent where belay is not active, or failed. */
  finish?: () => Promise<unknown>;
}

/** The one road of every event. It never throws. */
export async function dispatch(
  name: string,
  payload: Buffer,
  system: System,
  arrived = system.now(),
): Promise<Dispatched> {
  const finished = debugTimer(() => `event ${name}`);
  try {
    // The event is still handled where the table cannot be written.
    unless(CANNOT_WRITE, () => refreshLauncherTable(system.places));
    return (isEventName(name) && (await handle(name, payload, system, arrived))) || { reply: SILENCE };
  } catch (error) {
    return {
      reply: {
        status: 'failed',
        stdout: '',
        stderr: joinLines([oneLine(redact(messageOf(error)), 400), stackOf(error)]),
      },
    };
  } finally {
    finished();
  }
}

async function handle<Name extends EventName>(
  name: Name,
  payload: Buffer,
  system: System,
  arrived: number,
): Promise<Dispatched | undefined> {
  const started = process.hrtime.bigint();
  const fields = fieldsOf(payload);
  const { client } = system;
  const borrower = client.borrower?.(fields, system.env);
  if (borrower) return standAside(name, borrower, system);
  const registration = client.events[name];
  if (!registration) return undefined;
  const event = registration.read(fields, readCommon(fields));
  const project = projectOf(name, event.cwd, system);
  if (!project) return undefined;

  const journal = (outcome: Outcome, ms: number) =>
    attempt('journal', () => {
      const { notes = [] } = outcome;
      writeEntry(
        system.places,
        {
          at: system.now(),
          event: name,
          session: event.session,
          project: project.root,
          client: client.id,
          ms,
          notes,
        },
        project.dir,
      );
    });
  const putOff: (() => Promise<unknown>)[] = [];
  const hook: HookContext = {
    ...openWorkspace(system, project),
    session: new Session(system.places, event.session),
    // The client is about to go, and the work must not go with it.
    ...(registration.hurried && { signal: new AbortController().signal }),
    arrived,
    later: (step, work) =>
      putOff.push(async () => {
        const outcome = await attempt(step, () => work({ ...hook, signal: new AbortController().signal }));
        if (outcome.notes?.length) await journal(outcome, 0);
      }),
  };

  const answer = async () => {
    const { default: handler } = await HANDLERS[name]();
    // A crash of the guard goes to the launcher, which fails closed.
    const own = isGuardEvent(name) ? await handler(event, hook) : await attempt(name, () => handler(event, hook));
    const outcome = hook.signal.aborted ? cancelled(name, own) : combine(await newsFor(name, hook), own);
    const ms = Number((process.hrtime.bigint() - started) / 10_000n) / 100;
    return toReply(client, name, withScratchNamed(hook, combine(outcome, await journal(outcome, ms))));
  };
  const answering = answer();
  const reply = await (registration.hurried ? within(arrived + HURRIED_WAIT - system.now(), answering) : answering);
  const finish = () => answering.then(() => Promise.allSettled(putOff.map((work) => work())));
  return { reply: reply ?? SILENCE, session: event.session, finish };
}

/** Advice names the scratch folder by its variable, which not every client lets belay set. */
function withScratchNamed({ client, places, session }: HookContext, outcome: Outcome): Outcome {
  if (client.environment.exportToAgent) return outcome;
  const named = (text?: string) =>
    text?.replace(/\$(BELAY_SCRATCH\b|\{BELAY_SCRATCH\})/g, () => scratchFolder(places, session.id));
  return { ...outcome, agent: named(outcome.agent), block: named(outcome.block) };
}

/** Journals once a day that a client which belay does not serve goes unguarded. */
function standAside(event: EventName, client: string, { places, now }: System): undefined {
  const detail = `${client} ran this hook. belay serves only ${CLIENTS.map(({ name }) => name).join(' and ')}, so it does nothing there.`;
  if (!new Session(places, 'other-clients').isFirst(`${client} ${dateOf(now())}`)) return;
  const notes: Note[] = [{ kind: 'skipped', step: 'client', detail }];
  unless(CANNOT_WRITE, () => writeEntry(places, { at: now(), event, session: '', project: '', ms: 0, notes }));
}

/** Nobody waits for the reply. What was done is journaled, and the steps that were cut off are no faults. */
function cancelled(step: EventName, { notes = [] }: Outcome): Outcome {
  const done = notes.filter(({ kind }) => kind !== 'fault');
  return { notes: [...done, { kind: 'skipped', step, detail: 'The hook was cancelled.' }] };
}

function projectOf(name: EventName, cwd: string, { places, env, client }: System): Project | undefined {
  const start = client.environment.startingFolder(env);
  const project = findProject(places, cwd) ?? (start ? findProject(places, start) : undefined);
  return (
    project ?? (isGuardEvent(name) && loadPersonal(places).config.guard.everywhere ? looseProject(cwd) : undefined)
  );
}
