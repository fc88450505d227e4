// Programs that copy, move, create and remove.
import { upwards } from '../../system/paths.ts';
import { Options } from '../options.ts';
import { absolute } from '../paths.ts';
import type { Effect } from '../types.ts';
import { fills, isRemote, landings, moves, writes, type Effects } from './effect.ts';
import { gitCallOf, worktreeNamed } from './git.ts';

export const remove: Effects = ({ args }) => {
  const options = new Options(args);
  const recursive = options.has('r R recursive~');
  return options.operands.map((path) => ({ kind: 'delete', path, recursive }));
};

export const makeFolders: Effects = ({ args, cwd }, known) =>
  new Options(args, { valued: 'm mode' }).operands.map((path) => {
    for (const folder of upwards(absolute(path, cwd))) known.madeFolder(folder);
    return { kind: 'touch', path };
  });

export function copier(way: 'copy' | 'move' | 'link', valued: string): Effects {
  return (command, known) => {
    const options = new Options(command.args, { valued });
    const sources = [...options.operands];
    if (command.program === 'install' && options.has('d directory'))
      return sources.map((path) => ({ kind: 'touch', path }));
    const folder = options.value('t target-directory') ?? (way === 'link' && sources.length === 1 ? '.' : undefined);
    const target = folder === undefined ? (sources.pop() ?? '') : `${folder}/`;
    if (command.program === 'scp' && isRemote(target)) return [];
    const asFile = options.has('T no-target-directory') || (way === 'link' && options.has('n h'));
    const arrivals = asFile ? writes([target], { from: sources[0] }) : landings(sources, target, command, known);
    // A new link replaces an old one. It does not write to the file that the old one led to.
    if (way === 'link') return arrivals.map(({ path }) => ({ kind: 'delete', path }));
    const ifAbsent = options.has('n no-clobber') || options.value('update') === 'none';
    return [...(way === 'move' ? moves(sources) : []), ...arrivals.map((arrival) => ({ ...arrival, ifAbsent }))];
  };
}

export const rsync: Effects = (command, known) => {
  const valued = 'e rsh f filter exclude include exclude-from include-from files-from backup-dir link-dest chmod T B M';
  const options = new Options(command.args, { valued });
  const sources = options.operands.slice(0, -1);
  const target = options.operands.at(-1) ?? '';
  if (options.has('n dry-run list-only') || sources.length === 0) return [];
  const taken = options.has('remove-source-files') ? moves(sources.filter((path) => !isRemote(path))) : [];
  if (isRemote(target)) return taken;
  const prunes = options.has('del delete delete-before delete-during delete-delay delete-after delete-excluded');
  // It changes only the files that differ, and that its filters let through.
  const arrivals = sources
    .flatMap((from) =>
      from.endsWith('/')
        ? writes([`${target}/`], { recursive: true, from })
        : landings([from], prunes ? `${target}/` : target, command, known),
    )
    .map((arrival) => ({ ...arrival, inPlace: true }));
  const pruned = arrivals.filter(({ path }) => prunes && known.isFolder(absolute(path, command.cwd)));
  return [...taken, ...arrivals, ...pruned.map(({ path }): Effect => ({ kind: 'delete', path, recursive: true }))];
};

export const gitFiles: Effects = (command, known) => {
  const git = gitCallOf(command);
  const added = git && worktreeNamed(git, 'add');
  if (added) return fills(added);
  if (!git || !/^(rm|mv|clone)$/.test(git.subcommand)) return [];
  const options = new Options(git.args, {
    valued: git.subcommand === 'clone' ? 'b branch depth o origin c config' : '',
  });
  const paths = options.operands.map((path) => absolute(path, git.cwd));
  if (git.subcommand === 'clone') return paths.slice(1, 2).flatMap(fills);
  if (options.has('n dry-run cached')) return [];
  const sources = paths.slice(0, -1);
  if (git.subcommand === 'mv') return [...moves(sources), ...landings(sources, paths.at(-1) ?? '', command, known)];
  // Without --force, git removes only what it can bring back.
  return options.has('f force')
    ? paths.map((path) => ({ kind: 'delete', path, recursive: options.has('r') }))
    : moves(paths);
};
