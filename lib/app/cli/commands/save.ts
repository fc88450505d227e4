import { writeEntry } from '../../../core/journal/journal.ts';
import { Problem } from '../../../core/system/errors.ts';
import { joinLines } from '../../../core/text/shape.ts';
import { count } from '../../../core/text/units.ts';
import { describeHeld, describeStored, tell } from '../../../features/save/messages.ts';
import { squash as squashCommits } from '../../../features/save/rewind/squash.ts';
import { save as saveNow } from '../../../features/save/save.ts';
import { forgetTurn } from '../../../features/save/turn/turns.ts';
import { shortCommit } from '../../../features/save/worktree/snapshots.ts';
import { Worktree } from '../../../features/save/worktree/worktree.ts';
import { UsageError, workspaceHere, type Command } from '../command.ts';

/** Stands in the trailer and the journal for a save that the person asked for. */
const BY_HAND = 'by-hand';

export const save: Command = {
  usage: 'save',
  summary: 'save the working tree now, as a Stop would',
  example: 'belay save',
  async run(cli) {
    const workspace = workspaceHere(cli);
    if (workspace.config.commit.mode === 'off') throw new Problem('Nothing was saved, because commit.mode is "off".');
    using worktree = new Worktree(workspace);
    const saved = await saveNow(worktree, { session: BY_HAND, whole: true });
    forgetTurn(workspace, BY_HAND);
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
  summary: 'fold the unpushed auto-commits at the tip into one',
  example: 'belay squash -m "Add the cart page"',
  options: { '-m, --message <message>': "the new commit's message" },
  async run(cli, _, { message }) {
    if (!message?.trim()) throw new UsageError('Give the new commit a message: belay squash -m "Add the cart page"');
    using worktree = new Worktree(workspaceHere(cli));
    const done = await squashCommits(worktree, message);
    const text = `Folded ${count(done.folded, 'auto-commit')} on ${done.branch} into ${shortCommit(done.commit)}.\nTo go back: git reset --soft ${shortCommit(done.previous)}`;
    return { text, data: done };
  },
};
