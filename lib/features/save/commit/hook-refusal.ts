import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { messageFor } from '../../../core/git/auto-commit.ts';
import { Obstructed, refusal } from '../../../core/git/obstacle.ts';
import type { TreeChange } from '../../../core/git/trees.ts';
import { redactorFor } from '../../../core/secrets/redact.ts';
import { replaceFile } from '../../../core/system/private-files.ts';
import type { RunResult } from '../../../core/system/run.ts';
import { fitLines, oneLine, printable } from '../../../core/text/shape.ts';
import { count } from '../../../core/text/units.ts';
import { Worktree } from '../worktree/worktree.ts';
import type { CommitPolicy } from './commit-policy.ts';
import type { Planned } from './plan.ts';

/** lint-staged's list of tasks, which would crowd out the error. */
const PROGRESS = /^\[(STARTED|COMPLETED|FAILED|SKIPPED)\]/;

const OUTPUT_LIMIT = 1500;

export function whyRefused(
  { workspace, repo, folder }: Worktree,
  { timedOut, stdout, stderr }: RunResult,
  policy: CommitPolicy,
): Obstructed {
  const step =
    /failed to sign|failed to write commit object/.test(stderr) || !policy.hooks ? 'signing' : 'a commit hook';
  const limit = count(workspace.config.commit.timeout_seconds, 'second');
  if (timedOut) return new Obstructed('lasting', `${step} took more than ${limit} (commit.timeout_seconds)`);
  const lines = redactorFor(workspace.project)(stripVTControlCharacters(`${stdout.toString()}\n${stderr}`))
    .split('\n')
    .filter((line) => line.trim() && !PROGRESS.test(line));
  const located = lines.filter((line) => /\w\.\w+[:(]\d+/.test(line));
  const telling = [
    ...new Set([...located.slice(0, 2), ...lines.filter((line) => /error|fail|fatal|✖|unknown/i.test(line))]),
  ];
  const excerpt = oneLine((telling.length > 0 ? telling : lines).slice(0, 3).join(' | '), 240);
  const log = join(folder, 'commit.log');
  replaceFile(log, lines.join('\n'));
  const rest = lines.length > 1 ? ` (all of it is in ${relative(repo.root, log)})` : '';
  const output = fitLines(printable(lines.join('\n')), OUTPUT_LIMIT, () => `(The rest is in ${log}.)`);
  return refusal(`${step} failed: ${excerpt || 'it printed nothing'}${rest}`, step === 'signing' ? undefined : output);
}

/** Another subject, if the commit-msg hook refuses the first and accepts that one. */
export async function acceptedSubject(
  worktree: Worktree,
  planned: Planned,
  changes: TreeChange[],
  deadline: number,
): Promise<string | undefined> {
  const recent = await worktree.maybe(['log', '-50', '--no-merges', '--no-show-signature', '--format=%s']);
  const file = worktree.temporary('message');
  for (const [index, subject] of planned.subjects(changes, recent?.split('\n') ?? []).entries()) {
    const timeoutMs = deadline - worktree.system.now();
    if (timeoutMs <= 0) break;
    writeFileSync(file, messageFor(subject, planned.marks));
    const { exitCode } = await worktree.attempt(['hook', 'run', '--ignore-missing', 'commit-msg', '--', file], {
      timeoutMs,
      hooks: true,
    });
    if (exitCode === 0) return index > 0 ? subject : undefined;
  }
  return undefined;
}
