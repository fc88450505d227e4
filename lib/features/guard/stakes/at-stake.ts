import { repoAround, type Repo } from '../../../core/git/locate.ts';
import { Handiwork } from '../../../core/ownership/handiwork.ts';
import type { GitCall } from '../../../core/shell/programs/git.ts';
import { isKnown, shown, UNKNOWN } from '../../../core/shell/types.ts';
import { ifReadable } from '../../../core/system/entries.ts';
import { realPath, statOf } from '../../../core/system/files.ts';
import { listSome, oneLine } from '../../../core/text/shape.ts';
import type { Finding, Scene } from '../../../core/verdict/rule.ts';
import { runGit } from '../repository.ts';

/** What a look into a repository has to hand. */
export interface Inquiry {
  scene: Scene;
  repo: Repo;
  /** Where the command would run. */
  cwd: string;
  own: Handiwork;
  /** Runs there, and gives the output's lines, or with `-z` its records. */
  git: (...args: string[]) => string[];
}

export interface Stake {
  /** Tells this look from any other in the same folder. */
  question: string;
  /** The names of what would be lost and is not the session's own. */
  find: (inquiry: Inquiry) => string[];
  reason: (names: string) => string;
}

const UNSEEN: Finding = {
  reason: 'This could destroy work, in a repository that cannot be known beforehand.',
  instead: 'Write the path of the repository out, or run the command there by itself.',
};

/** Looks at what a git command would lose. */
export function atStake(scene: Scene, { cwd, redirected }: Pick<GitCall, 'cwd' | 'redirected'>, stake: Stake) {
  if (redirected || !isKnown(cwd)) return UNSEEN;
  const look = () =>
    scene.facts.ask(`${stake.question}, at ${cwd}`, (system) => {
      const folder = realPath(cwd);
      const repo = ifReadable(folder, () => repoAround(folder));
      if (!repo) return '';
      const here = statOf(folder)?.isDirectory() ? folder : repo.root;
      const git = (...args: string[]) =>
        runGit(here, system.env, args)
          .split(args.includes('-z') ? '\0' : '\n')
          .filter(Boolean);
      const names = stake.find({ scene, repo, cwd: here, own: new Handiwork(system, scene.session), git });
      return oneLine(listSome([...new Set(names)]), 300);
    });
  const names = scene.facts.ofTree({ best: '', worst: shown(UNKNOWN) }, look);
  return names ? { reason: stake.reason(names) } : undefined;
}
