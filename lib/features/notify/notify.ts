import { basename } from 'node:path';
import type { Config } from '../../core/config/schema.ts';
import type { HookContext } from '../../core/hook/context.ts';
import type { Outcome } from '../../core/hook/outcome.ts';
import { redactorFor } from '../../core/secrets/redact.ts';
import { shortId } from '../../core/session/session.ts';
import { oneLine } from '../../core/text/shape.ts';
import { MINUTE } from '../../core/text/units.ts';
import { alertPerson } from './desktop.ts';
import { postWebhook } from './webhook.ts';

export interface Alert {
  kind: Config['notify']['events'][number];
  /** A few fixed words, such as "needs permission": never a prompt or a file's content. */
  detail: string;
}

/** Short, because a second request for permission is news to someone who answered the first and left. */
const MERGE_WITHIN = MINUTE;

export function notify(hook: HookContext, { kind, detail }: Alert): Outcome {
  const url = hook.env.BELAY_WEBHOOK || hook.config.notify.webhook;
  const interrupts = hook.config.notify.desktop && (kind === 'waiting' || kind === 'failed');
  if (!hook.config.notify.events.includes(kind) || (!url && !interrupts)) return {};

  const redact = redactorFor(hook.project);
  const project = oneLine(redact(basename(hook.project.root)), 60);
  const message = `${project} (${shortId(hook.session.id)}) ${oneLine(redact(detail))}`;
  if (isRepeat(hook, message)) return {};
  if (url) {
    const news = { event: kind, project, session: hook.session.id, at: new Date(hook.now()).toISOString(), message };
    hook.later('webhook', () => postWebhook(url, news));
  }
  return interrupts ? alertPerson(hook, message) : {};
}

function isRepeat({ session, now }: HookContext, message: string): boolean {
  const { sent = [] } = session.memo<{ sent: { message: string; at: number }[] }>('alerts').read() ?? {};
  const recent = sent.filter(({ at }) => Math.abs(now() - at) < MERGE_WITHIN);
  if (recent.some((alert) => alert.message === message)) return true;
  session.memo('alerts').write({ sent: [...recent, { message, at: now() }] });
  return false;
}
