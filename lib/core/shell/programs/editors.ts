// Stream editors, whose first operand is their script unless an option gives that.
import { Options, type Syntax } from '../options.ts';
import { writes, type Effects } from './effect.ts';

interface Editor extends Syntax {
  /** The options that give the script. */
  script: string;
  isInPlace: (options: Options) => boolean;
  /** Finds the files that the script itself writes. */
  ownOutput?: RegExp;
}

const REPLACEMENT = /\bs([/#|,@]).{0,4000}?\1(.{0,4000}?)\1/;

export const sed = editor({
  script: 'e f expression file',
  valued: 'e f expression file l',
  attached: 'i I',
  isInPlace: (options) => options.has('i I in-place~'),
  ownOutput: /(?:^|[;/\d$])g?w +(\S+)$/gm,
});

export const perl = editor({
  script: 'e E',
  valued: 'e E',
  attached: 'i I M m F r',
  inOrder: true,
  isInPlace: (options) => options.has('i'),
});

export const awk = editor({
  script: 'f file e source',
  valued: 'i include f file e source v F',
  isInPlace: (options) => options.values('i include').includes('inplace'),
  ownOutput: /\bprintf?\b[^;{}\n]{0,400}?>>? *\(?"([^"]+)"/g,
});

function editor({ script, isInPlace, ownOutput, ...syntax }: Editor): Effects {
  return ({ args }) => {
    const options = new Options(args, syntax);
    // BSD sed takes the backup's suffix as a word of its own.
    const operands = options.operands.filter((operand, at) => at > 0 || !/^(\.(bak|orig|old|tmp))?$/.test(operand));
    const code = options.has(script) ? options.values(script).join('\n') : (operands.shift() ?? '');
    const written = ownOutput ? [...code.matchAll(ownOutput)].map(([, path = '']) => path) : [];
    const edited = isInPlace(options) ? operands : [];
    return [...writes(written), ...writes(edited, { text: REPLACEMENT.exec(code)?.[2], partial: true })];
  };
}
