// zsh is the default shell on macOS. Its own syntax is put into the bash that touches the same files.

type Rewrite = [pattern: RegExp, replace: (...groups: string[]) => string];

/** Heredocs, quotes, escapes and comments, in which nothing is syntax. */
const TEXT =
  /(?<!<)<<-?[ \t]*['"\\]?(\w+)['"]?([^\n]*)\n[^]*?(?:^\t*\1$|(?![^]))|'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|(?<!\S)#[^\n]*/gm;
const SUBSTITUTION = /\$\((?:[^()]|\([^()]*\))*\)/g;
const STAND_IN = /\uE003(\d+)\uE004/g;

/** bash reads this too, but as a write to a file named `!`, which nobody means. */
const CLOBBER: Rewrite[] = [[/(>&?)!/g, (operator) => `${operator} `]];

const NOT_BASH: Rewrite[] = [
  [/(>>|&>|>&)\|/g, (operator) => `${operator} `],
  [/&\|/g, () => '&'],
  [/(?<=\s)=\(/g, () => '<('],
  [
    /\bforeach (\w+) \(([^()]*)\)([^]*?)\bend\b/g,
    (name, words, body) => `for ${name} in ${words}; do ${body.replace(/^ *;/, '')} done`,
  ],
  // Qualifiers only narrow a glob. Those that run code, `e` and `+`, are left unreadable.
  [
    /(?<=[\w*?\]/})\uE004])\((?:#q)?(?:[-./@=*%^,:NDFUGMTnrwxRWXhtl]|[oO][nLlamcdN]|[amcLY][Mwhmsk]?[-+]?\d+|\[[-\d,]+\])+\)(?=[\s;&|)]|$)/g,
    () => '',
  ],
  [
    /(?<=[\w./*-])\(([\w.*-]+(?:\|[\w.*-]+)+)\)|\(([\w.*-]+(?:\|[\w.*-]+)+)\)(?=[\w./*])/g,
    (after, before) => `{${(after || before).replaceAll('|', ',')}}`,
  ],
  [/\bfor (\w+) \(([^()]*)\)[\s;]*do\b/g, (name, words) => `for ${name} in ${words}; do`],
  [
    /\bfor (\w+) \(([^()]*)\) *(\{[^{}]*\}|[^;\n]+)/g,
    (name, words, body) => `for ${name} in ${words}; do ${body}; done`,
  ],
  [/\} always \{/g, () => '}; {'],
  [/(?<=[^\s;&{]) +\}(?=[\s;&|)]|$)/g, () => '; }'],
];

export function withPlainRedirects(script: string): string {
  return />&?!/.test(script) ? rewritten(script, CLOBBER) : script;
}

/** For a script that does not parse as bash. */
export function asBash(script: string): string {
  return rewritten(script, NOT_BASH);
}

function rewritten(script: string, rewrites: Rewrite[]): string {
  const texts: string[] = [];
  const setAside = (text: string) => `\uE003${texts.push(text) - 1}\uE004`;
  const syntax = script.replace(TEXT, (text: string, _, restOfLine?: string) => {
    if (text.startsWith('"')) return setAside(text.replace(SUBSTITUTION, (inner) => rewritten(inner, rewrites)));
    if (restOfLine === undefined) return setAside(text);
    const body = text.indexOf('\n');
    return setAside(text.slice(0, body - restOfLine.length)) + restOfLine + setAside(text.slice(body));
  });
  return rewrites
    .reduce((text, [pattern, replace]) => text.replace(pattern, (_, ...groups: string[]) => replace(...groups)), syntax)
    .replace(STAND_IN, (_, index: string) => texts[Number(index)] ?? '');
}
