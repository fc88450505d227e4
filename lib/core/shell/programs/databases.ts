// The files that database clients change.
import { Options } from '../options.ts';
import { writes, type Effects } from './effect.ts';

const CHANGE = /(?:^|;)[ \t]*(?:insert|update|delete|drop|alter|create(?! temp)|replace|vacuum|\.import)\b/im;
const EXPORT = /\b(?:TO|INTO|EXPORT DATABASE)\s+'([^']+)'|^\.(?:output|once|backup|save)\s+(\S+)/gim;

export const fileDatabase: Effects = ({ args, stdin = '' }) => {
  const options = new Options(args, { valued: 'c s cmd f separator init newline nullvalue', singleDash: true });
  const [file = ':memory:', ...statements] = options.operands;
  const sql = [...options.values('c s cmd'), ...statements, stdin].join('\n');
  const isChanged = file !== ':memory:' && !options.has('readonly') && CHANGE.test(sql);
  return [...writes(isChanged ? [file] : [], { inPlace: true }), ...writes(exportsIn(sql))];
};

export const psql: Effects = ({ args, stdin = '' }) => {
  const options = new Options(args, { valued: 'c command o output L log-file d h p U f v F P' });
  const sql = [...options.values('c command'), stdin].join('\n');
  return writes([...options.values('o output L log-file'), ...(/\bcopy\b/i.test(sql) ? exportsIn(sql) : [])]);
};

function exportsIn(sql: string): string[] {
  return [...sql.matchAll(EXPORT)].map(([, quoted, bare]) => quoted ?? bare ?? '');
}
