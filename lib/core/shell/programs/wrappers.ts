import { byName, isAmong, Options, type Syntax } from '../options.ts';

/** A program that runs another. Each field lists options, without dashes. */
interface Wrapper extends Syntax {
  /** How many operands of its own come before the command. */
  skip?: number;
  chdir?: string;
  /** Its value sets a variable, or names a file of them. */
  env?: string;
  /** Its value is a command line. */
  script?: string;
  /** With one of these it runs nothing. */
  idle?: string;
  /** It joins its operands and hands them to a shell. */
  joins?: boolean;
  elsewhere?: boolean;
}

export interface Unwrapped {
  /** Such as `sudo` or `uv run`. */
  name: string;
  /** The command's words, or a line for a shell. */
  command: string[] | string;
  env: [name: string, value: string][];
  chdir?: string;
  elsewhere: boolean;
}

/** Stands for the variables of a file that a wrapper loads, and holds that file's name. */
const ENV_FILE = 'ENV_FILE';

const UV =
  'p python with with-editable with-requirements w extra group only-group no-group package project directory env-file ' +
  'index index-url default-index extra-index-url find-links f from cache-dir config-file color';
const CONTAINER =
  'e env env-file u user w workdir v volume p publish name network net mount platform entrypoint l label m memory ' +
  'cpus gpus h hostname add-host restart pull index f file project-name profile context H host';

// A subcommand is joined to its program by a colon.
const wrapperNamed = byName<Wrapper>({
  'nohup setsid builtin noglob nocorrect unbuffer chronic busybox toybox eatmydata torsocks fakeroot shx entr valgrind \uE000':
    {},
  command: { idle: 'v V' },
  exec: { valued: 'a' },
  'env genv': { valued: 'u unset C chdir S split-string P a argv0', chdir: 'C chdir', script: 'S split-string' },
  'sudo doas': {
    valued: 'u user g group h host p prompt C close-from D chdir R chroot r role t type T command-timeout U other-user',
    chdir: 'D chdir',
    idle: 'l list v validate K V',
  },
  'su runuser': { valued: 'c command s shell g group u user', script: 'c command', inOrder: false },
  'timeout gtimeout': { valued: 'k kill-after s signal', skip: 1 },
  unshare: { valued: 'R root w wd S setuid G setgid map-user map-group propagation setgroups', chdir: 'w wd' },
  nsenter: { valued: 't target S setuid G setgid' },
  'systemd-run': {
    valued:
      'u unit p property E setenv M machine H host uid gid nice slice description working-directory on-active on-calendar',
    chdir: 'working-directory',
    env: 'E setenv',
  },
  'systemd-inhibit': { valued: 'what who why mode', idle: 'list' },
  'pkexec run0': { valued: 'u user' },
  'setpriv prlimit firejail proxychains proxychains4': { valued: 'reuid regid groups f' },
  'gosu su-exec setarch': { skip: 1 },
  arch: { valued: 'arch d e', singleDash: true },
  xcrun: { valued: 'sdk toolchain', idle: 'f find', singleDash: true },
  'sandbox-exec': { valued: 'f n p D' },
  nice: { valued: 'n adjustment' },
  ionice: { valued: 'c class n classdata', idle: 'p P u' },
  'chrt taskset': { skip: 1, idle: 'p' },
  repeat: { skip: 1 },
  'time gtime': { valued: 'f format o output' },
  stdbuf: { valued: 'i o e input output error' },
  caffeinate: { valued: 't w' },
  'strace ltrace': { valued: 'e o p s u E P' },
  'xvfb-run': { valued: 'n s e f p w server-args server-num' },
  flock: { valued: 'w wait timeout E conflict-exit-code c command', script: 'c command', skip: 1 },
  watch: { valued: 'n interval', joins: true },
  script: { valued: 'c command', script: 'c command', skip: 1 },
  srun: { valued: 'A account c cpus-per-task G gpus gres J job-name mem N nodes n ntasks p partition t time o e w' },
  'mpirun mpiexec': { valued: 'n np c H host hostfile machinefile x map-by bind-to ppn', singleDash: true },
  numactl: { valued: 'C physcpubind N cpunodebind m membind i interleave' },
  screen: { valued: 'S c t', idle: 'r x X l' },
  'cross-env': {},
  'dotenv env-cmd dotenvx:run': { valued: 'e f v c file env-file', env: 'e f v c file env-file' },
  'npx bunx pnpx npm:exec npm:x pnpm:exec pnpm:dlx yarn:exec yarn:dlx bun:x': {
    valued: 'p package c call w workspace filter F C dir prefix',
    script: 'c call',
    chdir: 'C dir',
  },
  'uv:run uvx': { valued: UV, chdir: 'directory' },
  'poetry:run pipenv:run pdm:run hatch:run rye:run pipx:run pixi:run bundle:exec pyenv:exec rbenv:exec asdf:exec': {
    valued: 'C directory P project p e environment spec manifest-path',
  },
  'conda:run mamba:run micromamba:run': { valued: 'n name p prefix cwd r root-prefix', chdir: 'cwd' },
  'direnv:exec aws-vault:exec': { valued: 'd duration region', skip: 1 },
  'mise:exec mise:x op:run doppler:run railway:run': { valued: 'C cd c config p project env-file' },
  'nix-shell': { valued: 'run command', script: 'run command', inOrder: false },
  sshpass: { valued: 'p f d P' },
  ssh: { valued: 'b B c D e E F i I J l L m o O p Q R S w W', skip: 1, joins: true, elsewhere: true },
  'docker:exec docker:run podman:exec podman:run docker-compose:exec docker-compose:run': {
    valued: CONTAINER,
    env: 'e env env-file',
    skip: 1,
    elsewhere: true,
  },
  'heroku:run': { valued: 'a app r remote e env s size', joins: true, elsewhere: true },
  'fly:ssh flyctl:ssh': { valued: 'a app C command u user', script: 'C command', inOrder: false, elsewhere: true },
  'kubectl:exec oc:exec': { valued: 'n namespace context kubeconfig c container', skip: 1, elsewhere: true },
});

