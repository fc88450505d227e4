import { findProject, looseProject } from '../../core/project/project.ts';
import { openWorkspace, type Workspace } from '../../core/project/workspace.ts';
import type { Cli } from './command.ts';

/** The configuration that the guard would use here, and why it would not block, if so. */
export function guardHere(cli: Cli): { workspace: Workspace; caveat?: string } {
  const workspace = openWorkspace(cli, findProject(cli.places, cli.cwd) ?? looseProject(cli.cwd));
  const { everywhere, mode } = workspace.config.guard;
  if (!workspace.project.optedIn && !everywhere) {
    return { workspace, caveat: 'The guard is off here, since this folder is not opted in. Opt in with: belay init' };
  }
  return {
    workspace,
    caveat: mode === 'observe' ? 'The guard is in observe mode: it records, and never blocks.' : undefined,
  };
}
