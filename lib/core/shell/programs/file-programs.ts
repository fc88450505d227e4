// What programs do to the files that their arguments name.
import { byName, Options, type Syntax } from '../options.ts';
import type { Command, Effect, Folders } from '../types.ts';
import { compressor, sevenZip, tar, unrar, unzip, zip } from './archives.ts';
import { exiftool, mogrify, namedOutput, ogr2ogr, pdfText } from './converters.ts';
import { copier, gitFiles, makeFolders, remove, rsync } from './copies.ts';
import { fileDatabase, psql } from './databases.ts';
import { cloudCopy, curl, downloadsInto, wget } from './downloads.ts';
import { awk, perl, sed } from './editors.ts';
import { applyPatch } from './edits.ts';
import { moves, writes, type Effects } from './effect.ts';
import { findActions } from './find.ts';

/** Writes the files that these options name. */
const output =
  (names: string): Effects =>
  ({ args }) =>
    writes(new Options(args, { valued: names }).values(names));

/** Writes its operands from the nth on, or only with one of the options in `when`. */
const edits =
  (syntax: Syntax & { from?: number; when?: string; unless?: string; replaces?: boolean } = {}): Effects =>
  ({ args }) => {
    const options = new Options(args, syntax);
    const isEditing = (!syntax.when || options.has(syntax.when)) && !options.has(syntax.unless ?? '');
    return isEditing ? writes(options.operands.slice(syntax.from ?? 0), { inPlace: !syntax.replaces }) : [];
  };

const attributes: Effects = ({ args }) => {
  // `chmod -w` names a mode, not an option.
  const options = new Options(args.map((arg) => arg.replace(/^-(?=[rwxXst]+$)/, 'a-')));
  const paths = options.operands.slice(options.has('reference') ? 0 : 1);
  return paths.map((path) => ({ kind: 'touch', path, recursive: options.has('R recursive~') }));
};

const effectsNamed = byName<Effects>({
  'rm grm unlink rmdir srm': remove,
  'rimraf del-cli': ({ args }) => new Options(args).operands.map((path) => ({ kind: 'delete', path, recursive: true })),
  'trash trash-put': ({ args }) => moves(new Options(args).operands),
  'find gfind': ({ args }) =>
    findActions(args).flatMap(({ action, paths }) =>
      (action === 'delete' ? paths : []).map((path) => ({ kind: 'delete', path })),
    ),
  'cp gcp ditto': copier('copy', 't target-directory S suffix'),
  'mv gmv': copier('move', 't target-directory S suffix'),
  ln: copier('link', 't target-directory S suffix'),
  install: copier('copy', 't target-directory m mode o owner g group S suffix'),
  scp: copier('copy', 'P i o F l c J S'),
  rsync,
  git: gitFiles,
  mkdir: makeFolders,
  touch: ({ args }) =>
    new Options(args, { valued: 'd t r date reference' }).operands.map((path) => ({ kind: 'touch', path })),
  'chmod chown chgrp chattr chflags': attributes,
  'tee sponge': ({ args, stdin }) => {
    const options = new Options(args);
    return writes(options.operands, { text: stdin, partial: options.has('a append') });
  },
  dd: ({ args }) => writes(args.filter((arg) => arg.startsWith('of=')).map((arg) => arg.slice(3))),
  'truncate fallocate shred': edits({ valued: 's size r reference l length o offset n iterations', replaces: true }),
  'sed gsed': sed,
  'perl ruby': perl,
  'awk gawk mawk': awk,
  'ed ex vi vim nvim nano emacs': edits({ valued: 'c S u cmd', unless: 'R' }),
  'dos2unix unix2dos mac2unix': (command, known) =>
    edits({ valued: 'c', unless: 'i info O to-stdout', from: command.args.includes('-n') ? -1 : 0 })(command, known),
  'optipng jpegoptim': edits(),
  mogrify,
  exiftool,
  ogr2ogr,
  pdftotext: pdfText,
  'recode rename perl-rename': edits({ from: 1, unless: 'n nono no-act dry-run' }),
  sd: edits({ from: 2, unless: 'p preview' }),
  yq: edits({ from: 1, when: 'i inplace in-place' }),
  mlr: edits({ from: -1, when: 'I' }),
  'prettier gofmt shfmt biome': edits({ when: 'w write', valued: 'config ignore-path parser log-level' }),
  'eslint stylelint': edits({ when: 'fix', valued: 'c config ext' }),
  'clang-format autopep8 yapf': edits({ when: 'i in-place' }),
  'black isort rustfmt': edits({ unless: 'check check-only diff', valued: 'config exclude l line-length' }),
  'uniq xxd': edits({ from: 1, valued: 'f s w l c g', replaces: true }),
  split: edits({ from: 1, valued: 'a b C l n t bytes lines number suffix-length' }),
  'convert magick ffmpeg': ({ args }) =>
    args[0] === 'identify' || args.at(-2) === '-i' ? [] : writes(args.slice(1).slice(-1)),
  kaggle: downloadsInto('p path'),
  gh: downloadsInto('D dir O output'),
  aria2c: output('d dir'),
  gdown: output('O output'),
  'echo printf grep egrep rg ag': () => [],
  'apply_patch applypatch': applyPatch,
  patch: ({ args }) => {
    const options = new Options(args, { valued: 'p i o d input output directory strip' });
    return options.has('dry-run')
      ? []
      : writes([options.value('o output') ?? options.operands[0] ?? options.value('d directory') ?? '']);
  },
  'sort gsort shuf iconv pandoc xsv qsv csvtk base64 gpg age xmllint gcc cc clang': output('o output'),
  csplit: output('f prefix'),
  'pg_dump pg_dumpall': output('f file'),
  openssl: ({ args }) => writes(new Options(args, { valued: 'out keyout', singleDash: true }).values('out keyout')),
  'sqlite3 duckdb': fileDatabase,
  psql,
  'tar gtar bsdtar': tar,
  unzip,
  unrar,
  zip,
  '7z 7za 7zz': sevenZip,
  'gzip gunzip pigz unpigz bzip2 bunzip2 pbzip2 xz unxz lzma unlzma compress uncompress bgzip': compressor(false),
  'zstd unzstd lz4 brotli': compressor(true),
  curl,
  wget,
  'aws gsutil gcloud rclone docker kubectl': cloudCopy,
});

export function effectsOf(command: Command, known: Folders): Effect[] {
  return command.args.includes('--help') ? [] : (effectsNamed(command.program) ?? namedOutput)(command, known);
}
