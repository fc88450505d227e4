import { availableParallelism } from 'node:os';
import { mapLimited } from '../../../core/system/waiting.ts';
import { findProgram, runTool, toolFailure } from '../programs.ts';
import { restyle, type Formatted } from '../restyle.ts';
import type { Job, Tool } from '../tool.ts';

/** A formatter that reads a text on its input and prints it formatted, so that belay keeps the writing. */
export interface Piped {
  name: string;
  args: (path: string, job: Job) => string[];
  /** Where it runs, if not where the project sets it up. */
  cwd?: (path: string) => string;
  /** Finds the `line` and `message` of a syntax error in what it says. */
  syntaxError: RegExp;
  /** What it says of a file that it does not take. */
  declines?: RegExp;
  /** What it says when it cannot follow the whole configuration. */
  doubts?: RegExp;
  /** For a tool that heeds the project's exclusions only for files that it finds itself. */
  excludes?: (path: string, job: Job) => boolean | Promise<boolean>;
}

export function piped(spec: Piped): Tool {
  return {
    name: spec.name,
    find: (workspace, folder) => findProgram(spec.name, workspace, folder),
    async run(job) {
      const findings = await mapLimited(job.files, availableParallelism(), (file) => {
        const excluded = async () => (await spec.excludes?.(file.path, job)) ?? false;
        return restyle(job, file, (text) => pipe(spec, job, file.path, text), excluded);
      });
      return findings.flat();
    },
  };
}

async function pipe(spec: Piped, job: Job, path: string, input: string): Promise<Formatted> {
  const cwd = spec.cwd?.(path) ?? job.folder;
  const { exitCode, stdout, stderr } = await runTool(job, spec.args(path, job), { cwd, input });
  if (spec.declines?.test(stderr)) return {};
  if (exitCode !== 0) {
    const { line, message } = spec.syntaxError.exec(stderr)?.groups ?? {};
    if (!message) throw toolFailure({ exitCode, stderr });
    return { syntaxError: { message, line: line ? Number(line) : undefined } };
  }
  const formatted = stdout.toString();
  if (!formatted) return {};
  // Some versions print their result as they print messages, with symbols replaced.
  if (symbolsIn(formatted) < symbolsIn(input)) {
    job.skip(`${spec.name} would replace characters in ${path}, so it was left as it is.`);
    return {};
  }
  return { formatted, isDoubtful: spec.doubts?.test(stderr) };
}

function symbolsIn(text: string): number {
  return text.replace(/[\s -~]+/g, '').length;
}
