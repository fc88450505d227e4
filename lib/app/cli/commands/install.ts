import { loadPersonal } from '../../../core/config/personal.ts';
import { writeLauncherTable } from '../../../core/project/launcher-table.ts';
import { withTilde } from '../../../core/system/paths.ts';
import { joinLines } from '../../../core/text/shape.ts';
import { installStarters, linkCommand, unlinkCommand } from '../../install/extras.ts';
import { installProgram, removeProgram } from '../../install/program-files.ts';
import { rivalHooks } from '../../install/rivals.ts';
import { planRegistration, planRemoval } from '../../install/settings.ts';
import { carryOut, type InstallStep } from '../../install/step.ts';
import type { Cli, Command, Result } from '../command.ts';

const options = { '--dry-run': 'only say what would change' };

export const install: Command<{ dryRun?: boolean }> = {
  usage: 'install',
  summary: 'install or upgrade this copy and register its hooks',
  example: 'belay install --dry-run',
  options,
  run(cli, _, { dryRun }) {
    const { places } = cli;
    loadPersonal(places);
    // Planned whole before anything is done, so that a refusal changes nothing.
    const registration = planRegistration(places);
    const link = linkCommand(cli);
    const changes = [...installProgram(places), ...link.steps, ...installStarters(places), ...registration];
    const warnings = [...link.warnings, ...rivalHooks(places.settings, places)];
    if (!dryRun) {
      writeLauncherTable(places);
      carryOut(changes);
    }
    return describe(cli, changes, dryRun, warnings, 'belay is installed and up to date.');
  },
};

export const uninstall: Command<{ dryRun?: boolean }> = {
  usage: 'uninstall',
  summary: 'remove the hooks and the program, and keep your data',
  example: 'belay uninstall',
  options,
  run(cli, _, { dryRun }) {
    const { places } = cli;
    const changes = [...planRemoval(places), ...unlinkCommand(places), ...removeProgram(places)];
    if (!dryRun) carryOut(changes);
    const kept = `Your configuration, contexts and journal (${withTilde(places.state, places)}) are kept.`;
    return describe(cli, changes, dryRun, changes.length > 0 ? [kept] : [], 'belay is not installed.');
  },
};

function describe(
  { places }: Cli,
  changes: InstallStep[],
  dryRun = false,
  notes: string[],
  nothingToDo: string,
): Result {
  const lines = changes.map(({ what, path }) => `  ${what} ${withTilde(path, places)}`);
  return {
    text: joinLines([lines.length === 0 ? nothingToDo : dryRun ? 'Would:' : 'Done:', ...lines, ...notes]),
    data: { dryRun, changes: changes.map(({ what, path }) => ({ what, path })), notes },
  };
}
