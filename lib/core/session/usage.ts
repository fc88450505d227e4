import type { Outcome } from '../hook/outcome.ts';
import { readSpending, subagentTranscripts, type Spending } from '../host/transcript.ts';
import { statOf } from '../system/files.ts';
import type { Session } from './session.ts';

type Counts = [input: number, output: number, cacheRead: number, cacheWrite: number];

/** Written whole, so that whichever of two concurrent readers wins leaves one that adds up. */
interface Ledger {
  bytesRead: Record<string, number>;
  /** By id, because every content block of a message repeats its usage. */
  messages: Record<string, Counts>;
  costUsd?: number;
}

/** Reads what is new in the session's transcripts, and notes its totals if there was anything. */
export async function recordUsage(session: Session, transcript: string | undefined): Promise<Outcome> {
  if (!transcript) return {};
  const ledger = session.memo<Ledger>('usage').read() ?? { bytesRead: {}, messages: {} };
  let changed = false;
  // The session's own comes last, since its cost covers the subagents.
  for (const path of [...subagentTranscripts(transcript), transcript]) {
    const size = statOf(path)?.size;
    const read = ledger.bytesRead[path] ?? 0;
    if (!size || size === read) continue;
    ledger.bytesRead[path] = await readSpending(path, size < read ? 0 : read, (spending) => {
      enter(ledger, spending);
      changed = true;
    });
  }
  if (!changed) return {};
  session.memo('usage').write(ledger);

  const counts = Object.values(ledger.messages);
  const sum = (column: 0 | 1 | 2 | 3) => counts.reduce((total, row) => total + row[column], 0);
  const tokens = { input: sum(0), output: sum(1), cacheRead: sum(2), cacheWrite: sum(3) };
  return { notes: [{ kind: 'usage', tokens, costUsd: ledger.costUsd }] };
}

function enter(ledger: Ledger, spending: Spending): void {
  if ('costUsd' in spending) {
    ledger.costUsd = spending.costUsd;
    return;
  }
  // The cost from before a resume says nothing about what came after it.
  if (!Object.hasOwn(ledger.messages, spending.message)) ledger.costUsd = undefined;
  const { input, output, cacheRead, cacheWrite } = spending.tokens;
  ledger.messages[spending.message] = [input, output, cacheRead, cacheWrite];
}
