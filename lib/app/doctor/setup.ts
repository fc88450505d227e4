import { loadPersonal } from '../../core/config/personal.ts';
import { isEventName, REGISTRATIONS } from '../../core/host/events.ts';
import { offSwitch, voidingFaults } from '../../core/host/settings-faults.ts';
import { groupFor, handlersOf, readSettings } from '../../core/host/settings.ts';
import { messageOf } from '../../core/system/errors.ts';
import { findOnPath, withTilde } from '../../core/system/paths.ts';
import { run } from '../../core/system/run.ts';
import type { Places, System } from '../../core/system/system.ts';
import { listSome } from '../../core/text/shape.ts';
import { isInstalled } from '../install/program-files.ts';
import { rivalHooks } from '../install/rivals.ts';
import { fail, warn, withAllClear, type Finding } from './finding.ts';

const REINSTALL = 'Run: belay install';
/** For `merge-tree --write-tree`. */
const OLDEST_GIT = [2, 38] as const;

export async function checkTools(system: System): Promise<Finding[]> {
  const missing = ['git', 'bash'].filter((tool) => !findOnPath(tool, system.env));
  if (missing.length > 0) return missing.map((tool) => fail(`${tool} is not on PATH.`, `Install ${tool}.`));
  const { stdout } = await run(system, 'git', ['--version'], { cwd: '/', timeoutMs: 10_000 });
  const [version = '', major = 0, minor = 0] = /(\d+)\.(\d+)\S*/.exec(stdout.toString()) ?? [];
  const isOld = (Number(major) - OLDEST_GIT[0] || Number(minor) - OLDEST_GIT[1]) < 0;
  const findings = isOld ? [fail(`git ${version} is older than ${OLDEST_GIT.join('.')}.`, 'Upgrade git.')] : [];
  return withAllClear(`Node ${process.versions.node} and git ${version}`, findings);
}

export function checkRegistration({ places, env }: System): Finding[] {
  const file = withTilde(places.settings, places);
  const findings = checkSettingsFile(places.settings, places);
  if (!isInstalled(places.program)) findings.push(fail(`${withTilde(places.program, places)} is missing.`, REINSTALL));
  if (env.BELAY === '0') findings.push(fail('BELAY=0 is set, which turns belay off.', 'Unset it.'));
  if (findings.some(({ level }) => level === 'fail')) return findings;

  const { hooks = {} } = readSettings(places.settings);
  const unregistered = Object.keys(REGISTRATIONS)
    .filter(isEventName)
    .filter((event) => {
      const { matcher, hooks: [ours] = [] } = groupFor(event);
      return !hooks[event]?.some(
        (group) =>
          group?.matcher === matcher && handlersOf([group]).some((handler) => handler?.command === ours?.command),
      );
    });
  if (unregistered.length > 0) findings.push(fail(`Not registered in ${file}: ${listSome(unregistered)}.`, REINSTALL));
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
