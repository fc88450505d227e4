import { Command as Program, CommanderError } from 'commander';
import { redact } from '../../core/secrets/redact.ts';
import { hasCode, messageOf, Problem } from '../../core/system/errors.ts';
import { VERSION } from '../../core/system/program.ts';
import { stackOf } from '../../core/system/stack.ts';
import { createSystem } from '../../core/system/system.ts';
import { oneLine, printable } from '../../core/text/shape.ts';
import { debugIfAsked } from '../diagnostics.ts';
import { UsageError, type Cli, type Command } from './command.ts';
import { COMMANDS } from './commands.ts';

export async function runCommandLine(args: string[]): Promise<void> {
  // `belay log | head` closes the pipe early.
  process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? process.exitCode : 1));
  const program = new Program('belay')
    .description('Hooks for Claude Code and Codex that brief the agent, guard the work, save it and report.')
    .version(VERSION)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('after', '\nExample:\n  cd ~/code/shop && belay init')
    .exitOverride();
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(`${heading}:`);
    for (const command of commands) addCommand(program, command);
  }
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    process.exitCode = reportFailure(error);
  }
}

function addCommand(program: Program, command: Command): void {
  const parser = program.command(command.usage).description(command.summary);
  for (const [flag, description] of Object.entries(command.options ?? {})) parser.option(flag, description);
  parser
    .option('--json', 'print JSON')
    .addHelpText('after', `\nExample:\n  ${command.example}`)
    .action(async () => {
      const cli = createCli();
      debugIfAsked(cli);
      const options = parser.opts();
      const { text, bytes, data, failed } = await command.run(cli, parser.args, options);
      cli.progress('');
      // Recorded text and file names must not steer the terminal.
      const output = options.json ? JSON.stringify(data, null, 2) : printable(text);
      if (bytes && !options.json && !process.stdout.isTTY) process.stdout.write(bytes);
      else if (output) process.stdout.write(`${output}\n`);
      process.exitCode = failed ? 1 : 0;
    });
}

function createCli(): Cli {
  const cancel = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => cancel.abort(new Problem('Interrupted.')));
  const { stderr } = process;
  const progress = (line: string) =>
    stderr.isTTY && stderr.write(`\r\x1B[K${oneLine(line, (stderr.columns || 80) - 1)}`);
  const columns = process.stdout.columns || Math.max(0, Math.floor(Number(process.env.COLUMNS))) || 80;
  return { ...createSystem(process.env, cancel.signal), cwd: process.cwd(), columns, progress };
}

function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const frames = 'syscall' in Object(error) ? [] : (stackOf(error)?.split(' ') ?? []);
  const text = [`belay: ${messageOf(error)}`, ...frames].join('\n    at ');
  process.stderr.write(`${printable(redact(text))}\n`);
  return error instanceof UsageError ? 2 : 1;
}
