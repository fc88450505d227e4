import { Problem } from '../../../core/system/errors.ts';
import { oneLine } from '../../../core/text/shape.ts';
import { runTool } from '../programs.ts';
import type { Job } from '../tool.ts';
import type { Answer } from './prettier-thread.ts';

/** For a prettier behind a shim, as volta, mise and pnpm install it, whose package cannot be found and kept warm. */
export async function askPrettierCommand(job: Job, path: string, text: string): Promise<Answer> {
  const { exitCode, stdout, stderr } = await runTool(job, ['--stdin-filepath', path], { input: text });
  if (exitCode === 0) return stdout.length > 0 ? { formatted: stdout.toString() } : {};
  if (stderr.includes('No parser could be inferred')) return {};
  const [, message, line] = /SyntaxError: (.*?)(?: \((\d+):\d+\))?$/m.exec(stderr) ?? [];
  if (!message) throw new Problem(oneLine(stderr, 300));
  return { syntaxError: { message, line: line ? Number(line) : undefined } };
}
