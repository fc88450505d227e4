import { join, resolve } from 'node:path';
import { RULES } from '../../../../hooks/rules.ts';
import { CLIENTS } from '../../../core/host/clients.ts';
import { placesOfClient } from '../../../core/host/places.ts';
import { transcriptsAt } from '../../../core/host/transcript.ts';
import { Problem } from '../../../core/system/errors.ts';
import { statOf } from '../../../core/system/files.ts';
import { withTilde } from '../../../core/system/paths.ts';
import { listSome } from '../../../core/text/shape.ts';
import { audit as auditTranscripts } from '../../../features/guard/audit/audit.ts';
import { describeAudit } from '../../../features/guard/audit/describe.ts';
import type { Command } from '../command.ts';
import { momentOption } from '../moment-option.ts';

const EXAMPLES = 3;

export const audit: Command<{ since?: string; all?: boolean }> = {
  usage: 'audit [transcripts...]',
  summary: "show what the guard would have stopped in the clients' old transcripts, without running any of it",
  example: 'belay audit --since 30d',
  options: {
    '--since <time>': 'from this time on: 12h, 7d, yesterday, 2027-01-02',
    '--all': `list every command, and not ${EXAMPLES} for each rule`,
  },
  async run(cli, given, { since, all }) {
    const start = since === undefined ? 0 : momentOption('--since', since, cli.now());
    const usual = CLIENTS.flatMap((client) =>
      client.transcripts.folders.map((name) => join(placesOfClient(cli, client).folder, name)),
    );
    const paths = given.length > 0 ? given.map((path) => resolve(cli.cwd, path)) : usual;
    const missing = paths.filter((path) => !statOf(path));
    if (missing.length > (given.length > 0 ? 0 : usual.length - 1))
      throw new Problem(
        `There are no transcripts at ${listSome(missing.map((path) => withTilde(path, cli.places)))}. Name a file or a folder of them.`,
      );
    const transcripts = paths.flatMap(transcriptsAt);
    const onTranscript = (done: number) => cli.progress(`Reading transcript ${done + 1} of ${transcripts.length}`);
    const result = await auditTranscripts(cli, transcripts, { rules: RULES, since: start, onTranscript });
    return { text: describeAudit(result, all ? Infinity : EXAMPLES), data: result };
  },
};
