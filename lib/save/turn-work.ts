import { join } from 'node:path';
import { readable } from '../git/raw-path.ts';
import { ABSENT, diffTrees, isRegularFile, readBlobs } from '../git/trees.ts';
import type { Hook } from '../session/session.ts';
import { capture, type Capture } from './capture.ts';
import { contentIn } from './content.ts';
import { earlierTree } from './plan.ts';
import { isUntouched, save, usableTurn, type Saved } from './save.ts';
import { stepsOf } from './steps.ts';
import { snapshotOf, type Occasion } from './store.ts';
import { readTurn } from './turns.ts';
import { Worktree } from './worktree.ts';

/** The turn's work in the session's own worktree, as the steps of a Stop need it. It is captured once for them all. */
export class TurnWork {
  readonly #hook: Hook;
  readonly #worktree: Worktree;
  #capture?: Promise<Capture>;

  constructor(hook: Hook) {
    this.#hook = hook;
    this.#worktree = new Worktree(hook);
  }

  /** Call this after anything that may have changed files. */
  refresh(): void {
    this.#capture = undefined;
  }

  async changed(): Promise<boolean> {
    return !isUntouched(await this.#current(), readTurn(this.#hook, this.#hook.session.id));
  }

  async sessionChanged(): Promise<boolean> {
    return (await this.changed()) || stepsOf(this.#hook.session).some(({ dir }) => dir === this.#hook.project.dir);
  }

  /** The uncommitted files that only this session has changed, each with its text before that. */
  async ownFiles(): Promise<{ path: string; original: () => Promise<string | null> }[]> {
    const [worktree, captured] = [this.#worktree, await this.#current()];
    if (!(await this.changed())) return [];
    const turn = await usableTurn(worktree, this.#hook.session.id, captured);
    const earlier = await diffTrees(worktree, captured.base, await earlierTree(worktree, captured, turn));
    const theirs = new Set(earlier.map(({ path }) => path));
    const own = captured.changes.filter(({ path, after }) => isRegularFile(after) && !theirs.has(path));
    const edited = own.filter(({ before }) => isRegularFile(before));
    let originals: Promise<Map<string, Buffer | undefined>> | undefined;
    const readOriginals = async () => {
      const blobs = await readBlobs(
        worktree,
        edited.map(({ before }) => before.id),
      );
      return new Map(edited.map(({ path }, index) => [path, blobs[index]]));
    };
    return own.map(({ path, before }) => ({
      path: join(worktree.repo.root, readable(path)),
      original: async () =>
        before.mode === ABSENT ? null : ((await (originals ??= readOriginals())).get(path)?.toString() ?? null),
    }));
  }

  async content(): Promise<string> {
    return contentIn(this.#worktree, await this.#current());
  }

  async snapshot(): Promise<void> {
    const captured = await this.#current();
    if (captured.changes.length === 0 || this.#hook.config.commit.mode === 'off') return;
    await snapshotOf(this.#worktree, captured, { session: this.#hook.session.id });
  }

  async save(occasion: Occasion): Promise<Saved> {
    return save(this.#worktree, occasion, await this.#current().catch(() => undefined));
  }

  #current(): Promise<Capture> {
    return (this.#capture ??= capture(this.#worktree));
  }

  [Symbol.dispose](): void {
    this.#worktree[Symbol.dispose]();
  }
}
