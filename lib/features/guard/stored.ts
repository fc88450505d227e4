// What the journal keeps of a call: no secret and no file's text.
import { envSecrets, type EnvSecret } from '../../core/secrets/dotenv.ts';
import { redact, REDACTED } from '../../core/secrets/scan.ts';
import type { Model } from '../../core/shell/model.ts';
import { clip } from '../../core/text/shape.ts';
import type { Call } from './decide.ts';

const LONGEST_COMMAND = 4000;
/** Less than this is a line or two, not a file. */
const LONGEST_WRITTEN = 400;
const LEFT_OUT = '[text left out]';
const PASSWORD_OPTION =
  /(\b(?:mysql\w*|mariadb)\b[^\n;|&]{0,200}? -p|\bsshpass -p ?|\bcurl\b[^\n;|&]{0,200}? (?:-u|--user) ?["']?[^\s:]{0,80}:)(?!\$)[^\s"']+/g;

export function forJournal(call: Call, model: Model | undefined): { stored: Call; incomplete?: string } {
  const { tool } = call;
  if (tool.kind === 'other' || tool.kind === 'external') return { stored: call };
  if (tool.kind === 'edit') return { stored: { ...call, tool: { ...tool, oldText: '', newText: '' } } };
  if (tool.kind !== 'shell') return { stored: { ...call, tool: { ...tool, content: '' } } };

  const [command, incomplete] = model
    ? withoutFiles(tool.command, model)
    : firstLine(tool.command, 'it could not be read');
  return { stored: { ...call, tool: { kind: 'shell', command } }, incomplete };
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
  const isStillThere = bodies.some(({ source }) => !line.includes(`\n${source}`));
  if (holdsFile || isStillThere) return firstLine(command, 'it holds the text of a file');
  if (command.length > LONGEST_COMMAND) return firstLine(command, 'it was too long to keep');
  return bodies.length > 0 && readBack ? [command, 'it uses a file whose text is not kept'] : [command];
}

function firstLine(command: string, cause: string): [command: string, incomplete?: string] {
  const [line = ''] = command.split('\n', 1);
  // Cut between words, so that no half of a secret is left for the scanner to miss.
  const kept = line.length > 200 ? `${line.slice(0, 200).replace(/\S*$/, '')}…` : line;
  return kept === command ? [command] : [kept, cause];
}

/** The command, or the tool and its file. */
export function subjectOf({ tool }: Call): string {
  if (tool.kind === 'shell') return clip(tool.command, LONGEST_COMMAND);
  return 'path' in tool ? `${tool.kind} ${tool.path}` : tool.kind;
}

/** Beside what `redact` knows, it hides the values in the project's `.env` and passwords given as options. */
export function secretHider(project: string): (text: string) => string {
  let secrets: EnvSecret[] | undefined;
  return (text) => {
    secrets ??= envSecrets(project);
    const plain = secrets.reduce((rest, { value }) => rest.replaceAll(value, REDACTED), text);
    return redact(plain).replace(PASSWORD_OPTION, `$1${REDACTED}`);
  };
}
