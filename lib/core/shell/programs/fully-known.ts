// The programs whose effects on files the model has in full. Any other may change more than it is seen to.
import { isAmong, Options } from '../options.ts';
import { isKnown, type Command } from '../types.ts';
import { gitCallOf, type GitCall } from './git.ts';

const ONLY_AS_NAMED =
  '[ : ag basename cat chgrp chmod chown cmp column comm command cp cut date df diff dirname du echo egrep env expr ' +
  'false fd fdfind fgrep file find fold free grep head hexdump hostname id install jq kill less ln ls lsof md5sum mkdir ' +
  'mktemp more mv nl nproc od paste pgrep printenv printf ps pwd readlink realpath rev rg rm rmdir sed seq sha1sum ' +
  'sha256sum shasum sleep sort sponge stat strings tac tail tee test touch tr tree true truncate type uname uniq ' +
  'unlink uptime uuidgen wait wc which whoami xargs xxd yq';

/** With these options, a program writes files that the model does not list. */
const WRITES_MORE = new Map([
  ['cp', /^(-b|--backup|--parents)/],
  ['mv', /^(-b|--backup)/],
  ['find', /^-f(print|ls)/],
  ['git config', /^(-f|--file)/],
  ['git diff', /^--output(=|$)/],
]);

const GIT_ROLES = {
  reads:
    'blame branch cat-file check-attr check-ignore cherry config count-objects describe diff diff-files diff-index ' +
    'diff-tree fetch for-each-ref fsck grep help log ls-files ls-remote ls-tree merge-base name-rev push range-diff ' +
    'reflog remote rev-list rev-parse shortlog show show-ref status symbolic-ref tag version',
  records: 'add commit mv stage',
  shuffles: 'checkout merge pull rebase reset stash switch',
};

/**
 * `records` stages or commits. `shuffles` swaps files for versions that git already holds, which is nobody's writing.
 * `writes` is any other command.
 */
export function gitRoleOf({ subcommand, args }: GitCall): keyof typeof GIT_ROLES | 'writes' {
  const takesFiles =
    subcommand === 'checkout' && (args.includes('--') || new Options(args, { valued: 'b B' }).operands.length > 1);
  if (takesFiles || args.includes('--squash')) return 'writes';
  if (subcommand === 'stash' && isAmong(args[0] ?? '', 'list show')) return 'reads';
  return (['reads', 'records', 'shuffles'] as const).find((role) => isAmong(subcommand, GIT_ROLES[role])) ?? 'writes';
}

export function isFullyKnown(command: Command): boolean {
  const { program, called, args, code, elsewhere } = command;
  // A project's own script may have any name.
  if (elsewhere || (called.includes('/') && !/^(\/usr)?\/bin\//.test(called))) return false;
  const git = gitCallOf(command);
  const writesMore = WRITES_MORE.get(git ? `git ${git.subcommand}` : program);
  if (writesMore && args.some((arg) => writesMore.test(arg))) return false;
  if (git) return gitRoleOf(git) !== 'writes';
  // The commands in a shell's code are judged one by one.
  if (code) return code.language === 'shell' && isKnown(code.text);
  if (program === 'awk') return !/system|[|>]|(^| )-f/.test(args.join(' '));
  return isAmong(program, ONLY_AS_NAMED);
}
