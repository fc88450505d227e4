import { join, normalize } from 'node:path';
import type { RuleId } from '../../core/config/rule-ids.ts';
import type { HookContext } from '../../core/hook/context.ts';
import { recurringFault, type Outcome } from '../../core/hook/outcome.ts';
import { isFile } from '../../core/system/files.ts';
import { listSome } from '../../core/text/shape.ts';
import type { Rule } from '../../core/verdict/rule.ts';
import { Audit, type Exhibit } from './exhibits/audit.ts';
import { includesAnything, isDeck } from './exhibits/decks.ts';
import { shortList, unheard } from './unreported.ts';

/** It stops nothing: it tells the agent afterwards. `[guard.rules]` switches it off like any other. */
interface FeedbackRule extends Omit<Rule<RuleId>, 'check'> {
  exhibits: (audit: Audit, file: string) => Exhibit[] | Promise<Exhibit[]>;
  /** Follows the file's name. */
  finding: string;
}

const applies: Rule['applies'] = ({ research }) => research.pipeline !== undefined;

const deckFromPipeline: FeedbackRule = {
  id: 'research/deck-from-pipeline',
  summary: 'a deck or paper with an exhibit that the pipeline does not make',
  applies,
  exhibits: (audit, deck) => audit.inDeck(deck),
  finding: 'includes exhibits that the pipeline does not produce',
  instead: 'Save each from a script that the pipeline reaches, or take it out.',
};

const noStaleCanon: FeedbackRule = {
  id: 'research/no-stale-canon',
  summary: 'a final exhibit that is missing or older than its inputs',
  applies,
  exhibits: (audit) => audit.inCanon(),
  finding: 'lists exhibits that are not current',
  instead: 'Make them again through the pipeline, or correct the list. If that should wait, tell the person.',
};

export const FEEDBACK_RULES = [deckFromPipeline, noStaleCanon];

/** `path` is relative to the project. */
export async function checkWritten(hook: HookContext, pipeline: string, path: string): Promise<Outcome> {
  if (path === normalize(hook.config.research.exhibits)) return checkCanon(hook, pipeline);
  const hasExhibits = isDeck(path) && includesAnything(join(hook.project.dir, path));
  return hasExhibits ? apply(deckFromPipeline, hook, pipeline, path) : {};
}

export async function checkCanon(hook: HookContext, pipeline: string): Promise<Outcome> {
  const canon = hook.config.research.exhibits;
  return isFile(join(hook.project.dir, canon)) ? apply(noStaleCanon, hook, pipeline, canon) : {};
}

async function apply(rule: FeedbackRule, hook: HookContext, pipeline: string, file: string): Promise<Outcome> {
  const { config, session, project } = hook;
  if (config.guard.rules[rule.id] === 'off') return {};
  let exhibits: Exhibit[];
  try {
    exhibits = await rule.exhibits(await Audit.open(hook, pipeline), file);
  } catch (error) {
    return recurringFault(session, rule.id, error);
  }
  const findings = exhibits.flatMap(({ path, problem }) => (problem ? [`${path} ${problem}.`] : []));
  const news = unheard(session, `${rule.id} ${join(project.dir, file)}`, findings, String);
  if (news.length === 0) return {};
  const detail = `${file}: ${listSome(news)}`;
  if (config.guard.mode === 'observe') return { notes: [{ kind: 'observed', rule: rule.id, detail }] };
  const list = shortList(news, news.length, 'belay exhibits');
  return {
    agent: `belay: ${file} ${rule.finding} (${rule.id}).\n${list}\n${rule.instead.replace('the pipeline', () => pipeline)}`,
    notes: [{ kind: 'told', step: rule.id, detail }],
  };
}
