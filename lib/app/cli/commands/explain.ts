import { RULES } from '../../../../hooks/rules.ts';
import { shown } from '../../../core/shell/types.ts';
import { joinLines, shellWord } from '../../../core/text/shape.ts';
import { recordFacts } from '../../../core/verdict/facts.ts';
import { decide } from '../../../features/guard/decide.ts';
import { explanation } from '../../../features/guard/explain.ts';
import { callIn } from '../../../features/guard/guard.ts';
import type { Command } from '../command.ts';
import { guardHere } from '../guard-here.ts';

export const explain: Command = {
  usage: 'explain <command...>',
  summary: "show the guard's verdict on a shell command and how it read it, without running it",
  example: "belay explain -- 'cd data && rm -rf raw'",
  run(cli, words) {
    const { workspace, caveat } = guardHere(cli);
    const command = words.length === 1 ? words.join('') : words.map(shellWord).join(' ');
    const call = callIn(workspace, { kind: 'shell', command }, cli.cwd, 'SESSION');
    const decision = decide(call, recordFacts(cli), workspace.config, RULES);
    const { verdict, model, faults } = decision;
    const data = {
      ...verdict,
      commands: model?.commands ?? [],
      changes: model?.changes.map(({ kind, path, recursive }) => ({ kind, path, recursive })) ?? [],
      faults,
    };
    return {
      text: joinLines([explanation(decision, cli.cwd), caveat], '\n\n'),
      data: JSON.parse(shown(JSON.stringify(data))),
      failed: verdict.action !== 'pass',
    };
  },
};
