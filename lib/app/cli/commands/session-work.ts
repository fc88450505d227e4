import { summaryOf } from '../../../core/git/auto-commit.ts';
import { readable } from '../../../core/git/raw-path.ts';
import { diffTrees } from '../../../core/git/trees.ts';
import { findProject } from '../../../core/project/project.ts';
import { openWorkspace } from '../../../core/project/workspace.ts';
import { shortId } from '../../../core/session/session.ts';
import { Problem } from '../../../core/system/errors.ts';
import { statOf } from '../../../core/system/files.ts';
import { withTilde } from '../../../core/system/paths.ts';
import { joinLines } from '../../../core/text/shape.ts';
import { dayOf, timeOf } from '../../../core/text/units.ts';
import { describeCopies, describeStored } from '../../../features/save/messages.ts';
import { describeRestored } from '../../../features/save/rewind/restore-copies.ts';
import {
  asPairs,
  catchUp,
  findWork,
  netChanges,
  type SessionWork,
} from '../../../features/save/rewind/session-work.ts';
import { undo as undoWork, type UndoOptions } from '../../../features/save/rewind/undo.ts';
import { Worktree } from '../../../features/save/worktree/worktree.ts';
import { workspaceHere, type Cli, type Command } from '../command.ts';

export const diff: Command<{ stat?: boolean }> = {
  usage: 'diff [session]',
  summary: "show one session's work, by default the latest",
  example: 'belay diff 28b282bf --stat',
  options: { '--stat': 'list the files only' },
  async run(cli, [prefix], { stat }) {
    const work = await workMeant(cli, prefix);
    const worktrees = [];
    const output: Buffer[] = [];
    for (const { dir, project } of new Map(work.spans.map((span) => [span.dir, span])).values()) {
      const spans = work.spans.filter((span) => span.dir === dir);
      // A removed worktree's trees are still in the main one.
      using worktree = new Worktree(
        openWorkspace(cli, { root: project, dir: statOf(dir) ? dir : project, optedIn: true }),
      );
      const [files, patches] = [new Set<string>(), [] as Buffer[]];
      for (const { from, to } of await asPairs(worktree, await netChanges(worktree, work.id, spans))) {
        for (const { path } of await diffTrees(worktree, from, to)) files.add(readable(path));
        const patch = await worktree.bytes([
          '-c',
          'core.quotePath=false',
          'diff-tree',
          '-r',
          '-M',
          stat ? '--stat' : '-p',
          from,
          to,
        ]);
        patches.push(patch);
      }
      worktrees.push({ dir, files: [...files], patch: patches.join('') });
      output.push(Buffer.from(`# ${nameOf(work)} in ${withTilde(dir, cli.places)}\n`), ...patches);
    }
    const bytes = Buffer.concat(output);
    return { text: bytes.toString().replace(/\n$/, ''), bytes, data: { session: work.id, worktrees } };
  },
};

export const undo: Command<UndoOptions> = {
  usage: 'undo [session]',
  summary: "take one session's work back, by default the latest",
  example: 'belay undo --turn --dry-run',
  options: {
    '--turn': 'only its last turn; run it again for the one before',
    '--dry-run': 'only show what would change',
  },
  async run(cli, [prefix], options) {
    const work = await workMeant(cli, prefix, options.turn);
    const { dir, project } = spanToUndo(cli, work);
    // The work of a worktree that was merged and removed is taken back here.
    const workspace = statOf(dir) ? openWorkspace(cli, { root: project, dir, optedIn: true }) : workspaceHere(cli);
    const isHere = (part: { dir: string }) => part.dir === dir;
    const done = await undoWork(
      workspace,
      { id: work.id, spans: work.spans.filter(isHere), kept: work.kept.filter(isHere) },
      options,
    );
    const elsewhere = [...new Set(work.spans.map((span) => span.dir))].filter((other) => other !== dir);
    const what = `${options.turn ? 'the last turn of ' : ''}${nameOf(work)}`;
    const lines = done?.changes.map((change) => `  ${summaryOf([change], 4096)}`) ?? [];
    const text = joinLines([
      !done && `Nothing is left of the work of ${nameOf(work)}.`,
      done &&
        lines.length > 0 &&
        (options.dryRun
          ? joinLines([`Undoing ${what} would:`, ...lines])
          : `Undid ${what}: ${summaryOf(done.changes, 200)}`),
      done?.stored && describeStored(done.stored),
      ...(done?.restored ?? []).map((file) => describeRestored(file, cli.places, options.dryRun)),
      ...describeCopies(done?.copies, cli.places),
      done?.session && `To bring it back: belay undo ${shortId(done.session)}`,
      ...elsewhere.map((other) => `It also changed ${withTilde(other, cli.places)}. Undo that from there.`),
    ]);
    const files = done?.changes.map(({ path }) => readable(path)) ?? [];
    return {
      text,
      data: {
        undone: work.id,
        session: done?.session ?? null,
        files,
        restored: done?.restored ?? [],
        saved: done?.stored ?? null,
      },
    };
  },
};

async function workMeant(cli: Cli, prefix: string | undefined, agentsOnly?: boolean): Promise<SessionWork> {
  if (findProject(cli.places, cli.cwd)) await catchUp(workspaceHere(cli));
  return findWork(cli.places, prefix, () => workspaceHere(cli), agentsOnly);
}

/** The worktree here if the session worked in it, and else the only one that it worked in. */
function spanToUndo({ places, cwd }: Cli, { id, last, ...work }: SessionWork) {
  const spans = [...work.spans, ...work.kept];
  const here = findProject(places, cwd);
  const span =
    spans.find(({ dir }) => dir === here?.dir) ??
    spans.find(({ dir, project }) => project === here?.root && !statOf(dir));
  if (span) return span;
  if (!here && spans.every(({ dir }) => dir === last.dir)) return last;
  throw new Problem(
    `Session ${shortId(id)} worked in ${withTilde(statOf(last.dir) ? last.dir : last.project, places)}. Nothing was changed. Run this there.`,
  );
}

function nameOf({ id, last }: SessionWork): string {
  return `session ${shortId(id)} (${dayOf(last.at)} ${timeOf(last.at)})`;
}
