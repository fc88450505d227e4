import { basename } from 'node:path';
import { RULES } from '../../../../hooks/rules.ts';
import { ruleMeant } from '../../../core/config/rule-ids.ts';
import { CLIENTS } from '../../../core/host/clients.ts';
import { callsOf } from '../../../core/ownership/calls.ts';
import { readRegistration, setAllowed } from '../../../core/project/registry.ts';
import { Session } from '../../../core/session/session.ts';
import { Problem } from '../../../core/system/errors.ts';
import { joinLines } from '../../../core/text/shape.ts';
import { stateOf, withUserRules } from '../../../features/guard/decide.ts';
import { UsageError, workspaceHere, type Cli, type Command } from '../command.ts';

export const allow: Command<{ remove?: boolean }> = {
  usage: 'allow [rule]',
  summary: "lift one of the guard's rules in this project, or list those that are lifted",
  example: 'belay allow git/no-verify',
  options: { '--remove': 'bring the rule back' },
  run(cli, [id], { remove }) {
    const { project, config } = workspaceHere(cli);
    const before = readRegistration(cli.places, project.root)?.allowed ?? [];
    if (id === undefined) {
      if (remove) throw new UsageError('--remove needs the rule to bring back.');
      return { text: joinLines(before) || 'No rule is lifted here.', data: { allowed: before } };
    }
    if (isCalledByAgent(cli))
      throw new Problem(
        "Only the person may run belay allow, and this may come from one of the agent's commands. Run it in a terminal of your own.",
      );
    const rules = withUserRules(RULES, config);
    const rule = rules.find((each) => each.id === id);
    if (!rule && !(remove && before.includes(id)))
      throw noSuchRule(
        id,
        rules.map((each) => each.id),
      );

    const allowed = [...before.filter((other) => other !== id), ...(remove ? [] : [id])];
    setAllowed(cli.places, project.root, allowed);
    if (!remove) {
      return {
        text: `Allowed in this project: ${rule?.summary}.\nTo bring the rule back: belay allow --remove ${id}`,
        data: { allowed },
      };
    }
    const isOff = !rule || stateOf(rule, workspaceHere(cli).config) === 'off';
    return {
      text: isOff ? `${id} is no longer lifted, but the configuration leaves it off.` : `${id} is in force.`,
      data: { allowed },
    };
  },
};

/** The guard cannot see into a script. What the person types into the client has the same variables, but is no tool call. */
function isCalledByAgent({ env, places, now }: Cli): boolean {
  const ids = CLIENTS.flatMap(({ environment }) => environment.agentSession(env) || []);
  return ids.some((id) => callsOf(new Session(places, basename(id)), now()).some(({ to }) => to === Infinity));
}

function noSuchRule(id: string, ids: string[]): UsageError {
  const meant = ruleMeant(id, ids);
  return new UsageError(`${id} is not a rule. ${meant ? `Did you mean ${meant}? ` : ''}See: belay rules`);
}
