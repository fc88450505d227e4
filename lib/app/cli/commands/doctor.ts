import { messageOf } from '../../../core/system/errors.ts';
import { joinLines } from '../../../core/text/shape.ts';
import { count, parseDuration } from '../../../core/text/units.ts';
import { offerTestAlert, sendTestAlert } from '../../doctor/alerts.ts';
import { fail, type Finding } from '../../doctor/finding.ts';
import { checkActivity, checkFaults, checkProjects, checkState } from '../../doctor/projects.ts';
import { rehearse } from '../../doctor/rehearsal.ts';
import {
  checkApproved,
  checkPersonalConfig,
  checkRegistration,
  checkTools,
  clientsToCheck,
} from '../../doctor/setup.ts';
import { UsageError, workspaceHere, type Command } from '../command.ts';

export const doctor: Command<{
  expectSession?: string;
  quiet?: boolean;
  testAlert?: boolean;
  beforeApproval?: boolean;
}> = {
  usage: 'doctor',
  summary: 'check that it is all really working, and exit 1 if not',
  example: 'belay doctor --quiet --expect-session 26h',
  options: {
    '--expect-session <time>': 'also fail if this project has had no session in that time',
    '--test-alert': 'also send an alert to the desktop and the webhook',
    '--before-approval': 'only warn of hooks that you have yet to approve in a client',
    '--quiet': 'print nothing unless something fails, for cron',
  },
  async run(cli, _, { expectSession, quiet, testAlert, beforeApproval }) {
    const within = expectSession === undefined ? undefined : parseDuration(expectSession);
    if (expectSession !== undefined && !within)
      throw new UsageError(`"${expectSession}" is not a time such as 90m, 26h or 7d.`);
    const findings: Finding[] = [];
    const check = async (examine: () => Finding[] | Promise<Finding[]>) => {
      try {
        findings.push(...(await examine()));
      } catch (error) {
        const text = messageOf(error);
        if (!findings.some((finding) => finding.text === text))
          findings.push(fail(text, 'Correct that, then run belay doctor again.'));
      }
    };
    const failures = () => findings.filter(({ level }) => level === 'fail').length;

    await check(() => checkTools(cli));
    await check(() => checkRegistration(cli));
    for (const client of failures() === 0 ? clientsToCheck(cli) : []) {
      await check(() => rehearse(cli, client));
      await check(() => checkApproved(cli, client, beforeApproval));
    }
    await check(() => checkPersonalConfig(cli));
    await check(() => checkProjects(cli, cli.cwd));
    await check(() => checkFaults(cli));
    await check(() => checkState(cli));
    await check(() => (testAlert ? sendTestAlert(cli) : offerTestAlert(cli)));
    if (within) await check(() => checkActivity(workspaceHere(cli), within));

    const failed = failures() > 0;
    const lines = findings.flatMap(({ level, text, fix }) => [
      `${(level === 'fail' ? 'FAIL' : level).padEnd(5)} ${text}`,
      fix && `      ${fix}`,
    ]);
    const text = joinLines([...lines, failed ? `${count(failures(), 'problem')} found.` : 'belay is working.']);
    return { text: quiet && !failed ? '' : text, data: { ok: !failed, findings }, failed };
  },
};
