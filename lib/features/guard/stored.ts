// What the journal keeps of a call: no secret and no file's text.
import { editsOf } from '../../core/host/events.ts';
import { REDACTED, type Redactor } from '../../core/secrets/redact.ts';
import { looksRandom } from '../../core/secrets/values.ts';
import type { Model } from '../../core/shell/model.ts';
import { withoutText } from '../../core/text/edits.ts';
import { clip, listSome } from '../../core/text/shape.ts';
import type { Call, Decision } from './decide.ts';

const LONGEST_COMMAND = 4000;
/** Less than this is a line or two, not a file. */
const LONGEST_WRITTEN = 400;
const LEFT_OUT = '[text left out]';
const WORD = /[A-Za-z\d+%^]+/g;
const SHORTEST_OPAQUE = 6;
const SHORTEST_OPAQUE_IF_STOPPED = 12;

export function forJournal(call: Call, { verdict, model }: Decision): { stored: Call; incomplete?: string } {
  const { tool } = call;
  if (tool.kind === 'other' || tool.kind === 'external') return { stored: call };
  if (tool.kind === 'files') return { stored: { ...call, tool: { ...tool, edits: tool.edits.map(withoutText) } } };
  if (tool.kind !== 'shell') return { stored: { ...call, tool: withoutText(tool) } };

  const [command, incomplete] = model
    ? withoutFiles(tool.command, model)
    : firstLine(tool.command, 'it could not be read');
  // Nobody is shown a command that passed, so only a replay could use its text.
  const isOfUse = verdict.action !== 'pass' || !incomplete;
  return { stored: { ...call, tool: { kind: 'shell', command: isOfUse ? command : LEFT_OUT } }, incomplete };
}

function withoutFiles(line: string, { changes, heredocs, readBack }: Model): [command: string, incomplete?: string] {
  const texts = changes.flatMap(({ text }) => text ?? []);
  const bodies = heredocs.filter(({ source, text }) => source && texts.some((written) => written.includes(text)));
  const command = bodies.reduce(
    // Substitutions in a heredoc are commands, so they stay.
    (rest, { source, expansions }) => rest.replace(`\n${source}`, () => `\n${[LEFT_OUT, ...expansions].join(' ')}\n`),
    line,
  );
  const holdsFile = texts.some(
    (text) => text.length > LONGEST_WRITTEN && !bodies.some((body) => text.includes(body.text)),
  );
  // A patch holds more of a file than it writes.
  const holdsPatch = command.includes('*** Begin Patch');
  const isStillThere = bodies.some(({ source }) => !line.includes(`\n${source}`));
  if (holdsFile || holdsPatch || isStillThere) return firstLine(command, 'it holds the text of a file');
  if (command.length > LONGEST_COMMAND) return firstLine(command, 'it was too long to keep');
  return bodies.length > 0 && readBack ? [command, 'it uses a file whose text is not kept'] : [command];
}

function firstLine(command: string, cause: string): [command: string, incomplete?: string] {
  const [line = ''] = command.split('\n', 1);
  // Cut between words, so that no half of a secret is left for the scanner to miss.
  const kept = line.length > 200 ? `${line.slice(0, 200).replace(/\S*$/, '')}…` : line;
  return kept === command ? [command] : [kept, cause];
}

/** The command, or what the tool does to which files. */
export function subjectOf({ tool }: Call): string {
  if (tool.kind === 'shell') return clip(tool.command, LONGEST_COMMAND);
  return listSome(editsOf(tool).map(({ kind, path }) => `${kind} ${path}`)) || tool.kind;
}

/**
 * Hides the words of a command that could be a password and that name no program or changed file, since no list of
 * options is ever complete. The person reads a command that was stopped, so that one loses only its long words.
 */
export function withoutOpaqueWords(call: Call, { verdict, model }: Decision): Redactor {
  const { tool, ...folders } = call;
  if (tool.kind !== 'shell') return (text) => text;
  const shortest = verdict.action === 'pass' ? SHORTEST_OPAQUE : SHORTEST_OPAQUE_IF_STOPPED;
  const wordsOf = (texts: string[]) => new Set(texts.flatMap((text) => text.match(WORD) ?? []));
  const opaque = [...wordsOf([tool.command])].filter((word) => word.length >= shortest && isOpaque(word));
  if (opaque.length === 0) return (text) => text;
  const places = wordsOf([
    ...Object.values(folders).map(String),
    ...(model?.changes ?? []).map(({ named }) => named),
    ...(model?.commands ?? []).flatMap(({ called, cwd }) => [called, cwd]),
  ]);
  const hidden = new Set(opaque.filter((word) => !places.has(word)));
  return (text) => text.replace(WORD, (word) => (hidden.has(word) ? REDACTED : word));
}

function isOpaque(word: string): boolean {
  return (/\d/.test(word) && (/[a-z]/i.test(word) || word.length >= 12)) || looksRandom(word);
}
