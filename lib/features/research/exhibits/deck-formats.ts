import { extensionOf } from '../scripts/paths.ts';

interface Format {
  /** Comments, and code that is only shown. */
  hidden: RegExp;
  /** The first group that matches is the path. */
  includes: RegExp;
}

const LATEX_FIGURE = /\\include(?:graphics|svg)\*?(?:<[^>]*>)?(?:\s*\[[^\]]*\])*\s*\{((?:[^{}]|\{[^{}]*\})*)\}/;
const LATEX_INPUT = /\\(?:\w*input|include|subfile|estauto|estwide)\s*\{([^{}]*)\}|\\@*input +([^\s{}\\]+)/;
const HTML_FIGURE =
  /<(?:img|embed|object|section)\b[^<>]*?\s(?:src|data|data-src)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/;
const MARKDOWN_FIGURE = /!\[(?:[^[\]]|\[[^[\]]*\])*\]\(\s*(?:<([^>]*)>|([^)"\n]{0,300}?))(?:\s+"[^"]*")?\s*\)/;
const CHUNK_INCLUDE =
  /^[^#\n]*\binclude_graphics\(\s*(?:[\w:]*here\()?["']([^"']*\.\w+)["']|\{\{< *include +(\S+) *>\}\}/;
const IMAGE_DEFINITION = /^ {0,3}\[[^\]\n]+\]: +(\S+\.(?:png|svg|gif))\b/;

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'), 'gim');
const latex: Format = {
  hidden: anyOf(/(?<!\\)%.*/, /\\begin\{(comment|verbatim)\}[^]*?\\end\{\1\}/, /\\iffalse\b[^]*?\\fi\b/),
  includes: anyOf(LATEX_FIGURE, LATEX_INPUT),
};
const markdown: Format = {
  hidden: anyOf(/<!--[^]*?(?:-->|$(?![^]))/, /^(```+)[^]*?^\1/, /`[^`\n]+`/),
  includes: anyOf(MARKDOWN_FIGURE, IMAGE_DEFINITION, HTML_FIGURE, CHUNK_INCLUDE, LATEX_FIGURE, LATEX_INPUT),
};
const html: Format = { hidden: /<!--[^]*?(?:-->|$(?![^]))/g, includes: anyOf(HTML_FIGURE, MARKDOWN_FIGURE) };
export const FORMATS: Record<string, Format> = { tex: latex, md: markdown, qmd: markdown, rmd: markdown, html };

/** Whatever else LaTeX is given as input, it reads as LaTeX. */
export function formatOf(path: string): Format {
  return FORMATS[extensionOf(path)] ?? latex;
}
