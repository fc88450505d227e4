// Rules against wrecking the machine.
import { Options } from '../../../core/shell/options.ts';
import { UNKNOWN, type FileEffect } from '../../../core/shell/types.ts';
import { isInside } from '../../../core/system/paths.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { homeOf } from '../../../core/verdict/temp.ts';
import { listenerFor } from '../phrases.ts';

const DISK = /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper\/|loop|md|dm-|\uE000)/;
export const SYSTEM_FOLDER =
  /^(\/private)?\/((usr\/)?(s?bin|lib(32|64|x32)?)|boot|etc|opt|root|srv|usr|var|home|Users|System|Library|Applications)?$/;

const erasesStorage = listenerFor({
  'lvremove vgremove pvremove': ['* !t|test'],
  lvm: ['lvremove|vgremove|pvremove !t|test'],
  'zfs zpool': ['destroy|labelclear !n', 'rollback --r|R'],
  btrfs: ['subvolume|subvol|sub delete|del'],
  sgdisk: ['/dev/* --Z|z|zap|zap-all|o|clear|d|delete !P'],
  sfdisk: ['/dev/* --delete !n|no-act'],
  parted: ['/dev/* mklabel|mktable|rm'],
  cryptsetup: ['luksFormat|luksErase|erase /dev/*'],
  mdadm: ['--zero-superblock'],
  nvme: ['format|sanitize'],
  diskutil: ['erase*|zero*|random*|secureErase|partition*|reformat|deleteVolume|deleteContainer'],
});

/** It comes first, since any other rule would name only a small part of the harm. */
export const systemDelete: Rule = {
  id: 'delete/system',
  summary: 'deleting home, root or a system folder',
  instead: 'Name the one folder that should go, and check the variables in the path.',
  check: (scene) =>
    firstFinding(scene.changes, (change) => {
      // Many system folders are links, which go without -r.
      const removes = change.kind === 'delete' && (change.recursive || SYSTEM_FOLDER.test(change.named));
      const folder = removes && vastFolder(scene, change);
      return folder && `This would delete everything in ${folder}.`;
    }),
};

export const device: Rule = {
  id: 'delete/device',
  summary: 'mkfs, dd or any other write onto a disk, and removing partitions or LVM and ZFS volumes',
  instead: 'Work on an image file, or leave this to the person.',
  check: ({ commands, changes }) =>
    firstFinding(
      changes,
      ({ kind, named }) => kind === 'write' && DISK.test(named) && 'This would overwrite a disk.',
    ) ??
    firstFinding(commands, (command) => {
      const { program, args } = command;
      const options = new Options(args);
      const formats =
        /^(mkfs|newfs|mke2fs$|mkswap$|mkdosfs$|blkdiscard$)/.test(program) ||
        (program === 'wipefs' && options.has('a all o offset') && !options.has('n no-act'));
      const erases = formats
        ? options.operands.some((word) => word.startsWith('/dev/') || word.startsWith(UNKNOWN))
        : erasesStorage(command);
      return erases && `${program} would erase a disk or a volume.`;
    }),
};

export const permissions: Rule = {
  id: 'delete/permissions',
  summary: 'recursive chmod or chown of home, root or a system folder',
  instead: 'Name the one folder that needs the change.',
  check: (scene) =>
    firstFinding(scene.changes, (change) => {
      const folder =
        change.kind === 'touch' && (change.recursive || change.path.endsWith('/**/*')) && vastFolder(scene, change);
      return folder && `This would change the mode or owner of everything in ${folder}.`;
    }),
};

function vastFolder({ facts }: Scene, { path, named }: FileEffect): string | undefined {
  const [real = '', given = ''] = [path, named].map((one) => one.replace(/(\/\*\*)?\/\.?\*$/, '') || '/');
  if (SYSTEM_FOLDER.test(given)) return given;
  return SYSTEM_FOLDER.test(real) || isInside(homeOf(facts), real) ? real : undefined;
}
