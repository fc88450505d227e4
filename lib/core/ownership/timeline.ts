// Turns the lines of a session's log into calls, each with the time in which it ran.
import { mayWrite, type Reach } from './reach.ts';

/** A line of the session's log. Hooks run at the same time, so each only appends. */
export type CallEvent =
  | CallBegin
  | CallEnd
  /** A Stop or an Esc. A call that has not ended by then was refused. Without `runningTasks`, any may go on. */
  | { kind: 'rest'; at: number; subagentsWorking?: boolean; runningTasks?: string[] }
  /** The client reports that background tasks have ended. `completed` are those that ran to their end. */
  | { kind: 'notice'; at: number; completed?: string[] }
  /** The client has been waiting for the person's permission. */
  | { kind: 'dialog'; at: number }
  /** The session ended in the middle of a turn. */
  | { kind: 'cut'; at: number };

export interface CallBegin {
  kind: 'begin';
  at: number;
  id: string;
  agent?: string;
  reach: Reach;
  isShell?: boolean;
  /** The client tells of no end. It is over when the session next does anything. */
  isUnreported?: boolean;
}

interface CallEnd {
  kind: 'end';
  at: number;
  id: string;
  /** It did not run before this, though it may have waited at a dialog. */
  ranFrom?: number;
  /** Stands in when its beginning was not seen. */
  reach: Reach;
  background?: boolean;
  task?: string;
  /** The change times of the files that it wrote. They hold even where a file server's clock is wrong. */
  stamps?: number[];
}

/** Its `mentions` are hashes of the paths. */
export interface Call extends Reach {
  session: string;
  from: number;
  /** Infinity while it runs. */
  to: number;
  stamps?: number[];
  /** Its end has not been seen, so it may yet turn out to have been refused. */
  open?: boolean;
  /** From then on it is not known to be at work: it may be a server that idles while the person types. */
  doubtfulFrom?: number;
}

interface Tracked extends Call {
  agent?: string;
  task?: string;
  /** When the turn that started a background task ended. */
  outlived?: number;
  /** A background task that was neither stopped nor failed. */
  completed?: boolean;
}

export class Timeline {
  /** The calls whose end has not been seen, even those that a rest has shown to be refused. */
  readonly unended = new Map<string, CallBegin>();
  lastRest?: Extract<CallEvent, { kind: 'rest' }>;
  readonly #session: string;
  /** Only those that may have written. */
  readonly #ran: Tracked[] = [];
  readonly #begun = new Map<string, Tracked>();
  #tasks: Tracked[] = [];
  #unreported?: CallBegin;
  #last = { at: 0, notice: 0 };
  /** By agent. Only its latest call can still be running when a session is cut off. */
  readonly #latest = new Map<string | undefined, Tracked>();

  constructor(session: string) {
    this.#session = session;
  }

  calls(): Tracked[] {
    return [...this.#ran, ...[...this.#begun.values()].filter(mayWrite)];
  }

  add(event: CallEvent): void {
    if (this.#unreported) this.#end({ ...this.#unreported, kind: 'end', at: event.at });
    this.#unreported = event.kind === 'begin' && event.isUnreported ? event : undefined;
    if (event.kind === 'begin') {
      const call = this.#call(event.reach, event.at, event.agent);
      this.#begun.set(event.id, call);
      this.unended.set(event.id, event);
      this.#latest.set(event.agent, call);
    } else if (event.kind === 'end') this.#end(event);
    else if (event.kind === 'rest') this.#rest(event);
    else if (event.kind === 'cut') this.#cut(event.at);
    // The dialog may never be answered, so the call is not taken to have run unless it is seen to end.
    else if (event.kind === 'dialog') this.#latest.clear();
    else this.#notice(event);
    this.#last.at = event.at;
  }

  #call(reach: Reach, from: number, agent?: string): Tracked {
    return { session: this.#session, agent, from, to: Infinity, open: true, ...reach };
  }

  #end({ id, at, ranFrom, reach, background, task, stamps }: CallEnd): void {
    const call = this.#begun.get(id) ?? this.#call(reach, ranFrom ?? (this.#last.at || at));
    this.#begun.delete(id);
    this.unended.delete(id);
    Object.assign(call, { from: Math.max(call.from, ranFrom ?? 0), open: false, stamps });
    if (background || task) call.task = task ?? '';
    if (call.task !== undefined || call.detaches) this.#tasks.push(call);
    else call.to = at;
    if (mayWrite(call)) this.#ran.push(call);
  }

  #notice({ at, completed = [] }: Extract<CallEvent, { kind: 'notice' }>): void {
    this.#last.notice = at;
    for (const call of this.#tasks) call.completed ||= call.task ? completed.includes(call.task) : completed.length > 0;
  }

  #rest(rest: Extract<CallEvent, { kind: 'rest' }>): void {
    const { at, subagentsWorking, runningTasks } = rest;
    this.lastRest = rest;
    for (const [id, { agent }] of this.#begun) if (!subagentsWorking || !agent) this.#begun.delete(id);
    if (subagentsWorking) return;
    for (const call of this.#tasks) {
      const isListed = call.task ? runningTasks?.includes(call.task) : runningTasks?.some(Boolean);
      const isRunning = call.task !== undefined && (isListed ?? true);
      if (isRunning) call.outlived ??= at;
      else call.to = this.#last.notice > (call.outlived ?? call.from) ? this.#last.notice : at;
    }
    this.#tasks = this.#tasks.filter(({ to }) => to === Infinity);
  }

  #cut(at: number): void {
    const running = [...this.#begun.values()].filter((call) => this.#latest.get(call.agent) === call);
    for (const call of [...running, ...this.#tasks]) Object.assign(call, { to: at, open: false });
    this.#ran.push(...running.filter(mayWrite));
    this.#begun.clear();
    this.#tasks = [];
  }
}
