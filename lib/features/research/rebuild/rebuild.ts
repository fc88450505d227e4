// Runs the pipeline in a fresh copy of the project, and compares what it makes.
import { closeSync, cpSync, mkdtempSync, openSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join, relative } from 'node:path';
import { gitEnv } from '../../../core/git/environment.ts';
import { describeStranger, strangerIn } from '../../../core/project/strangers.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import type { ShowProgress } from '../../../core/seal/progress.ts';
import { Problem } from '../../../core/system/errors.ts';
import { isFile, realName, realPath } from '../../../core/system/files.ts';
import { isInside, withTilde } from '../../../core/system/paths.ts';
import { removeTree } from '../../../core/system/remove-tree.ts';
import { run } from '../../../core/system/run.ts';
import type { Env } from '../../../core/system/system.ts';
import { escapeRegExp, joinLines } from '../../../core/text/shape.ts';
import { DAY, durationOf, SECOND } from '../../../core/text/units.ts';
import { textOnDisk } from '../../../core/verdict/content.ts';
import type { Audit, Exhibit } from '../exhibits/audit.ts';
import { comparableHash } from '../exhibits/comparable.ts';
import { isData } from '../scripts/paths.ts';
import { languageOf, sourceOfFile } from '../scripts/source.ts';
import { startsOf, type Start } from './commands.ts';
import { changedSince, copyProject } from './fresh-copy.ts';

const SETTINGS = /\.(ya?ml|toml|ini|cfg)$|(^|\/)(\.env|\.Rprofile|\.Renviron|config\.json)$/;

type Result = 'same' | 'different' | 'not made' | 'accepted';

export interface Rebuilt {
  exhibits: { path: string; result: Result }[];
  /** The step that ended with an error. Those after it were not run. */
  failed: string | null;
  rawChanged: string[];
  /** The project's own files that changed meanwhile. */
  projectChanged: string[];
  /** The folder with the log and the exhibits that came out different. Null when all is well. */
  kept: string | null;
}

interface Surroundings {
  copy: string;
  logFile: string;
  env: Env;
  show: ShowProgress;
}

export async function rebuild(workspace: Workspace, audit: Audit, show: ShowProgress): Promise<Rebuilt> {
  const { dir } = workspace.project;
  const stranger = await strangerIn(workspace);
  if (stranger) throw new Problem(`${describeStranger(stranger)}. Once you have read it, run: belay trust`);
  refuseOwnPath(workspace, audit);
  const env = { ...workspace.env, PATH: [join(dir, '.venv/bin'), workspace.env.PATH].join(delimiter) };
  const starts = startsOf(dir, audit.index, env);
  const exhibits = (await audit.everything()).filter(({ path }) => !path.includes('…'));
  const due = exhibits.flatMap(({ path, state, original }) => (state === 'accepted' ? [] : [path, original ?? path]));
  const removed = new Set(due.flatMap((path) => [path, realName(dir, path)]));
  const isMade = (path: string) => removed.has(path) || (isData(path) && audit.tracer.isDerived(path));

  const folder = realPath(mkdtempSync(join(tmpdir(), 'belay-rebuild-')));
  const [copy, logFile] = [join(folder, 'copy', basename(dir)), join(folder, 'log.txt')];
  let kept: string | null = null;
  try {
    const versions = await copyProject(workspace, copy, isMade, show);
    // Scripts find the top of a project by its repository.
    await run(workspace, 'git', ['init', '-q'], { cwd: copy, env: gitEnv(env), timeoutMs: 20 * SECOND });
    const failed = await runAll(workspace, starts, { copy, logFile, env: envFor(copy, dir, env), show });
    const results = exhibits.map((exhibit) => ({ path: exhibit.path, result: compare(exhibit, dir, copy, folder) }));
    const [rawChanged, projectChanged] = [changedSince(versions.raw, copy), changedSince(versions.project, dir)];
    const isSame = results.every(({ result }) => result === 'same' || result === 'accepted');
    kept = isSame && !failed && rawChanged.length === 0 ? null : folder;
    return { exhibits: results, failed, rawChanged, projectChanged, kept };
  } finally {
    await removeTree(kept ? join(folder, 'copy') : folder);
  }
}

/** A script that names the project's folder would work there, wherever it is started. */
function refuseOwnPath({ project, places }: Workspace, { index }: Audit): void {
  const spellings = [project.dir, project.root].flatMap((path) => {
    const short = withTilde(path, places);
    return [path, short, ...['$HOME', '${HOME}'].map((home) => short.replace(/^~/, () => home))];
  });
  const ownPath = new RegExp(`(?<![\\w.-])(?:${spellings.map(escapeRegExp).join('|')})(?![\\w.-])`);
  const files = [
    ...index.scripts.flatMap(({ path, reached }) => (reached === 'no' ? [] : path)),
    ...[...index.files, '.env', '.Rprofile', '.Renviron'].filter((path) => SETTINGS.test(path)),
  ];
  const naming = files.find((path) => {
    const [text = '', language] = [textOnDisk(join(project.dir, path)), languageOf(path)];
    return ownPath.test(language ? sourceOfFile(path, text, language).text : text);
  });
  if (naming) {
    throw new Problem(
      `${naming} names the project's folder in full, so a copy would write into the project. Nothing was run. Make that path relative.`,
    );
  }
}

/** A package that is installed from the project must be loaded from the copy, and no variable but PATH may lead back. */
function envFor(copy: string, dir: string, env: Env): Env {
  const own = new RegExp(`${escapeRegExp(dir)}(?![^/:])`, 'g');
  const moved = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value?.replace(own, () => copy)]));
  const PYTHONPATH = joinLines([moved.PYTHONPATH, copy, join(copy, 'src')], delimiter);
  return { ...moved, PATH: env.PATH, PYTHONPATH, PYTHONDONTWRITEBYTECODE: '1' };
}

/** Gives the step that failed. */
async function runAll(workspace: Workspace, starts: Start[], { copy, logFile, env, show }: Surroundings) {
  const log = openSync(logFile, 'w');
  try {
    for (const [at, { script, program, args, folder }] of starts.entries()) {
      const [began, cwd] = [workspace.now(), join(copy, folder)];
      const doing = `Running ${script} (${at + 1} of ${starts.length})`;
      const report = () => show(`${doing} for ${durationOf(workspace.now() - began)}. Log: ${logFile}`);
      const timer = setInterval(report, SECOND);
      report();
      const options = { cwd, env: { ...env, PWD: cwd }, log, timeoutMs: 20 * DAY };
      const { exitCode } = await run(workspace, program, args, options).finally(() => clearInterval(timer));
      if (exitCode !== 0) return script;
    }
    return null;
  } finally {
    closeSync(log);
  }
}

/** A copy beside the paper is compared with what the pipeline makes of its original. */
function compare({ path, state, original = path }: Exhibit, dir: string, copy: string, keep: string): Result {
  if (state === 'accepted') return 'accepted';
  const made = [path, original].map((each) => join(copy, each)).find((file) => isInside(file, copy) && isFile(file));
  if (!made) return 'not made';
  if (isFile(join(dir, path)) && comparableHash(made) === comparableHash(join(dir, path))) return 'same';
  cpSync(made, join(keep, 'different', relative(copy, made)));
  return 'different';
}
