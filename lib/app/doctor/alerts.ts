import { loadPersonal } from '../../core/config/personal.ts';
import type { System } from '../../core/system/system.ts';
import { oneLine } from '../../core/text/shape.ts';
import { notifierIn, showOnDesktop } from '../../features/notify/desktop.ts';
import { postWebhook } from '../../features/notify/webhook.ts';
import { fail, warn, type Finding } from './finding.ts';

const MESSAGE = 'This is a test alert.';

/** Only a person can tell whether an alert arrives. */
export function offerTestAlert({ env, places }: System): Finding[] {
  const notifier = loadPersonal(places).config.notify.desktop ? notifierIn(env) : undefined;
  const text = `Alerts go through ${notifier?.program}, which shows nothing until it has permission`;
  return notifier?.ifUnseen ? [{ level: 'ok', text, fix: 'To see whether it has: belay doctor --test-alert' }] : [];
}

export async function sendTestAlert(system: System): Promise<Finding[]> {
  const { env, places, now } = system;
  const [notifier, url] = [notifierIn(env), env.BELAY_WEBHOOK || loadPersonal(places).config.notify.webhook];
  const findings: Finding[] = [];
  if (notifier) {
    const { exitCode, stderr } = await showOnDesktop(system, notifier, MESSAGE);
    const fix = notifier.ifUnseen && `If nothing appeared, ${notifier.ifUnseen}.`;
    findings.push(
      exitCode === 0
        ? { level: 'ok', text: `Sent a test alert through ${notifier.program}`, fix }
        : fail(`${notifier.program} failed: ${oneLine(stderr)}`, 'Alerts go to the terminal instead.'),
    );
  }
  if (url) {
    await postWebhook(url, {
      event: 'test',
      project: '',
      session: '',
      at: new Date(now()).toISOString(),
      message: MESSAGE,
    });
    findings.push({ level: 'ok', text: 'The webhook took a test alert' });
  }
  return findings.length > 0
    ? findings
    : [warn('There is no desktop and no webhook here, so alerts go to the terminal.')];
}
