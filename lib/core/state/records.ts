// Everything that belay stores under its state folder. docs/state.md is made from this table.

export interface RecordKind {
  /** `{project}` and `{worktree}` stand for a hash of that folder, and `{root}` for the project's whole path. */
  path: string;
  holds: string;
  /** Stamped on each record as `v`. Absent where the file is not JSON. */
  version?: number;
  /** By the version that each one reads, and turns into the next. */
  migrations?: Record<number, (record: never) => object>;
  /** A number is the days since it last changed. `project` lasts until `belay forget`. */
  lasts: number | 'always' | 'project' | 'session' | 'process';
  /** Absent where belay never reads the content. */
  ifDamaged?: 'rebuilt' | 'set aside' | 'line skipped';
  /** Takes the place of one that was set aside. */
  standIn?: object;
  /** Written through to the disk. That costs more than a whole hook, so it is for what cannot be made again. */
  flush?: true;
}

export const RECORDS = {
  approval: {
    path: 'projects{root}/@project.json',
    holds: "a project's opt-in and approved configuration",
    version: 1,
    lasts: 'project',
    ifDamaged: 'set aside',
    // The project stays opted in, and so guarded.
    standIn: { approved: {} },
    flush: true,
  },
  trustedCommits: {
    path: 'trust/{project}.json',
    holds: 'the commits and remotes whose code may run',
    version: 1,
    lasts: 'project',
    ifDamaged: 'set aside',
    standIn: { tips: [], remotes: [] },
    flush: true,
  },
  checkedHead: {
    path: 'trust/{project}/{worktree}.json',
    holds: "whether HEAD holds a stranger's commit",
    version: 1,
    lasts: 'project',
    ifDamaged: 'rebuilt',
  },
  launcherTable: {
    path: 'launcher-v1.sh',
    holds: 'the opted-in projects, for the launcher',
    lasts: 'always',
    ifDamaged: 'rebuilt',
    flush: true,
  },
  personal: {
    path: 'personal.json',
    holds: 'the last good copy of your configuration',
    version: 1,
    lasts: 'always',
    ifDamaged: 'rebuilt',
  },
  originalSettings: {
    path: 'settings-before{name}.json',
    holds: "a client's settings before the install",
    version: 1,
    lasts: 'always',
    ifDamaged: 'set aside',
    flush: true,
  },
  journal: {
    path: 'journal/{name}.jsonl',
    holds: 'a day of events, faults or verdicts',
    version: 1,
    lasts: 90,
    ifDamaged: 'line skipped',
  },
  faultsTold: {
    path: 'faults-told/{project}.json',
    holds: 'the last fault that you were shown',
    version: 1,
    lasts: 'project',
    ifDamaged: 'rebuilt',
  },
  history: {
    path: 'history/{project}.json',
    holds: 'recent commits, for the briefing',
    version: 1,
    lasts: 30,
    ifDamaged: 'rebuilt',
  },
  turn: {
    path: 'saves/{project}/{worktree}.{session}.turn.json',
    holds: 'where a session stands in a worktree',
    version: 2,
    migrations: {
      1: ({ session, dir, client, started, open }: Record<string, unknown>) => ({
        session,
        dir,
        client,
        started,
        joined: started,
        open,
        unrecorded: open,
      }),
    },
    lasts: 'session',
    ifDamaged: 'set aside',
  },
  ledger: {
    path: 'saves/{project}/{worktree}.ledger.json',
    holds: 'who changed each uncommitted file',
    version: 1,
    lasts: 'project',
    ifDamaged: 'set aside',
  },
  lastLook: {
    path: 'saves/{project}/{worktree}.look.json',
    holds: 'when the ledger was brought up to date',
    version: 1,
    lasts: 'project',
    ifDamaged: 'rebuilt',
  },
  ignored: {
    path: 'saves/{project}/{worktree}.ignored.json',
    holds: 'what git ignored as the turn began',
    version: 1,
    lasts: 'project',
    ifDamaged: 'rebuilt',
  },
  pause: {
    path: 'saves/{project}/{worktree}.pause.json',
    holds: 'why commits are paused',
    version: 1,
    lasts: 'project',
    ifDamaged: 'set aside',
    standIn: { cause: 'the record of a pause was damaged' },
    flush: true,
  },
  health: {
    path: 'saves/{project}/{worktree}.health.json',
    holds: 'the last save, and failures in a row',
    version: 1,
    lasts: 'project',
    ifDamaged: 'set aside',
  },
  passes: {
    path: 'verify/{project}.json',
    holds: 'the contents that passed the checks',
    version: 1,
    lasts: 'project',
    ifDamaged: 'rebuilt',
  },
  failing: {
    path: 'verify/{project}/{worktree}.json',
    holds: 'since when each failure of the checks has stood',
    version: 1,
    lasts: 'project',
    ifDamaged: 'rebuilt',
  },
  handover: {
    path: 'handover/{project}/{session}.json',
    holds: "excerpts of a session's requests, closing words and to-do list",
    version: 1,
    lasts: 30,
    ifDamaged: 'rebuilt',
  },
  verifyLog: { path: 'verify/{project}.log', holds: 'the output of a failed `belay verify`', lasts: 30 },
  seal: {
    path: 'seals/{project}/seal.json',
    holds: 'the seal in force',
    version: 1,
    lasts: 'project',
    ifDamaged: 'set aside',
    flush: true,
  },
  sealCopy: {
    path: 'seals/{project}/{name}.sha256',
    holds: "a copy of the seal's manifest",
    lasts: 'project',
    ifDamaged: 'rebuilt',
    flush: true,
  },
  sealRevisions: {
    path: 'seals/{project}/revisions.json',
    holds: 'when sealed files were revised',
    version: 1,
    lasts: 'project',
    ifDamaged: 'set aside',
  },
  sightings: {
    path: 'seals/{project}/{name}-{worktree}.json',
    holds: 'sizes and times of sealed files',
    version: 1,
    lasts: 'project',
    ifDamaged: 'rebuilt',
  },
  exhibits: {
    path: 'exhibits/{worktree}.json',
    holds: 'what made each exhibit and data file, and from what',
    version: 2,
    // Its hashes of scripts took in their comments, so they cannot be compared with today's.
    migrations: { 1: () => ({ files: [] }) },
    lasts: 'project',
    ifDamaged: 'rebuilt',
  },
  session: { path: 'sessions/{session}', holds: "a session's folder, with its last failed check's output", lasts: 90 },
  life: {
    path: 'sessions/{session}/life.json',
    holds: 'its project, client and ending',
    version: 1,
    lasts: 90,
    ifDamaged: 'set aside',
  },
  workSpans: {
    path: 'sessions/{session}/steps.json',
    holds: 'its work, for `diff` and `undo`',
    version: 1,
    lasts: 90,
    ifDamaged: 'line skipped',
  },
  calls: {
    path: 'sessions/{session}/calls.json',
    holds: "the times and paths of its turn's tool calls",
    version: 1,
    lasts: 90,
    ifDamaged: 'line skipped',
  },
  keptFiles: {
    path: 'sessions/{session}/kept.json',
    holds: 'the files that it has private copies of',
    version: 1,
    lasts: 90,
    ifDamaged: 'line skipped',
  },
  memo: {
    path: 'sessions/{session}/{name}.json',
    holds: 'what one hook leaves for the next',
    version: 1,
    lasts: 90,
    ifDamaged: 'rebuilt',
  },
  copy: { path: 'copies/{project}/{name}', holds: 'a file as it was, where git cannot bring it back', lasts: 7 },
  scratch: { path: 'scratch/{session}', holds: 'a link to `$BELAY_SCRATCH`', lasts: 'session' },
  worker: { path: 'workers/{name}', holds: "a worker's pipes", lasts: 'process' },
  child: { path: 'children/{name}', holds: 'a running child process', lasts: 'process' },
  debugLog: { path: 'debug.log', holds: 'what `BELAY_DEBUG=1` logs', lasts: 7 },
  damaged: { path: 'damaged/{name}', holds: 'a record that was set aside', lasts: 30 },
  news: {
    path: 'news.jsonl',
    holds: 'repairs that you have yet to be told of',
    version: 1,
    lasts: 30,
    ifDamaged: 'line skipped',
  },
} satisfies Record<string, RecordKind>;

export type KindName = keyof typeof RECORDS;

export function kindsWhere(test: (kind: RecordKind) => boolean): KindName[] {
  return (Object.keys(RECORDS) as KindName[]).filter((name) => test(RECORDS[name]));
}
