import { realPath } from '../system/files.ts';
import { isInside } from '../system/paths.ts';
import type { Facts } from './facts.ts';
import type { Scene } from './rule.ts';

const USUAL = ['/tmp', '/var/tmp', '/dev/shm'];
/** Where macOS keeps each user's temp folder, whatever TMPDIR says. */
const DARWIN = /^(?:\/private)?\/var\/folders\/[^/]+\/[^/]+\/T(?=\/|$)/;

export type Surroundings = Pick<Scene, 'facts' | 'project' | 'mainProject' | 'scratch'>;

/** The temp folder that a real path is in, or is. A project or a home that lives in one is not temporary. */
export function tempFolderOf({ facts, project, mainProject, scratch }: Surroundings, path: string): string | undefined {
  const folders = facts.ask('temp folders', ({ env }) =>
    [scratch, ...(env.TMPDIR?.startsWith('/') ? [env.TMPDIR] : []), ...USUAL].map(realPath),
  );
  const kept = [project, mainProject, homeOf(facts)];
  return [...folders, ...(DARWIN.exec(path) ?? [])].find(
    (folder) =>
      folder !== '/' && isInside(path, folder) && !kept.some((own) => isInside(path, own) && isInside(own, folder)),
  );
}

export function homeOf(facts: Facts): string {
  return facts.ask('home', ({ places }) => realPath(places.home));
}
