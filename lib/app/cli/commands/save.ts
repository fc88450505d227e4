import { writeEntry } from '../../../core/journal/journal.ts';
import { Problem } from '../../../core/system/errors.ts';
import { joinLines, shortCommit } from '../../../core/text/shape.ts';
import { count } from '../../../core/text/units.ts';
import { BY_HAND } from '../../../features/save/commit/commit-or-snapshot.ts';
import { describeHeld, describeStored, tell } from '../../../features/save/messages.ts';
import { squash as squashCommits } from '../../../features/save/rewind/squash.ts';
import { save as saveNow } from '../../../features/save/save.ts';
import { Worktree } from '../../../features/save/worktree/worktree.ts';
import { workspaceHere, type Command } from '../command.ts';

export const save: Command = {
  usage: 'save',
  summary: 'commit the whole working tree now, less what is held back',
  example: 'belay save',
  async run(cli) {
    const workspace = workspaceHere(cli);
    if (workspace.config.commit.mode === 'off') throw new Problem('Nothing was saved, because commit.mode is "off".');
    using worktree = new Worktree(workspace);
    const saved = await saveNow(worktree, { session: BY_HAND, whole: true });
    const { notes = [] } = tell(workspace, saved, { isFirst: () => true });
    writeEntry(cli.places, {
      at: cli.now(),
      event: 'save',
      session: '',
      project: workspace.project.root,
      ms: 0,
      notes,
    });
    const { stored, held, cleared } = saved;
    return {
      text: joinLines([
        ...cleared,
        stored ? describeStored(stored) : 'Nothing to save.',
        held.length > 0 && describeHeld(held, Infinity),
      ]),
      data: { saved: stored ?? null, held, cleared },
      failed: stored?.obstacle?.kind === 'lasting',
    };
  },
};

export const squash: Command<{ message?: string }> = {
  usage: 'squash',
  summary: 'fold the unpushed auto-commits into the commits after them, or into a new one',
  example: 'belay squash -m "Add the cart page"',
  options: { '-m, --message <message>': 'the message for those at the tip' },
  async run(cli, _, { message }) {
    using worktree = new Worktree(workspaceHere(cli));
    const done = await squashCommits(worktree, message?.trim());
    const text = `Folded ${count(done.folded, 'auto-commit')} on ${done.branch}, which is now at ${shortCommit(done.commit)}.\nTo go back: git reset --soft ${shortCommit(done.previous)}`;
    const unused = message && !done.usedMessage && 'The message was not needed, since the last commit is your own.';
    return { text: joinLines([text, unused]), data: done };
  },
};
