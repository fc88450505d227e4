import { loadPersonal } from '../lib/core/config/personal.ts';
import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, combine, told, type Outcome } from '../lib/core/hook/outcome.ts';
import type { EventName } from '../lib/core/host/events.ts';
import { describeUntrusted } from '../lib/core/project/workspace.ts';
import { takeNews } from '../lib/core/state/news.ts';

/** Events whose messages the person is sure to see. */
const TELLING: EventName[] = ['SessionStart', 'UserPromptSubmit', 'Stop'];

/** What the person should know of belay's own files, whatever the event was about. */
export async function newsFor(name: EventName, hook: HookContext): Promise<Outcome> {
  if (!TELLING.includes(name)) return {};
  return combine(
    await attempt('state', () => repairNews(hook)),
    await attempt('configuration', () => configurationNews(hook)),
  );
}

function repairNews({ places }: HookContext): Outcome {
  return combine(...takeNews(places).map((detail) => told('state', detail)));
}

/** Says once per session that a configuration on disk is not the one in force. */
function configurationNews({ places, project, session }: HookContext): Outcome {
  const { mistake } = loadPersonal(places);
  const news = [
    ...(mistake ? [`${mistake} Its last good copy stays in force.`] : []),
    ...describeUntrusted(places, project),
  ];
  return combine(...news.filter((detail) => session.isFirst(detail)).map((detail) => told('configuration', detail)));
}
