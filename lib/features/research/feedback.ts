import { join, normalize } from 'node:path';
import { recurringFault } from '../../core/hook/once.ts';
import type { Outcome } from '../../core/hook/outcome.ts';
import type { Hook } from '../../core/session/session.ts';
import { isFile } from '../../core/system/files.ts';
import { listSome } from '../../core/text/shape.ts';
import { Audit, type Exhibit } from './exhibits/audit.ts';
import { includesAnything, isDeck } from './exhibits/decks.ts';
import { shortList, unheard } from './unreported.ts';

interface FeedbackRule {
  id: string;
  exhibits: (audit: Audit, file: string) => Exhibit[] | Promise<Exhibit[]>;
  /** Follows the file's name. */
  finding: string;
  instead: (pipeline: string) => string;
}

const deckFromPipeline: FeedbackRule = {
  id: 'research/deck-from-pipeline',
  exhibits: (audit, deck) => audit.inDeck(deck),
  finding: 'includes exhibits that the pipeline does not produce',
  instead: (pipeline) => `Save each from a script that ${pipeline} reaches, or take it out.`,
};

const noStaleCanon: FeedbackRule = {
  id: 'research/no-stale-canon',
  exhibits: (audit) => audit.inCanon(),
  finding: 'lists exhibits that are not current',
  instead: (pipeline) =>
    `Make them again through ${pipeline}, or correct the list. If that should wait, tell the person.`,
};

/** `path` is relative to the project. */
export async function checkWritten(hook: Hook, pipeline: string, path: string): Promise<Outcome> {
  if (path === normalize(hook.config.research.exhibits)) return checkCanon(hook, pipeline);
  const hasExhibits = isDeck(path) && includesAnything(join(hook.project.dir, path));
  return hasExhibits ? apply(deckFromPipeline, hook, pipeline, path) : {};
}

export async function checkCanon(hook: Hook, pipeline: string): Promise<Outcome> {
  const canon = hook.config.research.exhibits;
  return isFile(join(hook.project.dir, canon)) ? apply(noStaleCanon, hook, pipeline, canon) : {};
}

async function apply(rule: FeedbackRule, hook: Hook, pipeline: string, file: string): Promise<Outcome> {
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
    agent: `belay: ${file} ${rule.finding} (${rule.id}).\n${list}\n${rule.instead(pipeline)}`,
    notes: [{ kind: 'told', step: rule.id, detail }],
  };
}
