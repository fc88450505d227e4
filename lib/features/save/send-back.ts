import type { HookContext } from '../../core/hook/context.ts';
import { combine, type Outcome } from '../../core/hook/outcome.ts';
import { readTurn } from '../../core/ownership/turns.ts';
import { joinLines, listSome, oneLine } from '../../core/text/shape.ts';
import type { Saved } from './save.ts';

const MOST_LINES = 6;

/** What only the agent can put right. It is sent back once for each thing. */
export function sendBack(hook: HookContext, saved: Saved): Outcome {
  return combine(reportSecrets(hook, saved), reportRefusal(hook, saved));
}

/** The guard cannot see what a program writes, so the agent hears of such a secret here. */
function reportSecrets({ config, session, project }: HookContext, saved: Saved): Outcome {
  const secrets = saved.secrets.filter(({ name, reason }) =>
    session.isFirst(`secret ${project.dir}/${name} ${withoutNumbers(reason)}`),
  );
  if (secrets.length === 0 || config.guard.mode === 'observe') return {};
  const lines = secrets.slice(0, MOST_LINES).map(({ name, reason }) => `  ${oneLine(name, 100)}: ${reason}`);
  return {
    block: joinLines([
      'belay found secrets in what you wrote, and will not commit them:',
      ...lines,
      'Read the value from the environment or a git-ignored file instead. If it is no real secret, say so and stop.',
    ]),
    notes: [{ kind: 'blocked', step: 'secrets', detail: `a secret in ${listSome(secrets.map(({ name }) => name))}` }],
  };
}

/** Once in a turn, and not again for the same words until a commit has got through. */
function reportRefusal(hook: HookContext, { stored, lastCommit }: Saved): Outcome {
  const { hookOutput, cause = '' } = stored?.obstacle ?? {};
  if (hookOutput === undefined) return {};
  const subjects = [`${withoutNumbers(cause)} ${lastCommit}`, readTurn(hook, hook.session.id)?.started];
  if (!subjects.map((subject) => hook.session.isFirst(`refusal ${hook.project.dir} ${subject}`)).every(Boolean))
    return {};
  return {
    block: joinLines([
      "belay could not commit your work, because the repository's commit hook refused it:",
      hookOutput || '(It printed nothing.)',
      'Fix what it names without bypassing the hook. If it objects to the message, close with a line "Commit: SUBJECT" that it accepts. If you cannot, say so and stop.',
    ]),
    notes: [{ kind: 'blocked', step: 'commit hook', detail: cause }],
  };
}

function withoutNumbers(text: string): string {
  return text.replace(/\d+/g, '');
}
