import type { Workspace } from '../../../core/project/workspace.ts';
import { checkSeal } from '../../../core/seal/check.ts';
import { MANIFEST } from '../../../core/seal/manifest.ts';
import { currentSeal } from '../../../core/seal/record.ts';
import { beyondGit, describeDifferences } from '../../../core/seal/recovery.ts';
import { sealData, unsealData } from '../../../core/seal/seal.ts';
import { Problem } from '../../../core/system/errors.ts';
import { expandPath } from '../../../core/system/paths.ts';
import { joinLines, listSome } from '../../../core/text/shape.ts';
import { count, sizeOf } from '../../../core/text/units.ts';
import { UsageError, workspaceHere, type Cli, type Command, type Result } from '../command.ts';

const MOST_SHOWN = 20;

export const seal: Command<{ check?: boolean; remove?: boolean; backup?: string }> = {
  usage: 'seal',
  summary: 'record a hash of every raw data file and remove its write permission',
  example: 'belay seal --backup ~/backups/wages',
  options: {
    '--backup <dir>': 'also keep a copy of each file there',
    '--check': 'hash everything and exit 1 on a difference',
    '--remove': 'unseal: give write permission back and delete the manifest',
  },
  run(cli, _args, { check, remove, backup }) {
    if ([check, remove, backup].filter((given) => given !== undefined).length > 1) {
      throw new UsageError('Use only one of --backup, --check and --remove.');
    }
    if (backup === '') throw new UsageError('--backup needs a folder.');
    const workspace = workspaceHere(cli);
    if (check) return checkAll(cli, workspace);
    return remove ? unseal(workspace) : sealAll(cli, workspace, backup && expandPath(backup, cli.cwd, cli.places));
  },
};

async function sealAll(cli: Cli, workspace: Workspace, backup?: string): Promise<Result> {
  const { files, ...sealed } = await sealData(workspace, backup, cli.progress);
  const notInGit = await beyondGit(workspace, files);
  const naming = (label: string, paths: string[]) => paths.length > 0 && `${label}: ${listSome(paths, MOST_SHOWN)}`;
  return {
    text: joinLines([
      `Sealed ${count(files.length, 'file')}, ${sizeOf(sealed.bytes)}. The hashes are in ${MANIFEST}, to be committed.`,
      naming('Different from the last seal', sealed.accepted),
      naming('Not sealed, since they are not plain files in the project', sealed.skipped),
      naming('Write permission could not be removed from', sealed.stillWritable),
      naming('git could not bring back', notInGit),
      backup ? `Copies are in ${backup}` : notInGit.length > 0 && 'Keep copies with: belay seal --backup DIR',
    ]),
    data: { manifest: MANIFEST, files: files.length, ...sealed, notInGit, backup: backup ?? null },
  };
}

async function checkAll(cli: Cli, workspace: Workspace): Promise<Result> {
  const sealed = currentSeal(workspace);
  if (!sealed) throw new Problem('Nothing is sealed here. Seal the raw data with: belay seal');
  const differences = await checkSeal(workspace, sealed, { everything: true, progress: cli.progress });
  const lines = await describeDifferences(workspace, sealed, differences, MOST_SHOWN);
  return {
    text: joinLines(lines) || `The seal is intact: ${count(sealed.files, 'file')}.`,
    data: { files: sealed.files, differences: differences.map(({ path, kind }) => ({ path, kind })) },
    failed: differences.length > 0,
  };
}

async function unseal(workspace: Workspace): Promise<Result> {
  const files = await unsealData(workspace);
  const text = files === undefined ? 'Nothing is sealed here.' : `Unsealed ${count(files, 'file')}.`;
  return { text, data: { unsealed: files ?? 0 } };
}
