import * as v from 'valibot';
import { positive, required, setting, table, tables, text, texts } from './fields.ts';
import { guard } from './guard-schema.ts';

const port = v.pipe(
  v.number(),
  v.integer('must be a port'),
  v.minValue(1, 'must be a port'),
  v.maxValue(65535, 'must be a port'),
);
const folders = v.array(v.pipe(text, v.regex(/^(~$|~?\/)/, 'must start with / or ~/')));

const context = table({
  group: setting(text, 'The commit digest covers the projects of one group.', 'default'),
  state: setting(text, 'The file that says where the work stands.', 'SESSION-STATE.md'),
  queue: setting(text, 'The file of open tasks. Without it: QUEUE.md, else TASKS.md or TODO.md.'),
  dir: setting(text, 'Holds the agent context files and contacts.md.', '~/.claude/contexts'),
  services: setting(v.record(text, port), 'Loopback ports by name, reported as up or down.', {}),
  handover: setting(v.boolean(), "Keep excerpts of each session's words, for the next session and the report.", true),
  command: tables(
    v.strictObject({
      title: required(text, "The section's heading."),
      run: required(text, 'A shell command. It sees BELAY_BRANCH and BELAY_TICKET.'),
    }),
    "Adds a command's output to the briefing.",
  ),
  agent: tables(
    v.strictObject({
      when: required(text, 'A glob for the working directory or a folder above it.'),
      file: required(text, 'The context file, in `context.dir`.'),
    }),
    'Chooses the agent context file. The last match wins.',
  ),
});

const reminder = v.pipe(
  v.strictObject({
    words: setting(texts, 'Any of these whole words or phrases is in the prompt.', []),
    only: setting(texts, 'The prompt is just one of these.', []),
    when: setting(v.union([text, texts]), 'Only in directories that match these globs.'),
    text: setting(text, 'What to add.'),
    section: setting(text, 'Or a section of a Markdown file to add, as "FILE#Heading".'),
  }),
  v.check((entry) => entry.words.length + entry.only.length > 0, 'needs `words` or `only`'),
  v.check((entry) => Boolean(entry.text ?? entry.section), 'needs `text` or `section`'),
);

const format = table({
  when: setting(v.picklist(['edit', 'stop', 'never']), 'Format after each edit, only at Stop, or not at all.', 'edit'),
  tools: tables(
    v.strictObject({
      paths: required(texts, 'Globs of the files that it takes. One without a slash matches in any folder.'),
      run: required(
        v.pipe(texts, v.nonEmpty('must name a program')),
        'The program and its arguments. The files come last, or one at a time in place of "{file}".',
      ),
    }),
    'Your own formatters and linters. They replace the built-in ones for the files they match.',
  ),
});

export const DEFAULT_PREFIX = 'chore: ';

const commit = table({
  mode: setting(v.picklist(['branch', 'snapshot', 'off']), '"snapshot" never moves a branch.', 'branch'),
  scope: setting(
    v.picklist(['session', 'all']),
    'Commit the files that the session changed, or the whole tree.',
    'session',
  ),
  snapshot_on: setting(texts, 'Branches that are never committed on. Globs work.', []),
  prefix: setting(
    v.string(),
    'Starts the subject of each auto-commit. The default is left off a subject that the agent gave.',
    DEFAULT_PREFIX,
  ),
  stale_lock_minutes: setting(positive, "Age from which another program's lock may be cleared.", 5),
  max_file_mb: setting(positive, 'Larger files are held back, unless Git LFS takes them.', 10),
  max_snapshots_mb: setting(positive, 'What snapshots and checkpoints may add to the repository.', 50),
  allow: setting(texts, 'Globs of paths that are never held back.', []),
  timeout_seconds: setting(positive, "Time for the repository's commit hooks and signing.", 120),
  also: setting(folders, 'Repositories to save on every Stop, wherever the session is.', []),
});

const verify = table({
  run: setting(texts, 'Shell commands that must pass before the agent hands over.', []),
  timeout_seconds: setting(v.pipe(positive, v.maxValue(3000, 'must be at most 3000')), 'Time for all of them.', 600),
});

const cleanup = table({
  run: setting(texts, 'Shell commands to run in the project when a session ends.', []),
});

const research = table({
  pipeline: setting(
    v.union([text, v.pipe(texts, v.minLength(1, 'must not be empty'))]),
    'The script, build file, folder or glob that makes every exhibit, or a list of them. Turns the exhibit rules on.',
  ),
  accept: setting(v.record(text, text), 'Files that are made elsewhere: each path or glob, with the reason.', {}),
  exhibits: setting(text, 'The Markdown file that lists the final figures and tables.', 'exhibits.md'),
});

const ALERTS = ['started', 'waiting', 'finished', 'failed'] as const;

const notify = table({
  events: setting(v.array(v.picklist(ALERTS)), 'The alerts that are sent.', [...ALERTS]),
  desktop: setting(v.boolean(), 'Alert on the desktop, or else in the terminal.', true),
  webhook: setting(
    v.pipe(text, v.regex(/^https?:\/\/\S+$/, 'must be an http or https address')),
    'Gets each alert as JSON. BELAY_WEBHOOK overrides it.',
  ),
});

const worker = table({
  enabled: setting(v.boolean(), 'Keep one warm process per session, which makes hooks faster.', true),
  idle_minutes: setting(positive, 'It exits after this long without an event.', 30),
});

export const configSchema = v.strictObject({
  projects: setting(folders, 'Projects to opt in on every machine.', []),
  context,
  remind: tables(reminder, 'Adds a reminder to prompts that match.'),
  format,
  commit,
  guard,
  verify,
  cleanup,
  research,
  notify,
  worker,
});

export type Config = v.InferOutput<typeof configSchema>;

/** Keys that reach beyond one project, so a project's files may not set them. */
export const PERSONAL_KEYS = ['projects', 'commit.also', 'guard.everywhere', 'notify', 'worker'];
