import { stripVTControlCharacters } from 'node:util';
import type { Config } from '../../core/config/schema.ts';
import { describeStranger, strangerIn } from '../../core/project/strangers.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { redactorFor } from '../../core/secrets/redact.ts';
import { Problem } from '../../core/system/errors.ts';
import { endGroups } from '../../core/system/process-id.ts';
import { runInShell } from '../../core/system/shell-command.ts';
import { oneLine, printable } from '../../core/text/shape.ts';
import { SECOND } from '../../core/text/units.ts';
import type { Section } from './sections.ts';
import { ticketIn } from './surroundings.ts';

const DEADLINE = 5 * SECOND;
/** Far more than a briefing holds. */
const OUTPUT_LIMIT = 100_000;

/** The output of a `[[context.command]]`. One that fails or is slow throws a `Problem`. */
export async function commandSection(
  workspace: Workspace,
  { title, run }: Config['context']['command'][number],
  branch = '',
): Promise<Section> {
  const stranger = await strangerIn(workspace);
  if (stranger) throw new Problem(`${describeStranger(stranger)}. Once you have read it, run: belay trust`);
  const env = { ...workspace.env, BELAY_BRANCH: branch, BELAY_TICKET: ticketIn(branch)?.replace('#', '') ?? '' };
  const options = { cwd: workspace.project.dir, deadline: workspace.now() + DEADLINE, env, outputLimit: OUTPUT_LIMIT };
  const { pid, failure, stdout, stderr } = await runInShell(workspace, run, options);
  await endGroups([pid]);
  const redact = redactorFor(workspace.project);
  const clean = (text: string) => printable(redact(stripVTControlCharacters(text)).replaceAll('\r\n', '\n')).trim();
  if (failure && stdout.length < OUTPUT_LIMIT)
    throw new Problem(`Its command ${failure}. ${oneLine(clean(stderr).split('\n').at(-1) ?? '')}`.trim());
  return {
    title: `${oneLine(title, 100)} (a command's output)`,
    body: clean(stdout.toString()),
    rest: `in the output of: ${oneLine(redact(run))}`,
  };
}
