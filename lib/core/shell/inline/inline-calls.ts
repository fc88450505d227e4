// The functions of Python, R, Node, Julia, Ruby and Perl that build paths, change files or run commands.
import { basename, dirname } from 'node:path';
import { byName } from '../options.ts';
import { moves, writes } from '../programs/effect.ts';
import { UNKNOWN, type Effect } from '../types.ts';
import { builderNamed, filled } from './built-paths.ts';

export interface Call {
  /** The value before the dot, for a method. */
  self: string;
  args: string[];
  named: Map<string, string>;
  /** It follows one of R's pipes, which supplies its first argument. */
  isPiped?: boolean;
}

/** What a call does: the value that it gives, the files it changes, a command that it runs or a folder it moves to. */
export interface Result {
  value?: string;
  effects?: Effect[];
  command?: string;
  cwd?: string;
}

type Meaning = (call: Call) => Result;

/** Separates the items of a list. */
export const ITEM = '\0';

export const TRUE = /^(true|True|TRUE|T)$/;

const PATH_NAMES = 'file path filename fname con sink path_or_buf excel_writer fp dst to'.split(' ');

const pathOf = ({ args, named }: Call, position: number) =>
  PATH_NAMES.map((name) => named.get(name)).find(Boolean) ?? args[position] ?? UNKNOWN;
const change = (kind: Effect['kind'], path: string, recursive = false): Result => ({
  effects: path.split(ITEM).map((one) => ({ kind, path: one, recursive })),
});
const writesArgument =
  (position: number): Meaning =>
  (call) =>
    change('write', pathOf(call, position));
const renames = (from: string, to: string): Result => ({ effects: [...moves([from]), ...writes([to])] });
const isRecursive = ({ named }: Call) => TRUE.test(named.get('recursive') ?? '');

/** What a function does, by its dotted name or its last name, which matches after any dot. */
export function meaningOf(name: string): Meaning | undefined {
  const build = builderNamed(name);
  return build ? ({ args, named }) => ({ value: build(args, named.get('sep')) || '.' }) : meaningNamed(name);
}

/** `.name` is a method of a path. */
const meaningNamed = byName<Meaning>({
  'sorted list glob.glob iglob Sys.glob globSync': ({ args }) => ({ value: args[0] }),
  '.joinpath': ({ self, args }) => ({ value: [self, ...args].join('/') }),
  '.format': ({ self, args }) => ({ value: filled(self, /\{[^{}]*\}/g, args) }),
  '.resolve .absolute .as_posix': ({ self }) => ({ value: self }),
  'getcwd getwd cwd pwd': () => ({ value: '.' }),
  c: ({ args }) => ({ value: args.join(ITEM) }),
  dirname: ({ args: [path = UNKNOWN] }) => ({ value: path === UNKNOWN ? path : dirname(path) }),
  basename: ({ args: [path = UNKNOWN] }) => ({ value: basename(path) }),
  '.glob .iterdir': ({ self, args }) => ({ value: `${self}/${args[0] ?? '*'}` }),
  '.rglob': ({ self, args }) => ({ value: `${self}/**/${args[0] ?? '*'}` }),
  '.with_suffix': ({ self, args }) => ({ value: self.replace(/(\.\w+)?$/, () => args[0] ?? '') }),
  '.with_name': ({ self, args }) => ({ value: `${dirname(self)}/${args[0]}` }),
  'list.files': (call) => ({ value: call.named.has('full.names') ? `${pathOf(call, 0)}/*` : UNKNOWN }),
  'chdir setwd': ({ args }) => ({ cwd: args[0] }),

  'open openSync file gzfile ZipFile File': (call) =>
    /^(?:[wax][bt+]*(?::\w+)?|r[bt]?\+b?)$/.test(call.named.get('mode') ?? call.named.get('open') ?? call.args[1] ?? '')
      ? change('write', pathOf(call, 0))
      : {},
  '.open': ({ self, args, named }) => (/[wax+]/.test(named.get('mode') ?? args[0] ?? '') ? change('write', self) : {}),
  '.write_text .write_bytes .touch .mkdir': ({ self }) => change('write', self),
  '.unlink .rmdir': ({ self }) => change('delete', self),
  '.rename': ({ self, args }) => renames(self, args[0] ?? UNKNOWN),
  '.replace': ({ self, args: [old = '', next] }) =>
    next === undefined ? renames(self, old) : { value: self.replace(old, () => next) },
  ['to_csv to_parquet to_excel to_json to_pickle to_feather to_stata to_hdf to_latex to_html to_markdown to_file ' +
  'to_netcdf write_excel write_ipc sink_csv sink_parquet savefig savetxt savez savez_compressed np.save ' +
  'numpy.save imwrite ExcelWriter writeFile writeFileSync appendFile appendFileSync createWriteStream truncate ' +
  'truncateSync outputFileSync Bun.write writeTextFile File.write CSV.write ggsave png pdf svg jpeg sink file.create']:
    writesArgument(0),
  // In a pipe the data is not among the arguments, and the path comes first.
  ['write.csv write.csv2 write.table write.dta write.xlsx write_csv write_csv2 write_tsv write_delim write_rds ' +
  'write_dta write_sav write_xlsx write_json write_feather write_lines fwrite saveRDS write_parquet st_write export']: (
    call,
  ) => change('write', pathOf(call, Math.min(call.args.length - 1, 1))),
  ['shutil.copy copy2 copyfile copytree copyFile copyFileSync cpSync file.copy file_copy urlretrieve download.file ' +
  'unpack_archive joblib.dump torch.save write_table']: writesArgument(1),
  // With nothing but its text, it prints.
  writeLines: (call) => change('write', pathOf(call, call.isPiped ? 0 : 1)),
  extractall: writesArgument(0),
  'unzip untar': ({ named }) => change('write', named.get('exdir') ?? UNKNOWN),
  'fileinput.input FileInput': (call) => (TRUE.test(call.named.get('inplace') ?? '') ? writesArgument(0)(call) : {}),
  // R names its file. Images, workbooks and models take it first.
  save: ({ args, named }) => change('write', named.get('file') ?? args[0] ?? UNKNOWN),
  'cat dput capture.output': (call) => change('write', call.named.get('file') ?? UNKNOWN),
  'os.rename os.replace shutil.move fs.rename renameSync file.rename file_move File.rename FileUtils.mv': (call) =>
    renames(call.args[0] ?? call.named.get('from') ?? UNKNOWN, pathOf(call, 1)),
  'os.remove unlink unlinkSync file.remove file_delete File.delete rm rmSync rmdirSync Deno.remove': (call) =>
    change('delete', pathOf(call, 0), isRecursive(call)),
  'rmtree remove_tree dir_delete rm_rf rm_r rimrafSync removeSync': (call) => change('delete', pathOf(call, 0), true),
  ['system popen subprocess.run subprocess.call check_call check_output Popen getoutput execSync child_process.exec']:
    ({ args }) => ({
      command: args[0],
    }),
  'system2 spawnSync execFileSync': ({ args }) => ({ command: args.slice(0, 2).join(ITEM) }),
});
