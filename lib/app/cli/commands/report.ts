import { renderReport } from '../../../features/report/render.ts';
import { buildReport, needsAttention } from '../../../features/report/report.ts';
import type { Command } from '../command.ts';
import { momentOption } from '../moment-option.ts';

export const report: Command<{ since?: string; all?: boolean }> = {
  usage: 'report',
  summary: 'say what the sessions of all projects did; exit 1 if something needs attention',
  example: 'belay report --since 7d',
  options: {
    '--since <time>': 'from this time on: 12h, 7d, yesterday, 2027-01-02 (default: 24h)',
    '--all': 'list every session, however many there are',
  },
  async run(cli, _, { since = '24h', all }) {
    const data = await buildReport(cli, momentOption('--since', since, cli.now()));
    const failed = data.sessions.some(needsAttention) || data.pauses.length > 0 || data.faults.length > 0;
    return { text: renderReport(data, cli.places, { all, width: cli.columns }), data, failed };
  },
};
