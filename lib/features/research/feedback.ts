// The rules that stop nothing, and tell the agent afterwards. `[guard.rules]` switches them off like any other.
import { join, posix } from 'node:path';
import type { RuleId } from '../../core/config/rule-ids.ts';
import type { HookContext } from '../../core/hook/context.ts';
import { combine, recurringFault, told, type Outcome } from '../../core/hook/outcome.ts';
import { FILE_TIME_LAG } from '../../core/ownership/claims.ts';
import { recordOf } from '../../core/state/store.ts';
import { statOf } from '../../core/system/files.ts';
import { forEachPaced } from '../../core/system/walk.ts';
import { listSome } from '../../core/text/shape.ts';
import type { Rule } from '../../core/verdict/rule.ts';
import { Audit, type Exhibit } from './exhibits/audit.ts';
import { isPaper } from './exhibits/decks.ts';
import { History } from './exhibits/history.ts';
import { typedTables } from './exhibits/numbers.ts';
import { AbsentPipeline, callersIn, filesOf, pipelineOf } from './exhibits/pipeline.ts';
import { mayBeOutput } from './scripts/paths.ts';
import { shortList, unheard } from './unreported.ts';

interface Review {
  hook: HookContext;
  audit: Audit;
  exhibits: Exhibit[];
  /** The work is handed over, so all that is final should be there and current. */
  atStop: boolean;
  /** Whether a file has changed in the time under review. */
  isNew: (path?: string | null) => boolean;
}

interface FeedbackRule extends Omit<Rule<RuleId>, 'check'> {
  heading: string;
  findings: (review: Review) => Finding[] | Promise<Finding[]>;
}

interface Finding {
  text: string;
  /** The others are only remembered, if they have been told. */
  isDue: boolean;
}

const applies: Rule['applies'] = ({ research }) => research.pipeline !== undefined;
const finding = ({ path, problem }: Exhibit, isDue: boolean) => ({ text: `${path} ${problem}.`, isDue });
const textOf = ({ text }: Finding) => text;
const wasSeen = (audit: Audit, { state, path, cause }: Exhibit) =>
  state === 'off-pipeline' && audit.tracer.offenderOf(cause ?? path) !== undefined;

const madeByPipeline: FeedbackRule = {
  id: 'research/made-by-pipeline',
  summary: 'an exhibit, or data behind one, that something other than the pipeline wrote',
  heading: 'these files were not written by the pipeline',
  findings({ audit, exhibits, isNew }) {
    const stray = exhibits.filter(({ state }) => state === 'off-pipeline');
    const decks = new Map(stray.map((each) => [each.path, each.decks]));
    return [...new Set([...decks.keys(), ...audit.dataInUse()])].flatMap((path) => {
      const offender = audit.tracer.offenderOf(path);
      if (!offender) return [];
      const users = [...audit.index.origins.mentioning(path).map((step) => step.path), ...(decks.get(path) ?? [])];
      const isDue = [path, ...users, ...callersIn(audit.index)].some(isNew);
      return { text: `${path} was last written by ${offender}.`, isDue };
    });
  },
  instead:
    'Put the change into a script that the pipeline runs, and run it. If a file has to be made elsewhere, tell the person, who can list it under [research.accept].',
};

const deckFromPipeline: FeedbackRule = {
  id: 'research/deck-from-pipeline',
  summary: 'a deck or paper with an exhibit that the pipeline does not make',
  heading: 'a paper or deck includes exhibits that the pipeline does not make from the data',
  findings({ audit, exhibits, isNew }) {
    const hasNewCaller = callersIn(audit.index).some(isNew);
    return exhibits
      .filter((each) => ['off-pipeline', 'made-up'].includes(each.state) && each.decks[0] && !wasSeen(audit, each))
      .map((each) => finding(each, hasNewCaller || [each.path, each.cause, each.script, ...each.decks].some(isNew)));
  },
  instead: 'Save each from a script that the pipeline reaches, or take it out.',
};

