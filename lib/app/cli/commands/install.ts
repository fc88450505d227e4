import { loadPersonal } from '../../../core/config/personal.ts';
import type { Client } from '../../../core/host/client.ts';
import { CLIENTS } from '../../../core/host/clients.ts';
import { placesOfClient } from '../../../core/host/places.ts';
import { writeLauncherTable } from '../../../core/project/launcher-table.ts';
import { withTilde } from '../../../core/system/paths.ts';
import { joinLines, oneLine } from '../../../core/text/shape.ts';
import { checkSettingsFile } from '../../doctor/setup.ts';
import { installStarters, linkCommand, unlinkCommand } from '../../install/extras.ts';
import { installProgram, removeProgram } from '../../install/program-files.ts';
import { planJoining, planLeaving } from '../../install/registration.ts';
import { wantedClients } from '../../install/settings.ts';
import { carryOut, type InstallStep } from '../../install/step.ts';
import { UsageError, type Cli, type Command, type Result } from '../command.ts';

interface Options {
  client?: string;
  dryRun?: boolean;
}

const NAMES = CLIENTS.map(({ command }) => command);
const DRY_RUN = { '--dry-run': 'only say what would change' };

export const install: Command<Options> = {
  usage: 'install',
  summary: 'install or upgrade this copy and register its hooks',
  example: 'belay install --dry-run',
  options: {
    '--client <name>': `register only with ${NAMES.join(' or ')}, and not with each that is found`,
    ...DRY_RUN,
  },
  run(cli, _, { client: named, dryRun }) {
    const { places } = cli;
    loadPersonal(places);
    const clients = named === undefined ? wantedClients(cli) : [clientNamed(named)];
    // Planned whole before anything is done, so that a refusal changes nothing.
    const link = linkCommand(cli);
    const plans = clients.flatMap((client) => planJoining(cli, client));
    const changes = [
      ...installProgram(places),
      ...link.steps,
      ...installStarters(places),
      ...plans.flatMap(({ steps }) => steps),
    ];
    if (!dryRun) {
      writeLauncherTable(places);
      carryOut(changes);
    }
    const findings = clients.flatMap((client) =>
      checkSettingsFile(client, placesOfClient(cli, client).settings, places),
    );
    const ignored = findings.filter(({ level }) => level === 'fail').map(({ text, fix }) => `${text} ${fix}`);
    const problems = [...plans.flatMap((plan) => plan.problems), ...ignored];
    const approvals = clients.flatMap((client) => {
      const isNew = changes.some(({ path }) => path === placesOfClient(cli, client).settings);
      const { approval } = client.settings;
      return isNew && approval ? `${client.name} skips hooks until you approve them. ${approval.how}` : [];
    });
    const notes = [
      ...link.warnings,
      ...findings.flatMap(({ level, text }) => (level === 'warn' ? text : [])),
      ...approvals,
      ...problems.map((problem) => `belay is not at work yet. ${problem}`),
    ];
    const nothingToDo = problems.length > 0 ? 'The program is up to date.' : 'belay is installed and up to date.';
    return { ...describe(cli, changes, dryRun, notes, nothingToDo), failed: problems.length > 0 };
  },
};

export const uninstall: Command<Options> = {
  usage: 'uninstall',
  summary: 'remove the hooks and the program, and keep your data',
  example: 'belay uninstall',
  options: {
    '--client <name>': `remove only the hooks in ${NAMES.join(' or ')}, and keep them out at later installs`,
    ...DRY_RUN,
  },
  run(cli, _, { client: named, dryRun }) {
    const { places } = cli;
    const only = named === undefined ? undefined : clientNamed(named);
    const plans = (only ? [only] : CLIENTS).map((client) => planLeaving(cli, client, Boolean(only)));
    const changes = [
      ...plans.flatMap(({ steps }) => steps),
      ...(only ? [] : [...unlinkCommand(places), ...removeProgram(places)]),
    ];
    if (!dryRun) carryOut(changes);
    const kept = `Your configuration, contexts and journal (${withTilde(places.state, places)}) are kept.`;
    const notes = [...plans.flatMap(({ problems }) => problems), ...(changes.length > 0 && !only ? [kept] : [])];
    return describe(cli, changes, dryRun, notes, `belay is not installed${only ? ` in ${only.name}` : ''}.`);
  },
};

function clientNamed(name: string): Client {
  const client = CLIENTS.find(({ id, command }) => [id, command].includes(name.toLowerCase()));
  if (!client) throw new UsageError(`--client takes ${NAMES.join(' or ')}, not "${oneLine(name, 40)}".`);
  return client;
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
