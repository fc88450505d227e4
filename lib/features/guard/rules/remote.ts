import { isCache, isNamedAsOutput } from '../../../core/loss/regenerable.ts';
import { Options } from '../../../core/shell/options.ts';
import { absolute } from '../../../core/shell/paths.ts';
import { effectsOf } from '../../../core/shell/programs/file-programs.ts';
import type { Command, Folders } from '../../../core/shell/types.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { LEAVE_IT } from '../phrases.ts';
import { SYSTEM_FOLDER } from './system.ts';

const UNSEEN_FOLDERS: Folders = { isFolder: () => false, madeFolder: () => {} };
const IN_TEMP = /^(\/var)?\/tmp\/[^*/]/;
const HOME = /^(~|\.|\/(home|Users)\/[^/]+)?$/;

export const remoteDelete: Rule = {
  id: 'delete/remote',
  summary: "recursive deletes over ssh, and rsync --delete onto a server's root or home",
  instead: `Delete files by name, or move the folder aside. Otherwise: ${LEAVE_IT}`,
  check: (scene) =>
    firstFinding(scene.commands, (command) => {
      if (prunesVastFolder(command)) return "rsync --delete would empty another machine's root, home or system folder.";
      return (
        deletesOverSsh(command, scene) &&
        'This would delete recursively on another machine, where nothing can bring it back.'
      );
    }),
};

/** Nothing can be asked of that machine, so a folder is judged by its name. */
function deletesOverSsh(command: Command, { config }: Scene): boolean {
  if (!command.wrappers.includes('ssh')) return false;
  return effectsOf(command, UNSEEN_FOLDERS).some(({ kind, path, recursive }) => {
    if (kind !== 'delete' || !(recursive || path.endsWith('/**/*'))) return false;
    const whole = absolute(path, command.cwd);
    return !IN_TEMP.test(whole) && !isCache(whole) && !isNamedAsOutput(whole, config.guard.disposable);
  });
}

function prunesVastFolder({ program, args }: Command): boolean {
  if (program !== 'rsync' || !args.some((arg) => arg.startsWith('--del')) || new Options(args).has('n dry-run'))
    return false;
  const folder = /^[^/]+:(.*)$/.exec(args.findLast((arg) => !arg.startsWith('-')) ?? '')?.[1]?.replace(/(?<=.)\/$/, '');
  return folder !== undefined && (SYSTEM_FOLDER.test(folder) || HOME.test(folder));
}
