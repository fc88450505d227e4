import type { HookContext } from '../hook/context.ts';
import type { Outcome } from '../hook/outcome.ts';
import type { Client } from '../host/client.ts';
import { readSpending, type Message, type Spending } from '../host/transcript.ts';
import { totalTokens, type Priced, type Tokens } from '../journal/entry.ts';
import { isFile, statOf } from '../system/files.ts';
import { Session } from './session.ts';
import { transcriptsOf } from './transcripts.ts';

type Counts = [input: number, output: number, cacheRead: number, cacheWrite: number];

/** Written whole, so that whichever of two concurrent readers wins leaves one that adds up. */
interface Ledger {
  bytesRead: Record<string, number>;
  /** By id, because every content block of a message repeats its usage. */
  messages: Record<string, Counts>;
  /** The client's figure, which includes what was inherited. */
  costUsd?: number;
  /** The session's own cost when that was last known, and its tokens then. */
  priced?: Priced;
  inherited?: Inheritance;
}

/** What a transcript held before the session began: another's spending. */
interface Inheritance {
  before: number;
  bytes: number;
  /** The last of its messages, and the transcript that this came from. */
  last?: Pick<Message, 'message' | 'copiedFrom'>;
  costUsd?: number;
}

/** For a fork, or a session that is resumed from before belay knew it. */
export function inheritUsage({ session, now }: HookContext, transcript = ''): void {
  const inherited = { before: now(), bytes: statOf(transcript)?.size ?? 0 };
  if (!memoOf(session).exists()) memoOf(session).write({ bytesRead: {}, messages: {}, inherited });
}

/** Reads what is new in the session's transcripts, and notes its totals if there was anything. */
export async function recordUsage(
  { session, client }: Pick<HookContext, 'session' | 'client'>,
  transcript: string | undefined,
): Promise<Outcome> {
  const ledger = memoOf(session).read() ?? { bytesRead: {}, messages: {} };
  const before = { tokens: tokensIn(ledger), priced: ledger.priced };
  let changed = false;
  // The session's own comes last, since its cost covers the subagents.
  for (const path of transcriptsOf({ session, client }, transcript)) {
    const size = statOf(path)?.size;
    const read = ledger.bytesRead[path] ?? 0;
    if (!size || size === read) continue;
    ledger.bytesRead[path] = await readSpending(client, path, size < read ? 0 : read, (spending, position) => {
      if (!inherit(ledger, spending, path === transcript ? position : Infinity)) enter(ledger, spending);
      changed = true;
    });
  }
  if (!changed) return {};

  const [tokens, costUsd] = [tokensIn(ledger), await ownCost(client, ledger)];
  if (costUsd !== undefined) ledger.priced = { costUsd, tokens: totalTokens(tokens) };
  memoOf(session).write(ledger);
  return { notes: [{ kind: 'usage', tokens, costUsd, ...(totalTokens(before.tokens) > 0 && { before }) }] };
}

/** False for what is the session's own. */
function inherit({ inherited, messages }: Ledger, spending: Spending, position: number): boolean {
  if (!inherited) return false;
  if ('costUsd' in spending) {
    if (Object.keys(messages).length > 0) return false;
    inherited.costUsd = spending.costUsd;
    return true;
  }
  const { message, copiedFrom, at = Infinity } = spending;
  if (position > inherited.bytes && at >= inherited.before) return false;
  inherited.last = { message, copiedFrom };
  return true;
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

async function ownCost(client: Client, { costUsd, inherited }: Ledger): Promise<number | undefined> {
  if (costUsd === undefined || !inherited?.last) return costUsd;
  inherited.costUsd ??= await costAtFork(client, inherited.last);
  return inherited.costUsd === undefined || inherited.costUsd > costUsd ? undefined : costUsd - inherited.costUsd;
}

/** A fork's cost starts from the last figure that its parent had written, and that is not copied with the messages. */
async function costAtFork(
  client: Client,
  { message, copiedFrom }: NonNullable<Inheritance['last']>,
): Promise<number | undefined> {
  if (!copiedFrom || !isFile(copiedFrom)) return undefined;
  let cost: number | undefined = 0;
  let [reached, passed] = [false, false];
  await readSpending(client, copiedFrom, 0, (spending) => {
    if ('costUsd' in spending) cost = passed ? cost : spending.costUsd;
    else if (spending.message === message) reached = true;
    else passed = reached;
  });
  return cost;
}

function tokensIn({ messages }: Ledger): Tokens {
  const sum = (column: 0 | 1 | 2 | 3) => Object.values(messages).reduce((total, row) => total + row[column], 0);
  return { input: sum(0), output: sum(1), cacheRead: sum(2), cacheWrite: sum(3) };
}

function memoOf(session: Session) {
  return session.memo<Ledger>('usage');
}
