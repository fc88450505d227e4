import { RULES } from '../../../../hooks/rules.ts';
import { configOf } from '../../../core/project/workspace.ts';
import { isMeantBy, shortId } from '../../../core/session/session.ts';
import { messageOf } from '../../../core/system/errors.ts';
import { VERSION } from '../../../core/system/program.ts';
import { oneLine } from '../../../core/text/shape.ts';
import { count, dateOf, timeOf, withCommas } from '../../../core/text/units.ts';
import { readVerdicts, type Replayed, type VerdictRecord } from '../../../core/verdict/record.ts';
import type { PolicyConfig } from '../../../core/verdict/rule.ts';
import { replayGuard } from '../../../features/guard/replay.ts';
import { replayGate } from '../../../features/verify/replay.ts';
import type { Command } from '../command.ts';
import { momentOption } from '../moment-option.ts';

type Origin = Pick<VerdictRecord, 'at' | 'kind' | 'session' | 'project' | 'policy'>;

interface Summary {
  same: number;
  different: (Origin & Replayed)[];
  unreplayable: (Origin & { cause: string })[];
}

const MOST_CAUSES = 5;

const REPLAYERS: Record<VerdictRecord['kind'], (record: VerdictRecord, config?: PolicyConfig) => Replayed> = {
  guard: (record, config) => replayGuard(record, RULES, config),
  gate: replayGate,
};

export const replay: Command<{ current?: boolean; since?: string; session?: string }> = {
  usage: 'replay',
  summary: 'decide recorded events again from their recorded facts, and show any difference',
  example: 'belay replay --current --since 7d',
  options: {
    '--current': "use today's configuration, to see what a change of rules would have done",
    '--since <time>': 'from this time on: 12h, 7d, yesterday, 2027-01-02',
    '--session <id>': 'only this session; the start of its id will do',
  },
  run({ places, now }, _, { current, since, session: wanted = '' }) {
    const summary: Summary = { same: 0, different: [], unreplayable: [] };
    for (const record of readVerdicts(places, since === undefined ? 0 : momentOption('--since', since, now()))) {
      const { at, kind, session, project, policy } = record;
      if (!isMeantBy(wanted, session)) continue;
      const origin = { at, kind, session, project, policy };
      const config = current ? configOf(places, project) : undefined;
      try {
        const replayed = REPLAYERS[kind](record, config);
        if (replayed.before === replayed.after) summary.same++;
        else summary.different.push({ ...origin, ...replayed });
      } catch (error) {
        summary.unreplayable.push({ ...origin, cause: messageOf(error) });
      }
    }
    return { text: describe(summary), data: summary, failed: summary.different.length > 0 };
  },
};

function describe({ same, different, unreplayable }: Summary): string {
  const total = same + different.length + unreplayable.length;
  if (total === 0) return 'No verdicts are recorded.';
  const when = ({ at, session }: Origin) => `${dateOf(at)} ${timeOf(at)} ${shortId(session)}`;
  const differences = different.map((event) => {
    const version = event.policy === VERSION ? '' : ` under belay ${event.policy}`;
    return `${when(event)} ${oneLine(event.subject, 120)}\n  was ${event.before}${version}, now ${event.after}`;
  });
  const causes = unreplayable
    .slice(-MOST_CAUSES)
    .map((event) => `${when(event)} cannot be replayed: ${oneLine(event.cause)}`);
  const counts = `${withCommas(same)} the same, ${withCommas(different.length)} different, ${withCommas(unreplayable.length)} cannot be replayed`;
  const rest = unreplayable.length > MOST_CAUSES ? ' (--json lists them all)' : '';
  return [...differences, ...causes, `${count(total, 'verdict')}: ${counts}${rest}.`].join('\n');
}
