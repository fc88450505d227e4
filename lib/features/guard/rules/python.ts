import { dirname, join, relative } from 'node:path';
import { isAmong, Options } from '../../../core/shell/options.ts';
import { isKnown, shown, type Command } from '../../../core/shell/types.ts';
import { ifReadable } from '../../../core/system/entries.ts';
import { isFile, statOf } from '../../../core/system/files.ts';
import { findOnPath, isInside, upwards } from '../../../core/system/paths.ts';
import { oneLine, shellWord } from '../../../core/text/shape.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { realPathOf } from '../machine.ts';

const PYTHON = /^(python|pip)(\d(\.\d+)?)?$/;
const SYSTEM_FOLDER = /^\/(usr(\/local)?\/bin|bin|opt\/(homebrew|local)\/bin)\/[^/]+$/;
/** These choose the environment themselves. An unknown one may. */
const MANAGER = /^(uvx?|poetry|pipenv|pdm|hatch|rye|pipx|pixi|conda|(micro)?mamba|direnv|mise|nix-shell)\b|\uE000/;

export const systemPython: Rule = {
  id: 'python/system',
  summary: 'bare python or pip in a project that has a venv',
  instead: "Run the venv's own python.",
  check: (scene) =>
    firstFinding(unactivated(scene.commands), (command) => {
      if (command.elsewhere || createsVenv(command) || asksVersion(command)) return undefined;
      const cwd = isKnown(command.cwd) ? realPathOf(scene.facts, command.cwd) : scene.project;
      const venv = isInside(cwd, scene.project) && venvAround(scene, cwd);
      if (!venv || !isSystem(scene, command)) return undefined;
      return {
        reason: `${command.called} is not this project's Python, and lacks its packages.`,
        instead: `Run: ${replacement(command, relative(cwd, venv.folder), venv.hasPip)}`,
      };
    }),
};

function asksVersion({ args }: Command): boolean {
  return args.length === 1 && isAmong(args[0] ?? '', '--version -V -VV --help -h');
}

function createsVenv({ args }: Command): boolean {
  return isAmong(new Options(args, { valued: 'm c' }).values('m')[0] ?? '', 'venv virtualenv');
}

function venvAround({ facts, project }: Scene, cwd: string) {
  return facts.ask(`venv around ${cwd}`, () => {
    const isVenv = (path: string) =>
      path.endsWith('/.venv') ? statOf(path)?.isDirectory() : isFile(join(path, 'pyvenv.cfg'));
    const folder = [...upwards(cwd, project)]
      .flatMap((parent) => ['.venv', 'venv', 'env'].map((name) => join(parent, name)))
      .find((path) => ifReadable(path, () => isVenv(path)));
    // uv makes venvs without pip.
    return folder ? { folder, hasPip: isFile(join(folder, 'bin/pip')) } : null;
  });
}

/** The calls of python and pip for which the command line has not activated an environment. */
function unactivated(commands: readonly Command[]): Command[] {
  const activation = commands.findIndex(
    ({ program, args }) => program === 'workon' || (MANAGER.test(program) && args.includes('activate')),
  );
  const lineOf = ({ called, args }: Command) => [called, ...args].join('\0');
  // After `[ -f activate ] && source activate`, the same command is met both with the venv and without.
  const inVenv = new Set(commands.filter(({ env }) => env.VIRTUAL_ENV).map(lineOf));
  return commands.filter((command, at) => {
    if (!PYTHON.test(command.program)) return false;
    if (command.called.includes('/')) return true;
    return (activation < 0 || at < activation) && (command.env.VIRTUAL_ENV === '' || !inVenv.has(lineOf(command)));
  });
}

function isSystem({ facts }: Scene, { called, program, env, wrappers }: Command): boolean {
  if (called.includes('/')) return SYSTEM_FOLDER.test(called);
  if (wrappers.some((name) => MANAGER.test(name)) || /^[^:]*env[^:/]*\/bin(:|$)/.test(env.PATH ?? '')) return false;
  if (env.VIRTUAL_ENV === '') return true;
  return !facts.ask(`${program} on PATH is in a venv`, (system) => {
    const found = findOnPath(program, system.env);
    return found !== undefined && isFile(join(dirname(found), '../pyvenv.cfg'));
  });
}

function replacement({ program, args }: Command, venv: string, hasPip: boolean): string {
  const start = program.startsWith('python') ? [`${venv}/bin/python`] : hasPip ? [`${venv}/bin/pip`] : ['uv', 'pip'];
  const rest = args.map((arg) => (arg.length > 80 || arg.includes('\n') ? '…' : shown(shellWord(arg))));
  return oneLine([...start.map(shellWord), ...rest].join(' '), 300);
}
