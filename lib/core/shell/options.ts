/** Option names are written without dashes and separated by spaces. One letter is a short option. */
export interface Syntax {
  /** Options that take a value, attached or as the next word. */
  valued?: string;
  /** Short options whose value, if any, is the rest of their word, as in `-i.bak`. */
  attached?: string;
  /** Options end at the first operand, as they do for a wrapper or an interpreter. */
  inOrder?: boolean;
  /** A single dash starts a long option, as in Go programs. */
  singleDash?: boolean;
}

/** A command's arguments, read as getopt would. In a query, `hard~` also matches abbreviations such as `--har`. */
export class Options {
  readonly operands: string[] = [];
  /** How many operands came before `--`, if it is there. */
  beforeDashes?: number;
  readonly #given: [name: string, value: string, isLong?: boolean][] = [];

  constructor(args: readonly string[], syntax: Syntax = {}) {
    let ended = false;
    for (let index = 0; index < args.length; index++) {
      const arg = args[index] ?? '';
      if (ended || arg === '-' || !arg.startsWith('-')) {
        this.operands.push(arg);
        ended ||= Boolean(syntax.inOrder);
      } else if (arg === '--') {
        this.beforeDashes = this.operands.length;
        ended = true;
      } else {
        const next = () => args[++index] ?? '';
        if (arg.startsWith('--') || syntax.singleDash) this.#readLong(arg, syntax, next);
        else this.#readShort(arg, syntax, next);
      }
    }
  }

  /** Whether any of the options is there, and not switched off by `=false`. */
  has(names: string): boolean {
    return this.values(names).some((value) => value !== 'false');
  }

  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }

  values(names: string): string[] {
    const wanted = names.split(' ');
    const isWanted = (name: string, isLong?: boolean) =>
      wanted.some((one) => (one.endsWith('~') ? isLong && name !== '' && one.startsWith(name) : one === name));
    return this.#given.filter(([name, , isLong]) => isWanted(name, isLong)).map(([, value]) => value);
  }

  #readLong(arg: string, { valued }: Syntax, next: () => string): void {
    const [name = '', ...value] = arg.replace(/^--?/, '').split('=');
    this.#given.push([name, value.length === 0 && isAmong(name, valued) ? next() : value.join('='), true]);
  }

  #readShort(arg: string, { valued, attached }: Syntax, next: () => string): void {
    for (let at = 1; at < arg.length; at++) {
      const letter = arg.charAt(at);
      const takesValue = isAmong(letter, valued);
      if (takesValue || isAmong(letter, attached)) {
        this.#given.push([letter, arg.slice(at + 1).replace(/^=/, '') || (takesValue ? next() : '')]);
        return;
      }
      this.#given.push([letter, '']);
    }
  }
}

/** Whether `name` is in a list that is separated by spaces. */
export function isAmong(name: string, names = ''): boolean {
  return name !== '' && !name.includes(' ') && ` ${names} `.includes(` ${name} `);
}

/** Looks up the rows of a table whose keys each list several names. It is indexed at first use. */
export function byName<Row>(table: Record<string, Row>): (name: string) => Row | undefined {
  let rows: Map<string, Row> | undefined;
  return (name) => {
    rows ??= new Map(
      Object.entries(table).flatMap(([names, row]) => names.split(' ').map((one) => [one, row] as const)),
    );
    return rows.get(name);
  };
}
