import { RULES } from '../../../../hooks/rules.ts';
import { fitRows } from '../../../core/text/rows.ts';
import { joinLines, oneLine } from '../../../core/text/shape.ts';
import { stateOf, withUserRules } from '../../../features/guard/decide.ts';
import { FEEDBACK_RULES } from '../../../features/research/feedback.ts';
import type { Command } from '../command.ts';
import { guardHere } from '../guard-here.ts';

export const rules: Command = {
  usage: 'rules',
  summary: 'list every rule and its state here',
  example: 'belay rules',
  run(cli) {
    const { workspace, caveat } = guardHere(cli);
    const { config } = workspace;
    const data = [...withUserRules(RULES, config), ...FEEDBACK_RULES].map((rule) => {
      const state = stateOf(rule, config);
      const onlyTells = state !== 'off' && !('check' in rule);
      return { id: rule.id, state: onlyTells ? 'tell' : state, summary: rule.summary, instead: rule.instead };
    });
    const width = Math.max(...data.map(({ id }) => id.length));
    const lines = data.map(({ id, state, summary }) => ({
      lead: `${state.padEnd(4)}  ${oneLine(id).padEnd(width)}  `,
      text: summary,
    }));
    const strays = Object.keys(config.guard.rules).filter((id) => !data.some((rule) => rule.id === id));
    const warnings = strays.map((id) => `[guard.rules] names ${id}, but no rule has that id.`);
    const paragraphs = [lines, ...[...warnings, caveat].map((text) => (text ? [{ text }] : []))];
    return {
      text: joinLines(
        paragraphs.map((rows) => fitRows(rows, cli.columns)),
        '\n\n',
      ),
      data,
    };
  },
};
