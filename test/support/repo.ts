import { lstatSync, readdirSync, readFileSync, readlinkSync, utimesSync } from 'node:fs';
import { sandbox } from './sandbox.ts';

/** An opted-in repository with a session in it. Formatting is off, so that files stay as a test wrote them. */
export function setUp({ config = '', warm = false, onCleanup, ...options } = {}) {
  const box = sandbox({ warm, onCleanup }).personal('format.when = "never"\nnotify.desktop = false\n');
  const project = box.project('project', { config, ...options });
  return { box, project, session: project.session() };
}

export const head = (project) => project.git('rev-parse', 'HEAD');
export const subjects = (project) => project.git('log', '--format=%s').split('\n');
export const filesIn = (project, commit = 'HEAD') =>
  project.git('ls-tree', '-r', '-z', '--name-only', commit).split('\0').filter(Boolean);
export const changedIn = (project, commit = 'HEAD') =>
  project.git('show', '--format=', '--name-only', '--no-renames', commit).split('\n');

/** Newest first. */
export function snapshots(project) {
  return project
    .git('for-each-ref', '--sort=-refname', '--format=%(objectname)', 'refs/belay/snapshots')
    .split('\n')
    .filter(Boolean);
}

/** Every object that any ref reaches. */
export function reachable(project) {
  return project.git('rev-list', '--all', '--objects', '--no-object-names').split('\n');
}

export function backdate(path, minutes) {
  const time = new Date(Date.now() - minutes * 60_000);
  utimesSync(path, time, time);
}

/** Each working file's mode and content, by path. */
export function workingFiles(project, folder = '') {
  const entries = readdirSync(project.path(folder))
    .filter((name) => name !== '.git')
    .flatMap((name) => {
      const [path, stats] = [`${folder}${name}`, lstatSync(project.path(folder, name))];
      if (stats.isDirectory()) return Object.entries(workingFiles(project, `${path}/`));
      return [
        [
          path,
          `${stats.mode} ${stats.isSymbolicLink() ? readlinkSync(project.path(path)) : readFileSync(project.path(path), 'latin1')}`,
        ],
      ];
    });
  return Object.fromEntries(entries);
}
