import { loadPersonal } from '../../core/config/personal.ts';
import type { Client } from '../../core/host/client.ts';
import { DEFAULT_CLIENT } from '../../core/host/clients.ts';
import { groupsFor, handlersOf, isOurHandler, type HookGroup } from '../../core/host/entries.ts';
import { placesOfClient } from '../../core/host/places.ts';
import { readSettings } from '../../core/host/settings.ts';
import { messageOf } from '../../core/system/errors.ts';
import { findOnPath, withTilde } from '../../core/system/paths.ts';
import { run } from '../../core/system/run.ts';
import type { Places, System } from '../../core/system/system.ts';
import { listSome } from '../../core/text/shape.ts';
import { outdatedPluginFiles } from '../install/plugin.ts';
import { isInstalled } from '../install/program-files.ts';
import { rivalHooks } from '../install/rivals.ts';
import { servedClients, wantedClients } from '../install/settings.ts';
import { fail, warn, withAllClear, type Finding } from './finding.ts';

const REINSTALL = 'Run: belay install';
/** For `merge-tree --write-tree`. */
const GIT = { name: 'git', command: 'git', oldest: '2.38' };

export async function checkTools(system: System): Promise<Finding[]> {
  const missing = ['git', 'bash'].filter((tool) => !findOnPath(tool, system.env));
  if (missing.length > 0) return missing.map((tool) => fail(`${tool} is not on PATH.`, `Install ${tool}.`));
  const tools = [GIT, ...clientsToCheck(system).filter(({ command }) => findOnPath(command, system.env))];
  const found = await Promise.all(
    tools.map(async (tool) => ({ ...tool, version: await askVersion(system, tool.command) })),
  );
  const known = found.filter(({ version }) => version);
  return withAllClear(
    [`Node ${process.versions.node}`, ...known.map(({ name, version }) => `${name} ${version}`)].join(', '),
    known.flatMap(({ name, version, oldest }) => tooOld(name, version, oldest)),
  );
}

/** With belay in no client, the default one shows what is missing. */
export function clientsToCheck(system: System): Client[] {
  const served = servedClients(system);
  return served.length > 0 ? served : [DEFAULT_CLIENT];
}

async function askVersion(system: System, program: string): Promise<string> {
  const { stdout } = await run(system, program, ['--version'], { cwd: '/', timeoutMs: 10_000 });
  return /\d+(\.\d+)+/.exec(stdout.toString())?.[0] ?? '';
}

function tooOld(name: string, version: string, oldest: string): Finding[] {
  const isOld = version.localeCompare(oldest, 'en', { numeric: true }) < 0;
  return isOld ? [fail(`${name} ${version} is older than ${oldest}.`, `Upgrade ${name}.`)] : [];
}

export function checkRegistration(system: System): Finding[] {
  const { places, env } = system;
  if (!isInstalled(places.program)) return [fail(`${withTilde(places.program, places)} is missing.`, REINSTALL)];
  if (env.BELAY === '0') return [fail('BELAY=0 is set, which turns belay off.', 'Unset it.')];
  const clients = clientsToCheck(system);
  const unserved = wantedClients(system).filter(
    (client) => !clients.includes(client) && findOnPath(client.command, env),
  );
  return [
    ...clients.flatMap((client) => checkEntries(system, client)),
    ...unserved.map(({ name, command }) =>
      warn(`${name} is on this machine, and runs without belay.`, `${REINSTALL} --client ${command}`),
    ),
  ];
}

function checkEntries(system: System, client: Client): Finding[] {
  const { places } = system;
  const { settings, plugin } = placesOfClient(system, client);
  const file = withTilde(settings, places);
  const findings = checkSettingsFile(client, settings, places);
  if (findings.some(({ level }) => level === 'fail')) return findings;

  const { hooks = {} } = readSettings(settings);
  const isRegistered = (event: string, { matcher, hooks: ours }: HookGroup) =>
    hooks[event]?.some(
      (group) =>
        group?.matcher === matcher && handlersOf([group]).some((handler) => handler?.command === ours?.[0]?.command),
    );
  const unregistered = Object.entries(groupsFor(client, 'settings')).flatMap(([event, groups]) =>
    groups.every((group) => isRegistered(event, group)) ? [] : event,
  );
  if (unregistered.length > 0) findings.push(fail(`Not registered in ${file}: ${listSome(unregistered)}.`, REINSTALL));
  const harmful = Object.keys(groupsFor(client, 'plugin')).filter((event) =>
    handlersOf(hooks[event]).some(isOurHandler),
  );
  if (harmful.length > 0)
    findings.push(fail(`${file} names ${listSome(harmful)}, so an older client ignores all of it.`, REINSTALL));
  if (plugin && outdatedPluginFiles(client, plugin).length > 0)
    findings.push(fail(`${withTilde(plugin, places)} is missing or outdated.`, REINSTALL));
  return withAllClear(`Hooks registered in ${file}`, findings);
}

/** `mayAwait` is for a fresh install, which the person has had no time to approve. */
export async function checkApproved(
  system: System,
  { name, command, settings }: Client,
  mayAwait = false,
): Promise<Finding[]> {
  if (!settings.approval) return [];
  if (!findOnPath(command, system.env))
    return [
      warn(
        `${command} is not on PATH, so belay cannot ask whether its hooks are approved there.`,
        settings.approval.how,
      ),
    ];
  const hindrances = await settings.approval.check(system);
  if (hindrances.length === 0) return withAllClear(`Hooks approved in ${name}`, []);
  return hindrances.map(({ text, fix, awaitsApproval }) =>
    awaitsApproval && mayAwait
      ? warn(text, fix)
      : fail(text, `${fix} To do without belay there: belay uninstall --client ${command}`),
  );
}

/** For the user's settings and for a project's, either of which can switch the hooks off. */
export function checkSettingsFile(client: Client, path: string, places: Places): Finding[] {
  try {
    return [
      ...client.settings.faultsIn(readSettings(path), withTilde(path, places)).map(({ text, fix }) => fail(text, fix)),
      ...rivalHooks(client, path, places).map((line) => warn(line)),
    ];
  } catch (error) {
    return [fail(messageOf(error), `Correct it: ${client.name} ignores every hook in that file.`)];
  }
}

export function checkPersonalConfig({ places }: System): Finding[] {
  const { mistake } = loadPersonal(places);
  return mistake ? [fail(mistake, 'Correct it. Until then its last good copy is in force.')] : [];
}
