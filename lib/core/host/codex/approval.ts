// Codex skips a hook that the person has not approved, and says nothing. Only Codex knows which those are.
import { Problem } from '../../system/errors.ts';
import { VERSION } from '../../system/program.ts';
import { run } from '../../system/run.ts';
import type { System } from '../../system/system.ts';
import { parseObject } from '../../text/json.ts';
import { joinLines, listSome, oneLine } from '../../text/shape.ts';
import { SECOND } from '../../text/units.ts';
import type { Hindrance } from '../client.ts';
import { isOurHandler } from '../entries.ts';
import { asFields, optional, type Fields } from '../payload.ts';
import { HOW_TO_APPROVE } from './settings.ts';

const LIST = 2;
/** These would have it go online. */
const QUIET = ['features.plugins=false', 'features.apps=false', 'analytics.enabled=false'];

export async function checkApproval(system: System): Promise<Hindrance[]> {
  const { hooks, errors, warnings } = await listHooks(system);
  const ours = [hooks ?? []].flat().map(asFields).filter(isOurHandler);
  const namesOf = (some: Fields[]) =>
    some.length === ours.length
      ? "belay's hooks"
      : `belay's hooks for ${listSome(some.map(({ eventName }) => String(eventName)))}`;
  if (ours.length === 0) {
    const causes = [errors ?? [], warnings ?? []]
      .flat()
      .map((cause) => optional(asFields(cause), 'message') ?? JSON.stringify(cause));
    const text = joinLines(["Codex does not load belay's hooks.", ...causes.map((cause) => oneLine(cause, 300))], ' ');
    return [{ text, fix: 'Correct that, and check that its config.toml has no hooks = false under [features].' }];
  }
  const unapproved = ours.filter(({ trustStatus }) => trustStatus !== 'trusted' && trustStatus !== 'managed');
  const disabled = ours.filter(({ enabled }) => enabled === false);
  if (disabled.length > 0)
    return [
      { text: `Codex has ${namesOf(disabled)} switched off.`, fix: 'Start codex, and switch them on under /hooks.' },
    ];
  const text = `Codex skips ${namesOf(unapproved)} until you approve them.`;
  return unapproved.length > 0 ? [{ text, fix: HOW_TO_APPROVE, awaitsApproval: true }] : [];
}

async function listHooks(system: System): Promise<Fields> {
  const { home } = system.places;
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'belay', version: VERSION } } },
    { method: 'initialized' },
    { id: LIST, method: 'hooks/list', params: { cwds: [home] } },
  ];
  const answerIn = (output: string) =>
    output
      .split('\n')
      .map((line) => asFields(parseObject(line)))
      .find(({ id }) => id === LIST);
  const { stdout, stderr } = await run(
    system,
    'codex',
    ['app-server', ...QUIET.flatMap((setting) => ['-c', setting])],
    {
      cwd: home,
      timeoutMs: 20 * SECOND,
      input: requests.map((request) => `${JSON.stringify(request)}\n`).join(''),
      holdInputUntil: (output) => answerIn(output) !== undefined,
    },
  );
  const { result, error } = answerIn(stdout.toString()) ?? {};
  const [listed] = [asFields(result).data ?? []].flat();
  if (listed) return asFields(listed);
  throw new Problem(
    `Codex did not say which hooks it runs. ${oneLine(optional(asFields(error), 'message') ?? stderr.slice(-300), 300)}`,
  );
}
