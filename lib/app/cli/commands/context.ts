import { joinLines } from '../../../core/text/shape.ts';
import { brief } from '../../../features/context/brief.ts';
import { workspaceHere, type Command } from '../command.ts';

export const context: Command = {
  usage: 'context',
  summary: 'print what a new session here would be told',
  example: 'belay context',
  async run(cli) {
    const { agent = '', person } = await brief(workspaceHere(cli), cli.cwd);
    return {
      text: joinLines([agent, person], '\n\n'),
      data: { context: agent, problems: person?.split('\n') ?? [] },
      failed: person !== undefined,
    };
  },
};
