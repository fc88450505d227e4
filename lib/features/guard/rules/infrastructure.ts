// Rules against deleting what holds data: volumes, and resources in a cloud.
import { Options } from '../../../core/shell/options.ts';
import type { Command } from '../../../core/shell/types.ts';
import { firstFinding, type Rule } from '../../../core/verdict/rule.ts';
import { isForTests, LEAVE_IT, listenerFor } from '../phrases.ts';

const deletesVolumes = listenerFor({
  'docker podman nerdctl docker-compose podman-compose sail': [
    'volume rm|remove|prune',
    'down --v|volumes',
    'system prune --volumes',
    'system|machine reset',
  ],
  supabase: ['stop --no-backup'],
  ddev: ['delete --omit-snapshot|O'],
  colima: ['delete'],
});

const deletesResources = listenerFor({
  aws: [
    'rds|docdb|neptune delete-db-instance|delete-db-cluster|delete-db-*snapshot',
    'ec2 terminate-instances|delete-volume|delete-snapshot',
    'dynamodb delete-table|delete-backup',
    'cloudformation delete-stack|delete-stack-instances',
    'eks|ecs|redshift|kafka delete-cluster',
    'elasticache delete-cache-cluster|delete-replication-group',
    'efs|fsx delete-file-system',
    'opensearch|es delete-*domain',
    'lightsail delete-instance|delete-disk|delete-relational-database|delete-bucket',
    'elasticbeanstalk terminate-environment',
    's3api delete-bucket',
    'route53 delete-hosted-zone',
    'cognito-idp delete-user-pool',
    'kms schedule-key-deletion',
    'backup delete-backup-vault|delete-recovery-point',
    'ecr delete-repository --force',
    'secretsmanager delete-secret --force-delete-without-recovery',
  ],
  gcloud: [
    'instances|databases|clusters|disks|snapshots|backups|buckets|projects|deployments|tables delete',
    'run services delete',
    'storage rm --r|R|recursive',
    'firestore bulk-delete',
  ],
  gsutil: ['rm --r|R', 'rb'],
  bq: ['rm'],
  az: [
    'group|vm|vmss|disk|snapshot|aks|webapp|cosmosdb|redis|keyvault|acr|server|flexible-server|db|database delete !ad',
    'storage account|container|share delete',
    'storage blob delete-batch',
  ],
  azd: ['down'],
  'cdk aws-cdk cdktf': ['destroy'],
  pulumi: ['destroy|down', 'stack rm --f|force'],
  'serverless sls sst': ['remove'],
  'sam amplify copilot': ['delete'],
  eksctl: ['delete cluster'],
  heroku: ['pg:reset|apps:destroy|destroy|addons:destroy|addons:remove'],
  'fly flyctl': ['destroy', 'apps|volumes|volume|vol|postgres|pg delete|rm'],
  wrangler: ['d1|bucket|namespace|kv:namespace|project|vectorize delete', 'delete !secret|key|kv:key|object'],
  'vercel vc': ['remove|rm !env|alias|dns|certs|secrets|safe'],
  netlify: ['sites:delete'],
  railway: ['delete !variable|variables'],
  firebase: ['firestore:delete --r|recursive|all-collections', 'firestore:databases:delete', 'database:remove'],
  supabase: ['projects delete', 'storage rm --r|recursive'],
  'neon neonctl pscale': ['projects|databases|database delete'],
  turso: ['db|group destroy'],
  atlas: ['clusters|cluster delete'],
  'doctl hcloud linode-cli scw vultr-cli': [
    'droplet|server|linodes|instance|volume|volumes|databases|cluster|apps delete|rm|terminate',
  ],
  rclone: ['purge *:*', 'delete *:*'],
  'kubectl oc': ['delete pvc|pvc/*|pv|pv/*|persistentvolume*'],
});

const HOST_API =
  /^https:\/\/(backboard\.railway\.(app|com)|console\.neon\.tech|api\.((supabase|vercel|netlify|render|heroku|digitalocean|cloudflare|planetscale|linode|vultr)\.com|machines\.dev|fly\.io|hetzner\.cloud|turso\.tech))\//;
const HOLDS_DATA = '(?:app|bucket|cluster|database|droplet|instance|postgre|project|server|service|site|volume)s?';
const RESOURCE_ADDRESS = new RegExp(`/${HOLDS_DATA}/[^/]+/?$`);
const DELETING_MUTATION = new RegExp(String.raw`\b(${HOLDS_DATA}Delete|delete${HOLDS_DATA})\s*\(`, 'i');

const EMULATOR = /^(--endpoint-url=)?https?:\/\/(localhost|127\.0\.0\.1|localstack)\b/;

export const INFRASTRUCTURE_RULES: Rule[] = [
  {
    id: 'container/volumes',
    summary: 'deleting Docker or Podman volumes',
    instead: `Stop or recreate the containers and keep their volumes, as docker compose down does. Otherwise: ${LEAVE_IT}`,
    check: ({ commands }) =>
      firstFinding(commands, (command) => {
        const tool = deletesVolumes(command);
        return (
          tool &&
          !isForTests(command, command.args) &&
          `This ${tool} command would delete volumes, with the data in them.`
        );
      }),
  },
  {
    id: 'cloud/delete',
    summary: 'deleting a database, instance, bucket, stack or volume in a cloud or at a host',
    instead: LEAVE_IT,
    check: ({ commands }) =>
      firstFinding(commands, (command) => {
        const tool = deletesThroughApi(command) ? command.program : deletesResources(command);
        return (
          tool &&
          !command.args.some((arg) => EMULATOR.test(arg)) &&
          `This ${tool} command would delete a hosted resource, with its data.`
        );
      }),
  },
];

function deletesThroughApi({ program, args, stdin = '' }: Command): boolean {
  const address = program === 'curl' && args.find((arg) => HOST_API.test(arg));
  if (!address) return false;
  return new Options(args, { valued: 'X request' }).value('X request')?.toUpperCase() === 'DELETE'
    ? RESOURCE_ADDRESS.test(address)
    : [...args, stdin].some((text) => DELETING_MUTATION.test(text));
}
