import { isEnvFile, isSecretFile, isTest } from '../../../core/secrets/names.ts';
import { byName, isAmong, Options } from '../../../core/shell/options.ts';
import { absolute } from '../../../core/shell/paths.ts';
import { isRemote } from '../../../core/shell/programs/effect.ts';
import type { Command } from '../../../core/shell/types.ts';
import { isInside } from '../../../core/system/paths.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { nameOf } from '../paths.ts';

const MORE_CREDENTIALS =
  /\/\.ssh(\/(?!(config|known_hosts|authorized_keys|allowed_signers)[^/]*$)[^/]*(?<!\.pub))?$|\/\.(aws|gnupg)(\/\*)?$|\/(gh\/hosts\.yml|application_default_credentials\.json|\.codex\/auth\.json|\.cargo\/credentials(\.toml)?|\.gem\/credentials)$|(priv(ate)?[\w.-]*|[/_.-]key)\.pem$|\/(private|server|tls)[\w.-]*\.key$/;
/** These take a key on stdin, and show nothing of it. */
const USES_KEY = 'ssh-add ssh-keygen wc sha256sum shasum md5sum openssl gpg';
/** As in `docker login --password-stdin` and `gh secret set`. */
const STORES_KEY = '--password-stdin secret secrets';

type Exposure = (command: Command) => string[] | undefined;

const operands = ({ args }: Command) => new Options(args).operands;
const afterScript: Exposure = (command) =>
  new Options(command.args).has('i in-place') ? [] : operands(command).slice(1);
const toServer: Exposure = ({ args }) => {
  const paths = new Options(args, { valued: 'i e F o P J rsh exclude' }).operands;
  return isRemote(paths.at(-1) ?? '') ? paths.slice(0, -1) : [];
};

const printedBy = byName<Exposure>({
  'cat bat less more head tail tac nl base64 xxd od hexdump strings cut sort': operands,
  tar: (command) =>
    /^-?[a-eg-z]*c[a-eg-z]*$/.test(command.args[0] ?? '') && !command.args.includes('-f') ? operands(command) : [],
  'sed awk': afterScript,
  'jq yq': (command) => (operands(command)[0] === '.' ? afterScript(command) : []),
  'grep egrep rg': ({ args }) => {
    const options = new Options(args, { valued: 'A B C m' });
    const [pattern = '', ...files] = options.operands;
    // A search for a profile's or a host's name shows no secret.
    const showsSecret = options.has('A B C v') || /^[.*^$]*$|key|token|secret|pass/i.test(pattern);
    return showsSecret && !options.has('q c l L quiet count') ? files : [];
  },
});

const sentBy = byName<Exposure>({
  'curl wget http https xh': ({ args }) => {
    const uploads = 'T upload-file post-file body-file';
    const attached = args.flatMap((arg) => /^(?:-[a-zA-Z]|[^@/]*=|[\w-]*)[@<]([^;]+)/.exec(arg)?.[1] ?? []);
    return [...new Options(args, { valued: uploads }).values(uploads), ...attached];
  },
  'scp rsync aws gsutil gcloud rclone': toServer,
  gh: (command) => (isAmong(command.args[0] ?? '', 'gist release') ? operands(command) : undefined),
  'nc ncat netcat socat mail sendmail': () => [],
});

export const secretExposure: Rule = {
  id: 'secrets/expose',
  summary: 'printing or sending a private key or a credentials file',
  instead: 'Let the tool that needs it read it. To see whether it is there, use test -f or ls.',
  check: (scene) =>
    firstFinding(scene.commands, (command) => {
      const [print, send] = [printedBy(command.program), sentBy(command.program)];
      const files = (print ?? send)?.(command);
      if (!files || (print && isKeptOutOfSight(command, scene))) return undefined;
      const paths = [...files, command.stdinFile ?? []].flat().map((file) => absolute(file, command.cwd));
      const path = paths.find((one) => holdsCredentials(one, scene));
      const what = path && `the credentials in ${nameOf(scene, path)}`;
      return what && (print ? `This would print ${what}.` : `This would send ${what} to another machine.`);
    }),
};

function holdsCredentials(path: string, { project }: Scene): boolean {
  const isOurs = isInside(path, project);
  const name = isOurs ? path.slice(project.length) : path.replace(/^.*(?=\/\.[^/]+\/)|^.*(?=\/)/, '');
  if (isEnvFile(path) || path.includes('.tfstate')) return false;
  return isSecretFile(name) || (!isTest(name) && MORE_CREDENTIALS.test(path)) || (!isOurs && path.endsWith('/.npmrc'));
}

function isKeptOutOfSight(command: Command, { commands, changes }: Scene): boolean {
  const next = commands[commands.indexOf(command) + 1];
  const isUsed =
    next?.stdin !== undefined && (isAmong(next.program, USES_KEY) || next.args.some((arg) => isAmong(arg, STORES_KEY)));
  return isUsed || changes.some(({ by, kind }) => by === command && kind === 'write');
}
