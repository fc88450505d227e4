import { isAmong, Options } from '../options.ts';
import { fills, moves, writes, type Effects } from './effect.ts';

const TAR_VALUED = 'f file C directory T files-from X exclude-from exclude I use-compress-program b strip-components';

export const tar: Effects = ({ args }) => {
  const options = new Options(withDashes(args), { valued: TAR_VALUED });
  const folder = options.value('C directory') ?? '.';
  const members = options.operands.map((member) => (member.startsWith('/') ? member : `${folder}/${member}`));
  if (options.has('x extract get')) {
    if (options.has('O to-stdout')) return [];
    return (members.length > 0 && !options.has('strip-components') ? members : [folder]).flatMap(fills);
  }
  if (!options.has('c create r append u update A delete')) return [];
  return [...writes(options.values('f file')), ...(options.has('remove-files') ? moves(members) : [])];
};

/** In `tar czf a.tgz`, the first word is all options, and their values follow in order. */
function withDashes([first = '', ...rest]: string[]): string[] {
  if (first.startsWith('-')) return [first, ...rest];
  const options = first
    .split('')
    .flatMap((letter) => [`-${letter}`, ...(isAmong(letter, TAR_VALUED) ? rest.splice(0, 1) : [])]);
  return [...options, ...rest];
}

export const unzip: Effects = ({ args }) => {
  const options = new Options(args, { valued: 'd P' });
  return options.has('l t p c v z Z') ? [] : fills(options.value('d') ?? '.');
};

export const zip: Effects = ({ args }) => {
  const options = new Options(args, { valued: 'x i P b n t O out' });
  const [archive = '', ...members] = options.operands;
  if (args.includes('-sf')) return [];
  return [...writes([options.value('O out') ?? archive]), ...(options.has('m move') ? moves(members) : [])];
};

export const sevenZip: Effects = ({ args }) => {
  const options = new Options(args, { attached: 'o p x i t m s' });
  const [verb = '', archive = ''] = options.operands;
  if (isAmong(verb, 'x e')) return args.includes('-so') ? [] : fills(options.value('o') || '.');
  return isAmong(verb, 'a u d rn') ? writes([archive]) : [];
};

export const unrar: Effects = ({ args }) => {
  const [verb = '', , ...rest] = new Options(args).operands;
  return isAmong(verb, 'x e') ? fills(rest.at(-1) ?? '.') : [];
};

const SUFFIXES: Record<string, string> = {
  bzip2: '.bz2',
  pbzip2: '.bz2',
  xz: '.xz',
  lzma: '.lzma',
  compress: '.Z',
  zstd: '.zst',
  lz4: '.lz4',
  brotli: '.br',
};

/** Writes its result beside each file, and removes the file unless it `keeps` it. */
export function compressor(keeps: boolean): Effects {
  return ({ program, args }) => {
    const options = new Options(args, { valued: 'S suffix o output T threads p' });
    if (options.has('c stdout to-stdout t test l list')) return [];
    const unpacks = program.includes('un') || options.has('d decompress');
    const beside = (path: string) =>
      unpacks ? path.replace(/\.\w+$/, '') : path + (options.value('S suffix') ?? SUFFIXES[program] ?? '.gz');
    const removes = keeps ? options.has('rm') : !options.has('k keep');
    const results = options.has('o output') ? options.values('o output') : options.operands.map(beside);
    return [...(removes ? moves(options.operands) : []), ...writes(results)];
  };
}
