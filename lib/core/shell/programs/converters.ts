// Programs that turn one file into another, and what is assumed of a program that no table names.
import { Options } from '../options.ts';
import { writes, type Effects } from './effect.ts';

const OUTPUT =
  'out output outfile outdir out-file out-dir output-file output-dir output-path dest destination local-dir ' +
  'save-dir download-dir';
/** To these, `-o` is a switch that a file to read may follow. */
const O_IS_A_SWITCH = /grep$|^(ls|eza|exa|ack|nm|od|strings|lsof|hexdump|getfacl|objdump|test|\[)$/;

const looksLikePath = (value: string) => /^[^=./]*[./]/.test(value);

/** It is taken at its word when it is told where to put its output, or to work in place. */
export const namedOutput: Effects = ({ program, args }) => {
  const options = new Options(
    args.map((arg) => arg.replace(/^--\w+/, (name) => name.replaceAll('_', '-'))),
    { valued: OUTPUT },
  );
  // Only on its own, since `-info` need not be four options.
  const afterO = O_IS_A_SWITCH.test(program) ? [] : args.filter((_, at) => args[at - 1] === '-o');
  const edited = options.has('inplace in-place') ? options.operands : [];
  return writes([...options.values(OUTPUT), ...afterO, ...edited].filter(looksLikePath));
};

/** Writes to its second file, or else beside its first. */
export const pdfText: Effects = ({ args }) => {
  const valued = 'f l r x y W H enc eol opw upw';
  const [input = '', output] = new Options(args, { valued, singleDash: true }).operands;
  return writes([output ?? input.replace(/\.pdf$/i, '.txt')]);
};

export const mogrify: Effects = ({ args }) => {
  const options = new Options(args, { valued: 'path', singleDash: true });
  return writes(options.has('path') ? options.values('path') : options.operands);
};

export const exiftool: Effects = ({ args }) => {
  const options = new Options(args, { valued: 'o out tagsFromFile', singleDash: true });
  if (options.has('o out')) return writes(options.values('o out'));
  const setsTags = options.has('tagsFromFile') || args.some((arg) => /^-[\w:-]+[+^]?[=<]/.test(arg));
  return setsTags ? writes(options.operands) : [];
};

/** Its destination comes before its source. */
export const ogr2ogr: Effects = ({ args }) => {
  const valued = 'f of t_srs s_srs a_srs sql where select nln nlt lco dsco oo dialect clipsrc simplify';
  return writes(new Options(args, { valued, singleDash: true }).operands.filter(looksLikePath).slice(0, 1));
};
