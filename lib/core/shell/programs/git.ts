import { Options } from '../options.ts';
import { absolute } from '../paths.ts';
import type { Command } from '../types.ts';

export interface GitCall {
  subcommand: string;
  args: string[];
  /** After `-C`. */
  cwd: string;
  /** From `-c`, as `key=value`. */
  settings: string[];
  env: Command['env'];
}

export function gitCallOf({ program, args, cwd, env }: Command): GitCall | undefined {
  if (program !== 'git') return undefined;
  const options = new Options(args, { valued: 'C c git-dir work-tree namespace config-env', inOrder: true });
  const [subcommand, ...rest] = options.operands;
  if (!subcommand || options.has('help version')) return undefined;
  const folders = [...options.values('C'), ...options.values('work-tree')];
  const folder = folders.reduce((from, to) => absolute(to, from), cwd);
  return { subcommand, args: rest, cwd: folder, settings: options.values('c config-env'), env };
}
