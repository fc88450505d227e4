import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileToEdit } from '../../../core/project/workspace.ts';
import { pathOf } from '../../../core/state/locate.ts';
import { Problem } from '../../../core/system/errors.ts';
import { isWritable } from '../../../core/system/write-whole.ts';
import { count } from '../../../core/text/units.ts';
import { peek } from '../../../features/save/turn/look.ts';
import { contentIn } from '../../../features/save/worktree/content.ts';
import { whyUnsavable, Worktree } from '../../../features/save/worktree/worktree.ts';
import { runChecks } from '../../../features/verify/checks.ts';
import { workspaceHere, type Command } from '../command.ts';

export const verify: Command = {
  usage: 'verify',
  summary: "run the project's checks; after a pass, Stop does not repeat them for the same content",
  example: 'belay verify',
  async run(cli) {
    const workspace = workspaceHere(cli);
    const commands = workspace.config.verify.run;
    if (commands.length === 0) {
      throw new Problem(
        `This project has no checks. Put run = ["npm test"] under [verify] in ${fileToEdit(workspace.project)}, then run: belay trust`,
      );
    }
    // Outside a repository the checks still run, though there is no content to mark.
    using worktree = whyUnsavable(workspace) ? undefined : new Worktree(workspace);
    const content = async () => (worktree ? contentIn(worktree, await peek(worktree)) : '');
    const log = pathOf(cli.places, 'verifyLog', workspace.project);
    const failure = await runChecks(workspace, {
      log: isWritable(log) ? log : join(mkdtempSync(join(tmpdir(), 'belay-')), 'verify.log'),
      before: await content(),
      content,
      onStart: (command) => cli.progress(`Running ${command}`),
    });
    if (!failure) return { text: `${count(commands.length, 'check')} passed.`, data: { result: 'passed', commands } };
    const { timedOut, summary, explanation } = failure;
    const data = { result: timedOut ? 'timed out' : 'failed', commands, summary, explanation, log: failure.log };
    return { text: explanation, data, failed: true };
  },
};
