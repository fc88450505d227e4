import { loadPersonal } from '../../../core/config/personal.ts';
import { entriesFor, pluginFiles } from '../../../core/host/settings.ts';
import { writeLauncherTable } from '../../../core/project/launcher-table.ts';
import { withTilde } from '../../../core/system/paths.ts';
import { isWritable } from '../../../core/system/write-whole.ts';
import { joinLines } from '../../../core/text/shape.ts';
import { checkSettingsFile } from '../../doctor/setup.ts';
import { installStarters, linkCommand, unlinkCommand } from '../../install/extras.ts';
import { installPlugin, removePlugin } from '../../install/plugin.ts';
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
    const link = linkCommand(cli);
    const settings = unlessReadOnly(
      planRegistration(places),
      places.settings,
      `Add these entries where that file comes from, in place of any earlier ones of belay's:\n${entriesFor('settings')}`,
    );
    const plugin = unlessReadOnly(
      installPlugin(places),
      places.plugin,
      `Put these files there:\n${Object.entries(pluginFiles())
        .slice(1)
        .map(([name, text]) => `${name}\n${text}`)
        .join('')}`,
    );
    const changes = [
      ...installProgram(places),
      ...link.steps,
      ...installStarters(places),
      ...plugin.steps,
      ...settings.steps,
    ];
    if (!dryRun) {
      writeLauncherTable(places);
      carryOut(changes);
    }
    const ignored = checkSettingsFile(places.settings, places).filter(({ level }) => level === 'fail');
    const problems = [...settings.problems, ...plugin.problems, ...ignored.map(({ text, fix }) => `${text} ${fix}`)];
    const notes = [
      ...link.warnings,
      ...rivalHooks(places.settings, places),
      ...problems.map((problem) => `belay is not at work yet. ${problem}`),
    ];
    const nothingToDo = problems.length > 0 ? 'The program is up to date.' : 'belay is installed and up to date.';
    return { ...describe(cli, changes, dryRun, notes, nothingToDo), failed: problems.length > 0 };
  },
};

export const uninstall: Command<{ dryRun?: boolean }> = {
  usage: 'uninstall',
  summary: 'remove the hooks and the program, and keep your data',
  example: 'belay uninstall',
  options,
  run(cli, _, { dryRun }) {
    const { places } = cli;
    const settings = unlessReadOnly(
      planRemoval(places),
      places.settings,
      "Remove belay's entries where that file comes from. Until then they do nothing.",
    );
    const changes = [...settings.steps, ...removePlugin(places), ...unlinkCommand(places), ...removeProgram(places)];
    if (!dryRun) carryOut(changes);
    const kept = `Your configuration, contexts and journal (${withTilde(places.state, places)}) are kept.`;
    return describe(
      cli,
      changes,
      dryRun,
      [...settings.problems, ...(changes.length > 0 ? [kept] : [])],
      'belay is not installed.',
    );
  },
};

/** Nix and some dotfiles tools make the client's files read-only, and the person must then make the change. */
function unlessReadOnly(
  steps: InstallStep[],
  path: string,
  instead: string,
): { steps: InstallStep[]; problems: string[] } {
  if (steps.length === 0 || isWritable(path)) return { steps, problems: [] };
  return { steps: [], problems: [`${path} is read-only. ${instead.trimEnd()}`] };
}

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
