import { isPattern } from '../../../core/shell/paths.ts';
import { isKnown, type FileEffect } from '../../../core/shell/types.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { kindOf } from '../machine.ts';
import { isAmongPaths, nameOf, projectPaths } from '../paths.ts';
import { howShared } from '../repository.ts';

/** Django, Prisma, Knex, Laravel, Ecto, EF Core and many more; Rails; Flyway; Liquibase; Alembic; Drizzle. */
const USUAL_FOLDER = /(?:^|\/)(?:[Mm]igrations?|db\/migrate|db\/changelog|alembic\/versions|drizzle)\/(.+)/;
/** A migration's file or folder carries its version. The code that runs them does not. */
const VERSIONED = /(^|\/)([VU]?\d|m\d{6}|Version\d|[0-9a-f]{12}_|\*)/;
const BOOKKEEPING = /(^|\/)(README[^/]*|__init__\.py|__pycache__\/.*|\.gitkeep)$|\.(md|pyc|test\.\w+|spec\.\w+)$/;

export const migration: Rule = {
  id: 'files/migration',
  summary: 'changes to a migration that may have been applied',
  instead: 'Add a new migration that makes the change.',
  check: (scene) =>
    firstFinding(scene.changes, (change) => {
      const { kind, path } = change;
      if (kind === 'touch' || !isKnown(path) || !isMigration(scene, change)) return undefined;
      const shared = (isPattern(path) || kindOf(scene.facts, path)) && howShared(scene.facts, path);
      return (
        shared && `${nameOf(scene, path)} is a migration that is already ${shared}, so a database may have run it.`
      );
    }),
};

function isMigration(scene: Scene, change: FileEffect): boolean {
  if (BOOKKEEPING.test(change.path)) return false;
  const isUsual = projectPaths(scene, change).some((path) => VERSIONED.test(USUAL_FOLDER.exec(path)?.[1] ?? ''));
  return isUsual || isAmongPaths(scene, change, scene.config.guard.migrations);
}
