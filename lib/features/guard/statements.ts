// What a database client is told to do, and which of that destroys data.
import { isAmong, Options } from '../../core/shell/options.ts';
import type { Command } from '../../core/shell/types.ts';

export interface Destruction {
  /** Completes "This would". */
  effect: string;
  isDatabase: boolean;
  target: string;
}

const CLIENTS =
  'psql pgcli mysql mariadb mycli sqlcmd clickhouse clickhouse-client cockroach usql snowsql cqlsh sqlite3 duckdb ' +
  'litecli mongo mongosh prisma wrangler turso supabase bq heroku';
const TEXT = /'[^']*'|--\s[^\n]*|\/\*[^]*?(?:\*\/|$)/g;
const NAME = String.raw`[\w."\x60[\]\uE000-]+`;
const DROP = new RegExp(
  String.raw`^drop (database|keyspace|schema|table|owned by) (?:if exists )?(${NAME}(?:, ?${NAME})*)`,
  'i',
);
const TRUNCATE = new RegExp(String.raw`^truncate (?:table )?(?:only )?(${NAME}(?:, ?${NAME})*)`, 'i');
const DELETE_ALL = new RegExp(
  String.raw`^delete from (?:only )?(${NAME})(?: (?:as )?\w+)?(?: where (?:1 ?= ?1|true|1))?(?: returning .*)?$`,
  'i',
);
const CREATE = new RegExp(String.raw`^create (?:temp(?:orary)? )?(?:database|schema|table) (${NAME})`, 'i');
const MONGO = /\.dropDatabase\(|\.drop\(\s*\)|\.(?:deleteMany|remove)\(\s*(?:\{\s*\}\s*)?\)/g;
const SCRATCH = /(^|[._"])(tmp|temp|scratch)([_"\d]|$)/i;

/** A client's statements, and the other words, which say what it connects to. */
export function sqlOf({
  program,
  args,
  stdin = '',
}: Command): { statements: string[]; connection: string[] } | undefined {
  const dropped = new Options(args, { valued: 'h host p port U username u user' }).operands;
  if (program === 'dropdb' || (/^(mysql|mariadb-)admin$/.test(program) && args.includes('drop')))
    return { statements: [`drop database ${dropped.at(-1) ?? 'it'}`], connection: [] };
  if (!isAmong(program, CLIENTS)) return undefined;
  const isStatement = (arg: string) => /[\s(]/.test(arg);
  const given = args.filter(isStatement).map((arg) => arg.replace(/^(--[\w-]+=|-[a-zA-Z]*?[ceqQ])/, ''));
  return { statements: [...given, stdin], connection: args.filter((arg) => !isStatement(arg)) };
}

/** It leaves out what the same statements created, what is named as scratch, and all if they are rolled back. */
export function destructionIn(texts: string[], schemaIsDatabase: boolean): Destruction[] {
  const statements = texts
    .flatMap((text) =>
      text
        .replace(TEXT, "''")
        .replace(/^\s*(''|[\\.][a-z].*)\s*$/gm, ';')
        .split(';'),
    )
    .map((statement) =>
      statement
        .replace(/\s+/g, ' ')
        .replace(/^( ?'')*| ?''( ?'')* ?$/g, '')
        .trim(),
    )
    .filter(Boolean);
  const says = (word: RegExp) => statements.some((statement) => word.test(statement));
  if (says(/^(begin|start transaction)\b/i) && says(/^rollback$/i) && !says(/^commit\b/i) && !schemaIsDatabase)
    return [];

  const created = new Set<string>();
  return statements.flatMap((statement): Destruction[] => {
    created.add(CREATE.exec(statement)?.[1] ?? '');
    const [, kind = '', dropped] = DROP.exec(statement) ?? [];
    const targets = (dropped ?? (TRUNCATE.exec(statement) ?? DELETE_ALL.exec(statement))?.[1])?.split(/, ?/) ?? [];
    const isDatabase = /database|keyspace/i.test(kind) || (schemaIsDatabase && /schema/i.test(kind));
    const effect = isDatabase
      ? 'drop a database'
      : kind
        ? 'drop tables with their data'
        : 'delete every row of a table';
    return [
      ...targets
        .filter((target) => !created.has(target) && !SCRATCH.test(target))
        .map((target) => ({ effect, isDatabase, target })),
      ...(statement.match(MONGO) ?? []).map(byMongo),
    ];
  });
}

function byMongo(call: string): Destruction {
  const isDatabase = call.startsWith('.dropDatabase');
  return { effect: isDatabase ? 'drop a database' : 'delete every document of a collection', isDatabase, target: '' };
}
