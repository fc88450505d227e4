// Rules against commands whose damage is done on a server.
import { isAmong, Options } from '../../../core/shell/options.ts';
import type { Command } from '../../../core/shell/types.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { LEAVE_IT, says } from '../phrases.ts';

const GH_VALUED = 'R repo t title b body F body-file subject A author-email l label S search q jq';

type Judge = (options: Options, command: Command, scene: Scene) => string | false | undefined;

/** A check on some programs. A call for help passes. */
function judge(programs: string, valued: string, verdict: Judge): Rule['check'] {
  return (scene) =>
    firstFinding(scene.commands, (command) => {
      if (!isAmong(command.program, programs)) return undefined;
      const options = new Options(command.args, { valued });
      return !options.has('help') && !options.operands.includes('help') && verdict(options, command, scene);
    });
}

/** What `gh api` would send. */
export function githubRequest({ program, args }: Command) {
  if (program !== 'gh' || args[0] !== 'api') return undefined;
  const options = new Options(args, { valued: 'X method H header f F field raw-field q jq t template input hostname' });
  return {
    method: options.value('X method')?.toUpperCase(),
    path: options.operands[1],
    fields: options.values('f F field raw-field'),
  };
}

export const SERVICE_RULES: Rule[] = [
  {
    id: 'gh/merge-bypass',
    summary: 'gh pr with --admin or --auto',
    instead: 'Wait for the checks with gh pr checks --watch, then merge without it or leave the merge to the person.',
    check: judge('gh', GH_VALUED, (options) => {
      if (options.operands[0] !== 'pr') return undefined;
      if (options.has('admin')) return '--admin would merge without the required reviews and checks.';
      return options.has('auto') && '--auto would merge later, when nobody is looking.';
    }),
  },
  {
    id: 'gh/repo-delete',
    summary: 'gh repo delete',
    instead: LEAVE_IT,
    check: judge('gh', GH_VALUED, (options, command) => {
      const { method, path = '' } = githubRequest(command) ?? {};
      const deletes = method
        ? method === 'DELETE' && /^\/?repos\/[^/]+(\/[^/]+)?\/?$/.test(path)
        : says(options, 'repo delete');
      return deletes && 'This would delete a repository on GitHub, with its issues and pull requests.';
    }),
  },
  {
    id: 'gcloud/auth-revoke',
    summary: 'gcloud auth revoke',
    instead: 'To use another account, pass --account or run gcloud config set account.',
    check: judge(
      'gcloud',
      'project account configuration',
      (options) =>
        (says(options, 'auth revoke') || says(options, 'auth application-default revoke')) &&
        'This would revoke credentials, which only the person can get back.',
    ),
  },
  {
    id: 'terraform/destroy',
    summary: 'terraform destroy, and the same in OpenTofu and Terragrunt',
    instead: `Show what would go with terraform plan -destroy. ${LEAVE_IT}`,
    check: (scene) => {
      const calls = scene.commands.filter(({ program }) => isAmong(program, 'terraform tofu terragrunt'));
      const plans = new Set(
        calls.map(readTerraform).flatMap(([plan]) => (plan.has('destroy') ? plan.values('out') : [])),
      );
      return firstFinding(calls, (command) => {
        const [options, verb] = readTerraform(command);
        const undoes = options.has('destroy') || options.operands.some((file) => plans.has(file));
        const destroys = verb === 'destroy' || (verb === 'apply' && undoes);
        return destroys && !options.has('h help') && `${command.program} would destroy infrastructure.`;
      });
    },
  },
  {
    id: 'aws/s3-delete',
    summary: 'aws s3 rm --recursive, and rb --force',
    instead: `Show what would go with --dryrun. ${LEAVE_IT}`,
    check: judge('aws', 'profile region endpoint-url output include exclude', (options) => {
      const empties =
        (says(options, 's3 rm') && options.has('recursive')) || (says(options, 's3 rb') && options.has('force'));
      return empties && !options.has('dryrun') && 'This would delete everything under an S3 prefix.';
    }),
  },
];

function readTerraform({ args }: Command): [Options, verb?: string] {
  const options = new Options(args, {
    singleDash: true,
    valued: 'out var var-file target working-dir terragrunt-working-dir',
  });
  return [options, options.operands.find((word) => !isAmong(word, 'run run-all'))?.replace(/-all$/, '')];
}