const noStaleCanon: FeedbackRule = {
  id: 'research/no-stale-canon',
  summary: 'a final exhibit that is missing or older than its inputs',
  heading: 'some final exhibits are not current',
  findings({ hook, audit, exhibits, atStop, isNew }) {
    const isOwn = (each: Exhibit) =>
      ['missing', 'stale'].includes(each.state) || (each.decks.length === 0 && !wasSeen(audit, each));
    return exhibits
      .filter((each) => each.final && each.problem && isOwn(each))
      .map((each) => {
        if (each.listed) return finding(each, atStop || isNew(hook.config.research.exhibits));
        const traces = each.state === 'missing' ? [posix.dirname(each.path), ...each.decks] : [each.cause, each.path];
        return finding(each, atStop && traces.some(isNew));
      });
  },
  instead: 'Make them again through the pipeline, or take them out. If that should wait, tell the person.',
};

const noTypedEstimates: FeedbackRule = {
  id: 'research/no-typed-estimates',
  summary: 'a table of estimates that is typed into a paper',
  heading: 'estimates that are typed into a table do not follow the data',
  async findings({ hook, audit, isNew }) {
    const history = new History(hook);
    const findings: Finding[] = [];
    for (const paper of audit.papers().filter(isPaper)) {
      const [tables, isDue] = [typedTables(audit.decks.visible(paper)), isNew(paper)];
      const committed = isDue && tables.length > 0 ? await history.textAt('HEAD', paper) : undefined;
      const before = new Set(typedTables(committed ?? '').flat());
      for (const row of tables.flatMap((rows) => rows.find((each) => !before.has(each)) ?? [])) {
        findings.push({ text: `${paper} has a typed table, with the row ${row}.`, isDue });
      }
    }
    return findings;
  },
  instead:
    'Have the pipeline save the table, and include that file. Numbers that are quoted from another work may stay.',
};

export const FEEDBACK_RULES = [deckFromPipeline, noStaleCanon, madeByPipeline, noTypedEstimates].map((rule) => ({
  ...rule,
  applies,
}));

/** Records what made each file since that time, and tells the agent what it has not heard yet. */
export async function reviewExhibits(hook: HookContext, since: number, atStop: boolean): Promise<Outcome> {
  const { config, session, project } = hook;
  const rules = FEEDBACK_RULES.filter(({ id }) => config.guard.rules[id] !== 'off');
  if (rules.length === 0) return {};
  const from = since - FILE_TIME_LAG;
  const isNew = (path?: string | null) => Boolean(path && (statOf(join(project.dir, path))?.ctimeMs ?? 0) >= from);
  try {
    const [files, changed] = [await filesOf(hook), [] as string[]];
    await forEachPaced(hook, files.filter(mayBeOutput), (path) => isNew(path) && changed.push(path));
    if (changed.length === 0 && !atStop && recordOf(hook, 'exhibits').exists()) return {};
    const audit = await Audit.open(hook, files);
    // What made a file can be told only now.
    await forEachPaced(hook, changed, (path) => audit.tracer.sightings.of(path));
    const review = { hook, audit, exhibits: await audit.everything(), atStop, isNew };
    const outcomes: Outcome[] = [];
    for (const rule of rules) outcomes.push(tell(hook, rule, await rule.findings(review)));
    return combine(...outcomes);
  } catch (error) {
    if (!(error instanceof AbsentPipeline)) return recurringFault(session, 'research', error);
    return session.isFirst(error.message) ? told('research', `the exhibit rules are off. ${error.message}`) : {};
  }
}

function tell({ config, session, project }: HookContext, rule: FeedbackRule, findings: Finding[]): Outcome {
  const news = unheard(session, `${rule.id} ${project.dir}`, findings, textOf, ({ isDue }) => isDue).map(textOf);
  if (news.length === 0) return {};
  const detail = listSome(news);
  if (config.guard.mode === 'observe') return { notes: [{ kind: 'observed', rule: rule.id, detail }] };
  const instead = rule.instead.replace('the pipeline', () => pipelineOf(config).join(' or '));
  return {
    agent: `belay: ${rule.heading} (${rule.id}).\n${shortList(news, news.length, 'belay exhibits')}\n${instead}`,
    notes: [{ kind: 'told', step: rule.id, detail }],
  };
}
