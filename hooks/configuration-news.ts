import { loadPersonal } from '../lib/core/config/personal.ts';
import type { HookContext } from '../lib/core/hook/context.ts';
import { combine, type Outcome } from '../lib/core/hook/outcome.ts';
import type { EventName } from '../lib/core/host/events.ts';
import { describeUntrusted } from '../lib/core/project/workspace.ts';

/** Events whose messages the person is sure to see. */
const TELLING: EventName[] = ['SessionStart', 'UserPromptSubmit', 'Stop'];

/** Tells the person, once per session, that a configuration on disk is not the one in force. */
export function configurationNews(name: EventName, { places, project, session }: HookContext): Outcome {
  if (!TELLING.includes(name)) return {};
  const { mistake } = loadPersonal(places);
  const news = [
    ...(mistake ? [`${mistake} Its last good copy stays in force.`] : []),
    ...describeUntrusted(places, project),
  ];
  return combine(
    ...news
      .filter((detail) => session.isFirst(detail))
      .map((detail): Outcome => ({
        person: `belay: ${detail}`,
        notes: [{ kind: 'told', step: 'configuration', detail }],
      })),
  );
}
