import { fault } from '../core/hook/outcome.ts';
import { writeEntry } from '../core/journal/journal.ts';
import { findProject } from '../core/project/project.ts';
import { redact, redactorFor } from '../core/secrets/redact.ts';
import { pathOf } from '../core/state/locate.ts';
import { startDebugging } from '../core/system/debug.ts';
import { CANNOT_WRITE, unless } from '../core/system/errors.ts';
import { appendToFile } from '../core/system/private-files.ts';
import type { System } from '../core/system/system.ts';
import { oneLine } from '../core/text/shape.ts';

/** Under BELAY_DEBUG=1, logs each step and child process of this process. */
export function debugIfAsked({ env, client, places, now }: System): void {
  if (env.BELAY_DEBUG !== '1') return;
  const project = findProject(places, client.environment.startingFolder(env) ?? process.cwd());
  startDebugging((line) => {
    const hide = project ? redactorFor(project) : redact;
    const text = `${new Date(now()).toISOString()} ${process.pid} ${oneLine(hide(line), 1000)}\n`;
    unless(CANNOT_WRITE, () => appendToFile(pathOf(places, 'debugLog'), text));
  });
}

/** Journals an error that nothing catches, before it ends a process that nobody is watching. */
export function journalCrashes({ places, now }: System): void {
  process.on('uncaughtExceptionMonitor', (error) => {
    const { notes = [] } = fault('a belay process', error);
    unless(CANNOT_WRITE, () =>
      writeEntry(places, { at: now(), event: 'Worker', session: '', project: '', ms: 0, notes }),
    );
  });
}