const WITH_SUBCOMMAND =
  'uv poetry pipenv pdm hatch rye pipx pixi bundle pyenv rbenv asdf conda mamba micromamba direnv aws-vault mise op ' +
  'doppler dotenvx railway heroku fly flyctl npm pnpm yarn bun docker docker-compose podman kubectl oc';

/** The programs that these run when one is named in place of a subcommand. */
const toolsOf = byName<string>({
  'yarn pnpm bun': 'rimraf del-cli shx cross-env dotenv prettier eslint biome tsx ts-node node',
  'microk8s k3s k0s minikube': 'kubectl',
});

export function unwrap(program: string, args: string[]): Unwrapped | undefined {
  const [name, wrapper, own] = findWrapper(program, args) ?? [];
  if (!name || !wrapper || !own) return undefined;
  const syntax = { inOrder: true, ...wrapper };
  const leading = new Options(own, syntax);
  // Options may also follow its own operands, as in `flock FILE -c COMMAND`.
  const trailing = wrapper.skip ? new Options(leading.operands.slice(wrapper.skip), syntax) : leading;
  if (leading.has(`help version ${wrapper.idle ?? ''}`.trim())) return undefined;

  const value = (names?: string) => names && (leading.value(names) ?? trailing.value(names));
  const { operands } = trailing;
  const start = operands.findIndex((word) => !/^(\w+=|-$)/.test(word));
  const words = start < 0 ? [] : operands.slice(start);
  const script = value(wrapper.script);
  const command = script
    ? [script, ...(program === 'env' ? words : [])].join(' ')
    : wrapper.joins
      ? words.join(' ')
      : words;
  if (command.length === 0 && !wrapper.elsewhere) return undefined;
  const byOption = leading.values(wrapper.env ?? '').map((word) => (word.includes('=') ? word : `${ENV_FILE}=${word}`));
  const env = [...byOption, ...operands.slice(0, Math.max(start, 0))].map((word): [string, string] => {
    const [variable = '', ...text] = word.split('=');
    return [variable, text.join('=')];
  });
  return { name, command, env, chdir: value(wrapper.chdir), elsewhere: Boolean(wrapper.elsewhere) };
}

function findWrapper(program: string, args: string[]): [name: string, wrapper: Wrapper, args: string[]] | undefined {
  if (isAmong(args[0] ?? '', toolsOf(program)))
    return [program, {}, args.filter((arg, at) => at !== 1 || arg !== '--')];
  if (!isAmong(program, WITH_SUBCOMMAND)) {
    const wrapper = wrapperNamed(program);
    return wrapper && [program, wrapper, args];
  }
  const at = args.findIndex((arg) => wrapperNamed(`${program}:${arg}`));
  const wrapper = wrapperNamed(`${program}:${args[at]}`);
  if (!wrapper) return undefined;
  const before = args.slice(0, at).filter((arg) => arg !== 'compose' && arg !== 'container' && arg !== 'tool');
  if (new Options(before, wrapper).operands.length > 0) return undefined;
  return [`${program} ${args[at]}`, wrapper, [...before, ...args.slice(at + 1)]];
}
