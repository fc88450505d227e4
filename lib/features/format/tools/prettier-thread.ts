// The entry of the thread that keeps prettier loaded. It is built as a file of its own, and only ever reads.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parentPort } from 'node:worker_threads';
import type * as Prettier from 'prettier';
import { messageOf } from '../../../core/system/errors.ts';
import { isFile, realPath } from '../../../core/system/files.ts';
import { isInside } from '../../../core/system/paths.ts';
import type { Formatted } from '../restyle.ts';

export interface Question {
  /** The folder of the prettier package. */
  program: string;
  path: string;
  text: string;
  /** From the file's folder up to the top of the project. */
  folders: string[];
  /** The same question is likely to come again, and its answer is kept for that. */
  isAhead?: boolean;
}

export interface Answer extends Formatted {
  failure?: string;
  /** Files that were loaded for this answer and stay cached. */
  loaded?: string[];
}

/** prettier does not cache this search, which takes longer than formatting a small file. */
const configByFolder = new Map<string, Promise<string | null>>();
const knownConfigs = new Set<string>();
/** By options and text. */
const prepared = new Map<string, Answer>();
const MOST_PREPARED = 8;

parentPort?.on('message', (question: Question) => {
  void answer(question)
    .catch((error: unknown) => ({ failure: messageOf(error) }))
    .then((reply) => parentPort?.postMessage(reply));
});

async function answer({ program, path, text, folders, isAhead }: Question): Promise<Answer> {
  const prettier: typeof Prettier = createRequire(__filename)(program);
  // prettier finds plugins from the working directory, which a thread cannot change.
  process.cwd = () => dirname(path);
  const ignoreFiles = folders.flatMap((dir) => [join(dir, '.prettierignore'), join(dir, '.gitignore')]).filter(isFile);
  for (const ignorePath of ignoreFiles) {
    if ((await prettier.getFileInfo(path, { ignorePath, resolveConfig: false })).ignored) return {};
  }

  const search = configByFolder.get(dirname(path)) ?? prettier.resolveConfigFile(path);
  configByFolder.set(dirname(path), search);
  const configFile = await search;
  if (configFile) process.cwd = () => dirname(configFile);
  const options = { ...(await prettier.resolveConfig(path, { editorconfig: true })), filepath: path };
  const asked = JSON.stringify(options) + text;
  const result = prepared.get(asked) ?? (await format(prettier, text, options));
  prepared.delete(asked);
  if (isAhead) prepared.set(asked, result);
  for (const unused of [...prepared.keys()].slice(0, -MOST_PREPARED)) prepared.delete(unused);
  const key = JSON.stringify([configFile, options.plugins?.length]);
  if (!configFile || knownConfigs.has(key)) return result;
  knownConfigs.add(key);
  const isCode = Boolean(options.plugins?.length) || /\.[cm]?[jt]s$/.test(configFile);
  return { ...result, loaded: [configFile, ...(isCode ? loadedModules(program) : [])] };
}

async function format(prettier: typeof Prettier, text: string, options: Prettier.Options): Promise<Answer> {
  try {
    return { formatted: await prettier.format(text, options) };
  } catch (error) {
    const { name, loc } = error as Error & { loc?: { start?: { line: number }; line?: number } };
    if (name === 'UndefinedParserError' || messageOf(error).startsWith('No parser could be inferred')) return {};
    if (!loc && name !== 'SyntaxError') throw error;
    const message = messageOf(error).replace(/(?: \(\d+:\d+\))?(?:\n[^]*)?$/, '');
    return { syntaxError: { line: loc?.start?.line ?? loc?.line, message } };
  }
}

/** Whatever configurations and plugins have imported. Only the debugger knows of ES modules. */
function loadedModules(program: string): string[] {
  const session = new (process.getBuiltinModule('node:inspector').Session)();
  const urls: string[] = [];
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url));
  session.post('Debugger.enable');
  session.disconnect();
  const own = realPath(program);
  return urls
    .flatMap((url) => (url.startsWith('file:') ? fileURLToPath(url) : []))
    .filter((path) => !isInside(path, own));
}
