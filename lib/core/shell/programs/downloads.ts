import { basename } from 'node:path';
import { Options } from '../options.ts';
import { fills, isRemote, landings, moves, writes, type Effects } from './effect.ts';

const CURL_VALUED =
  'o output output-dir D dump-header c cookie-jar H header d data data-raw data-binary F form X request u user A ' +
  'user-agent e b T w m x K C r retry max-time connect-timeout';

const fileOf = (url: string) => basename(url.replace(/[?#].*/, ''));

export const curl: Effects = ({ args }) => {
  const options = new Options(args, { valued: CURL_VALUED });
  const folder = options.value('output-dir');
  const names = [
    ...options.values('o output'),
    ...(options.has('O remote-name remote-name-all') ? options.operands.map(fileOf) : []),
  ];
  return writes([
    ...names.map((name) => (folder ? `${folder}/${name}` : name)),
    ...options.values('D dump-header c cookie-jar'),
  ]);
};

export const wget: Effects = ({ args }) => {
  const valued = 'O output-document P directory-prefix o output-file a i t T U e header user password';
  const options = new Options(args, { valued });
  if (options.has('spider')) return [];
  const files = options.values('O output-document');
  return [
    ...(files.length > 0 ? writes(files) : fills(options.value('P directory-prefix') ?? '.')),
    ...writes(options.values('o output-file a')),
  ];
};

/** A client whose `download` subcommand takes its folder by one of these options. */
export function downloadsInto(names: string): Effects {
  return ({ args }) =>
    args.includes('download') ? fills(new Options(args, { valued: names }).value(names) ?? '.') : [];
}

/** `aws s3 cp`, `gsutil rsync`, `docker cp` and the like, as far as they touch this machine. */
export const cloudCopy: Effects = (command, known) => {
  const options = new Options(command.args, { valued: 'profile region exclude include endpoint-url acl n c x' });
  const verb = options.operands.slice(0, 2).findIndex((word) => /^(cp|mv|sync|rsync|copy|copyto|move)$/.test(word));
  const [source, target] = options.operands.slice(verb + 1);
  if (verb < 0 || !source || !target || options.has('dryrun dry-run')) return [];
  const isMove = /^(mv|move)$/.test(options.operands[verb] ?? '') && !isRemote(source);
  const isTree = /sync|^copy$|^move$/.test(options.operands[verb] ?? '') || options.has('recursive');
  const arrivals = isRemote(target) ? [] : isTree ? fills(target) : landings([source], target, command, known);
  return isMove ? [...moves([source]), ...arrivals] : arrivals;
};
