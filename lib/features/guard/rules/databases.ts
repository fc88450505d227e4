// Rules against emptying a database, by a framework's command or by a statement.
import { join } from 'node:path';
import { isAmong, Options } from '../../../core/shell/options.ts';
import { isKnown, type Command } from '../../../core/shell/types.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { kindOf } from '../machine.ts';
import { isForTests, LEAVE_IT, listenerFor } from '../phrases.ts';
import { isOwn } from '../stakes/own-paths.ts';
import { isTemporary } from '../stakes/throwaway.ts';
import { destructionIn, sqlOf, type Destruction } from '../statements.ts';

const resets = listenerFor({
  prisma: ['migrate reset', 'db push --force-reset|accept-data-loss'],
  'drizzle-kit': ['push|push:* --force'],
  supabase: ['db reset'],
  artisan: ['migrate:fresh|migrate:refresh|migrate:reset|db:wipe'],
  console: ['doctrine:database:drop|doctrine:schema:drop|d:d:d --force|f', 'doctrine:fixtures:load !append'],
  'rails rake': [
    'db:reset|db:drop|db:drop:*|db:purge|db:purge:*|db:truncate_all|db:migrate:reset|db:schema:load|db:seed:replant',
    'db:migrate VERSION=0',
  ],
  'manage.py django-admin django': ['flush|reset_db|reset_schema', 'migrate * zero !plan|fake'],
  'alembic flask': ['downgrade base'],
  mix: ['ecto.reset|ecto.drop|ash.reset', 'ecto.rollback --all'],
  'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm': ['schema:drop|schema:fresh|migration:fresh'],
  'sequelize sequelize-cli': ['db:drop|db:migrate:undo:all'],
  knex: ['migrate:rollback --all'],
  ace: ['migration:fresh|migration:refresh|migration:reset|db:wipe|db:truncate'],
  'ef dotnet-ef': ['database drop', 'database update 0'],
  'diesel sqlx': ['database|db reset|drop'],
  flyway: ['clean'],
  liquibase: ['drop-all|dropAll'],
  'mvn mvnw gradle gradlew': ['flyway:clean|flywayClean|liquibase:dropAll'],
  'goose dbmate': ['reset|drop'],
  migrate: ['drop'],
  atlas: ['schema clean'],
  wp: ['db reset|drop|clean', 'site empty'],
  drush: ['sql-drop|sql:drop'],
  mongorestore: ['--drop'],
  // What a project's script does cannot be seen, but these names say it.
  'npm yarn pnpm bun make just task': [
    'db[:_-]reset|db[:_-]drop|db[:_-]wipe|reset[:_-]db|prisma:reset|migrate:reset|migrate:fresh',
  ],
});

const reset: Rule = {
  id: 'db/reset',
  summary: "a framework's command that resets a database, and flushing Redis",
  instead: `Add a migration that keeps the data, or point the command at a test database. Otherwise: ${LEAVE_IT}`,
  check: (scene) =>
    firstFinding(scene.commands, (command) => {
      const tool = flushesRedis(command) ? command.program : resets(command);
      if (!tool) return undefined;
      const reason = `This ${tool} command would wipe out data in the database.`;
      if (!isForTests(command, command.args)) return reason;
      return (
        tool === 'artisan' &&
        lacksTestSettings(scene, command) &&
        `${reason} With no .env.testing, Laravel uses the one in .env.`
      );
    }),
};

const dropDatabase: Rule = {
  id: 'sql/drop-database',
  summary: 'DROP DATABASE through a client, and dropdb',
  instead: `Create a database with a new name. Otherwise: ${LEAVE_IT}`,
  check: (scene) => destroying(scene, true),
};

const wipe: Rule = {
  id: 'sql/wipe',
  summary: 'DROP TABLE or SCHEMA, TRUNCATE, and DELETE without WHERE, through a client',
  instead: `Delete only the rows that you added, with a WHERE. Otherwise: ${LEAVE_IT}`,
  check: (scene) => destroying(scene, false),
};

export const DATABASE_RULES = [reset, dropDatabase, wipe];

function lacksTestSettings({ facts, project }: Scene, { args, env, cwd }: Command): boolean {
  if (env.DB_DATABASE || env.DB_CONNECTION || args.some((arg) => arg.startsWith('--database'))) return false;
  const folder = isKnown(cwd) ? cwd : project;
  const has = (name: string) => kindOf(facts, join(folder, name)) === 'file';
  return facts.ofTree({ best: false, worst: true }, () => has('.env') && !has('.env.testing'));
}

function flushesRedis({ program, args, stdin = '' }: Command): boolean {
  if (!isAmong(program, 'redis-cli valkey-cli keydb-cli')) return false;
  const [verb = ''] = new Options(args, { valued: 'h p a n u s r i user pass cacert cert key' }).operands;
  return /^\s*flush(all|db)\b/im.test(verb || stdin);
}

function destroying(scene: Scene, wholeDatabase: boolean) {
  return firstFinding(scene.commands, (command) => {
    const given = sqlOf(command);
    if (!given || new Options(command.args).has('help version')) return undefined;
    const counts = ({ isDatabase, target }: Destruction) =>
      isDatabase === wholeDatabase && !isForTests(command, isDatabase && target ? [target] : given.connection);
    const found = destructionIn(given.statements, /^m[ya]/.test(command.program)).find(counts);
    return found && !isOwnFile(scene, command) && `This would ${found.effect}.`;
  });
}

/** A client of database files changes none, or only one that is temporary or that the session made. */
function isOwnFile(scene: Scene, command: Command): boolean {
  if (command.elsewhere || !isAmong(command.program, 'sqlite3 duckdb')) return false;
  const path = scene.changes.find(({ by, inPlace }) => by === command && inPlace)?.path;
  return path === undefined || (path.startsWith('/') && (isTemporary(scene, path) || isOwn(scene, path)));
}
