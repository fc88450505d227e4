import { describeObstacle } from '../../../core/git/obstacle.ts';
import { pauseCommits } from '../../../core/saving/pause.ts';
import { pauseIn } from '../../../core/saving/standing-obstacle.ts';
import { joinLines, listSome, oneLine } from '../../../core/text/shape.ts';
import { resumeCommits } from '../../../features/save/resume.ts';
import { Worktree } from '../../../features/save/worktree/worktree.ts';
import { workspaceHere, type Command } from '../command.ts';

export const pause: Command = {
  usage: 'pause',
  summary: 'take only snapshots in this worktree, until belay resume',
  example: 'belay pause',
  run(cli) {
    pauseCommits(workspaceHere(cli), 'commits are paused here');
    return {
      text: 'Paused: belay takes only snapshots in this worktree. To commit again: belay resume',
      data: { paused: true },
    };
  },
};

export const resume: Command = {
  usage: 'resume',
  summary: 'commit again in this worktree, whatever paused it',
  example: 'belay resume',
  async run(cli) {
    const workspace = workspaceHere(cli);
    using worktree = new Worktree(workspace);
    const { wasPaused, leftOver } = await resumeCommits(worktree);
    const left = await pauseIn(workspace);
    if (left) return { text: `Still paused, because ${describeObstacle(left)}.`, data: { paused: true }, failed: true };
    return {
      text: joinLines([
        wasPaused ? "Resumed: a session's next Stop commits its work." : 'Commits were not paused here.',
        leftOver.length > 0 &&
          `A session that has ended left work uncommitted in ${listSome(leftOver.map((name) => oneLine(name, 100)))}. Commit it yourself, or the whole working tree with: belay save`,
      ]),
      data: { paused: false, leftOver },
    };
  },
};
