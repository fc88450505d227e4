// All that belay must know of a client. Each one is a folder beside this file, and is listed in clients.ts.
import type { Command } from '../shell/types.ts';
import type { ProcessId } from '../system/process-id.ts';
import type { Env, System } from '../system/system.ts';
import type { Settings } from './entries.ts';
import type { Common, EventName, Events } from './events.ts';
import type { Fields } from './payload.ts';
import type { Fates, PastCommand, Spending } from './transcript.ts';

export interface Client {
  /** Names its folder here, and its part of the launcher. */
  id: string;
  name: string;
  command: string;
  /** The oldest version that the tests run. */
  oldest: string;
  environment: Environment;
  events: { [Name in EventName]?: Registration<Name> };
  /** Names another agent that sent this payload through the client's entries. */
  borrower?: (fields: Fields, env: Env) => string | undefined;
  replies: Replies;
  settings: ClientSettings;
  transcripts: Transcripts;
}

export interface Environment {
  /** The variables that it, or its part of the launcher, sets for hooks. */
  variables: RegExp;
  /** Where it keeps the person's own configuration. */
  folder: (env: Env, home: string) => string;
  /** A private folder outside the project that its sandbox lets commands write to. */
  temp: (env: Env) => string;
  process: (env: Env) => ProcessId | undefined;
  /** Names the worker, as its part of the launcher does. It starts with the client's pid. Absent for an event sent by hand. */
  run: (env: Env) => string | undefined;
  isAttended: (env: Env) => boolean;
  /** Where the session started, which need not be where it is. */
  startingFolder: (env: Env) => string | undefined;
  /** For a command that runs in the agent's shell: its session. */
  agentSession: (env: Env) => string | undefined;
  /** Sets a variable in the agent's shell, at SessionStart. */
  exportToAgent?: (env: Env, name: string, value: string) => void;
}

export interface Registration<Name extends EventName = EventName> {
  /** In seconds. It is longer than the launcher's own deadline, unless the event is `hurried`. */
  timeout: number;
  /** The client cannot wait for the work, which goes on after the reply. */
  hurried?: true;
  matcher?: string;
  /** Matches the other tools, whose calls are only counted. The client does not wait for that. */
  onlyCounted?: string;
  /** The client's name for the event, if that differs. */
  as?: string;
  /** It is registered in belay's plugin, and not in the settings. */
  inPlugin?: true;
  read: (fields: Fields, common: Common) => Events[Name];
}

export interface Replies {
  /** The largest text that reaches the model whole, by `sizeOf`. */
  limit: number;
  sizeOf: (text: string) => number;
  writesToTerminal: boolean;
}

/** Something that keeps belay's hooks from running. */
export interface Hindrance {
  text: string;
  fix: string;
  /** Only the person's approval is missing. */
  awaitsApproval?: true;
}

export interface ClientSettings {
  /** The file in its folder that holds the hooks. */
  file: string;
  /** The other files there that can switch hooks off. */
  others: string[];
  /** A project's files that hold hooks, and its others that can switch them off. */
  inProject: { hooks: string[]; others: string[] };
  /** The registered command, made from a line for sh that sources the launcher. */
  command: (launch: (...words: string[]) => string, event: EventName) => string;
  /** How the command of a hook names its project. */
  projectVariable?: RegExp;
  plugin?: { folder: string; files: (hooks: string) => Record<string, string> };
  /** What would follow from changing one of these files so, as in "This would …". Null if nothing that matters to belay. */
  harmOf: (path: string, before: string, after: string) => string | null;
  /** Whether a command whose result cannot be checked seems to be about a switch. */
  mentionsSwitch: (text: string) => boolean;
  switchesOff?: (command: Command) => boolean;
  /** What is wrong with a file that holds hooks, which is shown as `name`. */
  faultsIn: (settings: Settings, name: string) => Hindrance[];
  approval?: { how: string; check: (system: System) => Promise<Hindrance[]> };
  /** Whether a path in a project is one person's own, or something that the client keeps there while it runs. */
  isItsOwn?: (path: string) => boolean;
}

/** The formats are internal to the clients, so nothing in them is taken on trust. */
export interface Transcripts {
  /** In the client's folder. */
  folders: string[];
  ofSubagents?: (transcript: string) => string[];
  spendingIn: (line: Buffer, transcript: string) => Spending | undefined;
  /** Makes a reader for one transcript's lines. It finds nothing in another client's. */
  commandReader: () => (line: Buffer) => PastCommand[];
  /** For a client that does not report the end of every call that ran. */
  fatesIn?: (transcripts: string[], calls: string[]) => Promise<Fates>;
}

/** Whether a person sits at the session. */
export function isAttended({ client, env }: Pick<System, 'client' | 'env'>): boolean {
  return client.environment.isAttended(env);
}

export function clientProcess({ client, env }: System): ProcessId | undefined {
  return client.environment.process(env);
}
