import { join, normalize } from 'node:path';
import type { Outcome } from '../session/outcome.ts';
import type { Hook } from '../session/session.ts';
import { isFile } from '../system/files.ts';
import { listSome } from '../text/shape.ts';
import { Audit, type Exhibit } from './audit.ts';
import { isDeck } from './decks.ts';
import { shortList, unheard } from './news.ts';

const DECK_RULE = 'research/deck-from-pipeline';
const CANON_RULE = 'research/no-stale-canon';

/** `path` is relative to the project. */
export async function checkWritten(hook: Hook, pipeline: string, path: string): Promise<Outcome> {
  if (path === normalize(hook.config.research.exhibits)) return checkCanon(hook, pipeline);
  return isDeck(path) ? checkDeck(hook, pipeline, path) : {};
}

async function checkDeck(hook: Hook, pipeline: string, deck: string): Promise<Outcome> {
  if (hook.config.guard.rules[DECK_RULE] === 'off') return {};
  const audit = await Audit.open(hook, pipeline);
  return tell(hook, DECK_RULE, deck, audit.inDeck(deck), [
    `${deck} includes exhibits that the pipeline does not produce`,
    `Save each from a script that ${pipeline} reaches, or take it out.`,
  ]);
}

export async function checkCanon(hook: Hook, pipeline: string): Promise<Outcome> {
  const { guard, research } = hook.config;
  if (guard.rules[CANON_RULE] === 'off' || !isFile(join(hook.project.dir, research.exhibits))) return {};
  const audit = await Audit.open(hook, pipeline);
  return tell(hook, CANON_RULE, research.exhibits, await audit.inCanon(), [
    `${research.exhibits} lists exhibits that are not current`,
    `Make them again through ${pipeline}, or correct the list. If that should wait, tell the person.`,
  ]);
}

function tell(hook: Hook, rule: string, file: string, exhibits: Exhibit[], [heading, advice]: string[]): Outcome {
  const findings = exhibits.flatMap(({ path, problem }) => (problem ? [`${path} ${problem}.`] : []));
  const news = unheard(hook.session, `${rule} ${join(hook.project.dir, file)}`, findings, String);
  if (news.length === 0) return {};
  const detail = `${file}: ${listSome(news)}`;
  if (hook.config.guard.mode === 'observe') return { notes: [{ kind: 'observed', rule, detail }] };
  return {
    agent: `belay: ${heading} (${rule}).\n${shortList(news, news.length, 'belay exhibits')}\n${advice}`,
    notes: [{ kind: 'told', step: rule, detail }],
  };
}
