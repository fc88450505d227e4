import { loadPersonal } from '../../../core/config/personal.ts';
import type { Config } from '../../../core/config/schema.ts';
import { describeObstacle } from '../../../core/git/obstacle.ts';
import { findProject } from '../../../core/project/project.ts';
import { CONFIG_FILES } from '../../../core/project/registry.ts';
import { describeStranger, strangerIn } from '../../../core/project/strangers.ts';
import {
  approvedFor,
  awaitingTrust,
  describeUntrusted,
  openWorkspace,
  type Workspace,
} from '../../../core/project/workspace.ts';
import { alarmOf, readHealth, type Health } from '../../../core/saving/health.ts';
import { pauseIn } from '../../../core/saving/standing-obstacle.ts';
import { messageOf } from '../../../core/system/errors.ts';
import { isFile } from '../../../core/system/files.ts';
import { withTilde } from '../../../core/system/paths.ts';
import { joinLines, shortCommit } from '../../../core/text/shape.ts';
import { count, durationOf } from '../../../core/text/units.ts';
import { describeTool, toolsInUse } from '../../../features/format/in-use.ts';
import { contactsFile, readContacts } from '../../../features/remind/contacts.ts';
import { describeHeld } from '../../../features/save/messages.ts';
import { peek } from '../../../features/save/turn/look.ts';
import { heldItems } from '../../../features/save/worktree/capture.ts';
import { whyUnsavable, Worktree } from '../../../features/save/worktree/worktree.ts';
import { runningWorkers } from '../../worker/supervise.ts';
import type { Command } from '../command.ts';

export const status: Command = {
  usage: 'status',
  summary: 'what is on here, the last save, and what is held back',
  example: 'belay status',
  async run(cli) {
    const { places } = cli;
    const project = findProject(places, cli.cwd);
    if (!project) {
      const guards = loadPersonal(places).config.guard.everywhere ? ' Only the guard is on.' : '';
      return {
        text: `${withTilde(cli.cwd, places)} is not opted in.${guards} Opt in with: belay init`,
        data: { optedIn: false },
      };
    }
    const workspace = openWorkspace(cli, project);
    const { config } = workspace;
    const approved = approvedFor(places, project);
    const inForce = [
      ...(isFile(places.personalConfig) ? [withTilde(places.personalConfig, places)] : []),
      ...CONFIG_FILES.filter((file) => approved[file] !== undefined),
    ];
    const untrusted = awaitingTrust(places, project);
    const [{ lastSave }, held, workers] = [
      readHealth(workspace),
      await heldNow(workspace),
      runningWorkers(places).length,
    ];
    const paused = await pauseIn(workspace);
    const stranger = await strangerIn(workspace).catch(() => undefined);
    const tools = toolsInUse(workspace);
    const rows = {
      Project: withTilde(project.dir, places),
      Configuration: inForce.join(', ') || 'the defaults',
      ...describeFeatures(config),
      Tools: tools.map(describeTool).join(', ') || 'none',
      Contacts: describeContacts(workspace),
      Worker: config.worker.enabled ? `on, ${workers} running` : 'off',
      'Last save': describeSave(lastSave, cli.now()),
    };
    const warnings = [
      loadPersonal(places).mistake,
      ...describeUntrusted(places, project),
      whyUnsavable(workspace),
      stranger && `${describeStranger(stranger)}, so nothing from the tree is run until: belay trust`,
      paused && `Paused: only snapshots, because ${describeObstacle(paused)}.`,
      alarmOf(workspace),
    ].filter(Boolean);
    const table = Object.entries(rows).map(([name, value]) => `${name.padEnd(14)} ${value}`);
    return {
      text: joinLines([table.join('\n'), held.length > 0 && describeHeld(held, Infinity), ...warnings], '\n\n'),
      data: {
        ...project,
        inForce,
        awaitingTrust: untrusted,
        lastSave: lastSave ?? null,
        held,
        paused: paused?.cause ?? null,
        workers,
        tools,
        warnings,
        // A webhook's address is its secret.
        config: { ...config, notify: { ...config.notify, webhook: Boolean(config.notify.webhook) } },
      },
    };
  },
};

function describeFeatures({ guard, format, commit, verify, remind, research }: Config): Record<string, string> {
  const except = commit.snapshot_on.length > 0 ? `, but only snapshots on ${commit.snapshot_on.join(', ')}` : '';
  return {
    Guard: `${guard.mode}; read-only: ${guard.readonly.join(', ') || 'nothing'}`,
    Format: { edit: 'after each edit', stop: 'at Stop', never: 'off' }[format.when],
    Reminders: remind.length > 0 ? count(remind.length, 'reminder') : 'none',
    Verify: verify.run.join('; ') || 'no commands',
    Commit: {
      branch: `${commit.scope === 'all' ? 'the whole tree' : "the session's files"} at each Stop${except}`,
      snapshot: 'snapshots only',
      off: 'off',
    }[commit.mode],
    ...(research.pipeline && { Pipeline: [research.pipeline].flat().join(', ') }),
  };
}

function describeContacts(workspace: Workspace): string {
  const path = contactsFile(workspace);
  if (!path) return 'none';
  try {
    return `${count(readContacts(workspace, path).length, 'person', 'people')} in ${withTilde(path, workspace.places)}`;
  } catch (error) {
    return `unknown: ${messageOf(error)}`;
  }
}

function describeSave(save: Health['lastSave'], now: number): string {
  if (!save) return 'none yet';
  const what = `${save.kind === 'committed' ? 'commit' : 'snapshot'} ${shortCommit(save.commit)}, ${durationOf(now - save.at)} ago`;
  return save.cause ? `${what}, because ${save.cause}` : what;
}

async function heldNow(workspace: Workspace) {
  if (whyUnsavable(workspace)) return [];
  using worktree = new Worktree(workspace);
  return heldItems(await peek(worktree));
}
