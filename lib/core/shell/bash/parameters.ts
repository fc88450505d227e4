import { isPattern, patternSource } from '../paths.ts';
import { isKnown, UNKNOWN } from '../types.ts';
import type { ParameterExpansionPart, ParameterOperation, Word } from './syntax.ts';
import { lookUp, type Context } from './trace.ts';

type Expand = (word: Word) => string;

/** Any number will do for these, and a number cannot lead out of a folder. */
const NUMBERS = new Set(['$', '!', '?', '#', 'RANDOM', 'BASHPID', 'PPID', 'UID', 'EUID', 'SECONDS', 'LINENO']);
const LONGEST_EDITED = 256;

/** An unset variable is unknown rather than empty, since the agent's shell may have more than the hook's. */
export function plainParameter(name: string, context: Context): string[] {
  return valuesOf(name, undefined, context) ?? [UNKNOWN];
}

/** The values of `${…}`: several for `${list[@]}`, otherwise one. */
export function expandParameter(part: ParameterExpansionPart, context: Context, expand: Expand): string[] {
  const { parameter, index, operation, prefix } = part;
  const values = valuesOf(parameter, index && expand(index), context);
  const result = operation ? operate(operation, values, expand) : values;
  return (!prefix && result) || [UNKNOWN];
}

function valuesOf(name: string, index: string | undefined, context: Context): string[] | undefined {
  if (NUMBERS.has(name)) return ['1'];
  if (name === '@' || name === '*') return lookUp('@', context);
  if (/^[1-9]\d*$/.test(name)) return valuesOf('@', undefined, context)?.[Number(name) - 1]?.split('\0');
  const values = lookUp(name, context);
  if (!values || index === '@' || index === '*') return values;
  return [values.at(Number(index ?? 0))].map((value) =>
    /^-?\d+$/.test(index ?? '0') && value !== undefined ? value : UNKNOWN,
  );
}

function operate(operation: ParameterOperation, values: string[] | undefined, expand: Expand): string[] | undefined {
  switch (operation.type) {
    case 'Default': {
      const { operator } = operation;
      const operand = [expand(operation.operand)];
      const isSet = values !== undefined && !(operator.startsWith(':') && values.join('') === '');
      if (operator.endsWith('+')) return isSet ? operand : [''];
      return isSet || operator.endsWith('?') ? values : operand;
    }
    case 'Remove': {
      const pattern = expand(operation.operand);
      const longest = operation.operator.length === 2;
      const source = patternSource(pattern, longest);
      const rest = longest ? '(.*?)' : '(.*)';
      const whole = operation.operator.startsWith('#') ? `^${source}(.*)$` : `^${rest}${source}$`;
      return edit(values, pattern, (value) => value.replace(new RegExp(whole, 's'), '$1'));
    }
    case 'Replace': {
      const { operator } = operation;
      const [pattern, replacement] = [expand(operation.pattern), expand(operation.replacement)];
      const source = `${operator === '/#' ? '^' : ''}${patternSource(pattern, true)}${operator === '/%' ? '$' : ''}`;
      return edit(values, pattern, (value) =>
        value.replace(new RegExp(source, operator === '//' ? 'gs' : 's'), () => replacement),
      );
    }
    case 'Slice':
      for (const word of [operation.offset, operation.length]) if (word) expand(word);
      return undefined;
    default:
      return undefined;
  }
}

function edit(values: string[] | undefined, pattern: string, change: (value: string) => string): string[] | undefined {
  const isSimple = isKnown(pattern) && !pattern.includes('[') && pattern.split('*').length <= 3;
  if (!isSimple || pattern.length > LONGEST_EDITED) return undefined;
  return values?.map((value) => {
    if (value.length > LONGEST_EDITED) return UNKNOWN;
    // Cutting a glob's own star would leave nothing of the names that it stands for.
    return change(value) || (isPattern(value) ? UNKNOWN : '');
  });
}
