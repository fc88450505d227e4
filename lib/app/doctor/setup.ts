import { loadPersonal } from '../../core/config/personal.ts';
import { CLIENT_COMMAND, CLIENT_NAME } from '../../core/host/client.ts';
import { eventsIn, OLDEST_CLIENT } from '../../core/host/events.ts';
import { offSwitch, voidingFaults } from '../../core/host/settings-faults.ts';
import { groupFor, handlersOf, isOurHandler, readSettings } from '../../core/host/settings.ts';
import { messageOf } from '../../core/system/errors.ts';
import { findOnPath, withTilde } from '../../core/system/paths.ts';
import { run } from '../../core/system/run.ts';
import type { Places, System } from '../../core/system/system.ts';
import { joinLines, listSome } from '../../core/text/shape.ts';
import { outdatedPluginFiles } from '../install/plugin.ts';
import { isInstalled } from '../install/program-files.ts';
import { rivalHooks } from '../install/rivals.ts';
import { fail, warn, withAllClear, type Finding } from './finding.ts';

const REINSTALL = 'Run: belay install';
/** For `merge-tree --write-tree`. */
const OLDEST_GIT = '2.38';

export async function checkTools(system: System): Promise<Finding[]> {
  const missing = ['git', 'bash'].filter((tool) => !findOnPath(tool, system.env));
  if (missing.length > 0) return missing.map((tool) => fail(`${tool} is not on PATH.`, `Install ${tool}.`));
  const hasClient = findOnPath(CLIENT_COMMAND, system.env);
  const [git, client] = await Promise.all([askVersion(system, 'git'), hasClient && askVersion(system, CLIENT_COMMAND)]);
  const findings = [...tooOld('git', git, OLDEST_GIT), ...(client ? tooOld(CLIENT_NAME, client, OLDEST_CLIENT) : [])];
  return withAllClear(
    joinLines([`Node ${process.versions.node}`, `git ${git}`, client && `${CLIENT_NAME} ${client}`], ', '),
    findings,
  );
}

async function askVersion(system: System, program: string): Promise<string> {
  const { stdout } = await run(system, program, ['--version'], { cwd: '/', timeoutMs: 10_000 });
  return /\d+(\.\d+)+/.exec(stdout.toString())?.[0] ?? '';
}

function tooOld(name: string, version: string, oldest: string): Finding[] {
  const isOld = version.localeCompare(oldest, 'en', { numeric: true }) < 0;
  return isOld ? [fail(`${name} ${version} is older than ${oldest}.`, `Upgrade ${name}.`)] : [];
}

export function checkRegistration({ places, env }: System): Finding[] {
  const file = withTilde(places.settings, places);
  const findings = checkSettingsFile(places.settings, places);
  if (!isInstalled(places.program)) findings.push(fail(`${withTilde(places.program, places)} is missing.`, REINSTALL));
  if (env.BELAY === '0') findings.push(fail('BELAY=0 is set, which turns belay off.', 'Unset it.'));
  if (findings.some(({ level }) => level === 'fail')) return findings;

  const { hooks = {} } = readSettings(places.settings);
  const unregistered = eventsIn('settings').filter((event) => {
    const { matcher, hooks: [ours] = [] } = groupFor(event);
    return !hooks[event]?.some(
      (group) =>
        group?.matcher === matcher && handlersOf([group]).some((handler) => handler?.command === ours?.command),
    );
  });
  if (unregistered.length > 0) findings.push(fail(`Not registered in ${file}: ${listSome(unregistered)}.`, REINSTALL));
  const harmful = eventsIn('plugin').filter((event) => handlersOf(hooks[event]).some(isOurHandler));
  if (harmful.length > 0)
    findings.push(fail(`${file} names ${listSome(harmful)}, so an older client ignores all of it.`, REINSTALL));
  if (outdatedPluginFiles(places.plugin).length > 0)
    findings.push(fail(`${withTilde(places.plugin, places)} is missing or outdated.`, REINSTALL));
  return withAllClear(`Hooks registered in ${file}`, findings);
}

/** For the user's settings and for a project's, either of which can switch the hooks off. */
export function checkSettingsFile(path: string, places: Places): Finding[] {
  const file = withTilde(path, places);
  try {
    const settings = readSettings(path);
    const off = offSwitch(settings);
    return [
      ...voidingFaults(settings).map((fault) =>
        fail(`${file}: ${fault}.`, 'Correct it: Claude Code ignores every hook in that file.'),
      ),
      ...(off ? [fail(`${file} switches belay off.`, `Remove ${off} from it.`)] : []),
      ...rivalHooks(path, places).map((line) => warn(line)),
    ];
  } catch (error) {
    return [fail(messageOf(error), 'Correct it: Claude Code ignores every hook in that file.')];
  }
}

export function checkPersonalConfig({ places }: System): Finding[] {
  const { mistake } = loadPersonal(places);
  return mistake ? [fail(mistake, 'Correct it. Until then its last good copy is in force.')] : [];
}
