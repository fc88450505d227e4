import { chmodSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findOnPath } from '../../../lib/core/system/paths.ts';
import { sandbox } from '../../support/sandbox.ts';

const MANIFEST = '.claude/belay.sha256';
const FILES = { 'data/raw/a.csv': 'a,1\n', 'data/raw/2020/b c.csv': 'b,2\n', 'code/run.sh': '' };

const modeOf = (project, path) => statSync(project.path(path)).mode & 0o777;

function overwrite(project, path, content) {
  chmodSync(project.path(path), 0o644);
  project.write({ [path]: content });
}

test('sha256sum reads the manifest, whatever the names are', () => {
  const odd = { 'data/raw/back\\slash': '1', 'data/raw/new\nline': '2', 'data/raw/é (1).csv': '3' };
  const project = sandbox().project('p', { files: { ...FILES, ...odd, 'data/raw/.DS_Store': '' } });
  expect(project.belay('seal').stdout).toContain('Sealed 5 files');
  const [tool, ...args] = findOnPath('sha256sum', project.env) ? ['sha256sum'] : ['shasum', '-a', '256'];
  expect(project.run(tool, [...args, '-c', MANIFEST]).status).toBe(0);
  expect(project.belay('seal', '--check')).toMatchObject({ status: 0, stdout: 'The seal is intact: 5 files.\n' });
});

test('sealing removes write permission, and unsealing gives it back', () => {
  const project = sandbox().project('p', { files: FILES });
  project.belay('seal');
  expect([modeOf(project, 'data/raw/a.csv'), modeOf(project, 'code/run.sh')]).toEqual([0o444, 0o644]);
  expect(project.belay('seal', '--remove').stdout).toBe('Unsealed 2 files.\n');
  expect([modeOf(project, 'data/raw/a.csv'), project.has(MANIFEST)]).toEqual([0o644, false]);
  expect(project.belay('seal', '--check')).toMatchObject({ status: 1, stderr: expect.stringContaining('Nothing is') });
});

test('--check names each difference with a command that undoes it', () => {
  const project = sandbox().project('p', { files: { ...FILES, '.gitignore': '*.dta\n', 'data/raw/big.dta': 'x' } });
  expect(project.json('seal', '--backup', '../copies').notInGit).toEqual(['data/raw/big.dta']);
  rmSync(project.box.path('copies/data/raw/a.csv'));
  const { mtime } = statSync(project.path('data/raw/a.csv'));
  overwrite(project, 'data/raw/a.csv', 'a,9\n');
  utimesSync(project.path('data/raw/a.csv'), mtime, mtime);
  project.commit('The damage is committed too');
  rmSync(project.path('data/raw/big.dta'));
  overwrite(project, MANIFEST, '');

  const { status, stdout } = project.write({ 'data/raw/new.csv': '' }).belay('seal', '--check');
  expect(status).toBe(1);
  expect(stdout).toMatch(/a\.csv was changed.*git restore.*\n.*big\.dta was removed.*cp .*\n.*new\.csv was added/);
  for (const [, command] of stdout.matchAll(/back with: (.*)/g)) project.check(project.run('sh', ['-c', command]));
  expect(project.json('seal', '--check').differences).toEqual([{ path: 'data/raw/new.csv', kind: 'added' }]);
});

test('sealing again says what it accepts and keeps the earlier backup', () => {
  const project = sandbox().project('p', { files: FILES });
  project.belay('seal', '--backup', '../copies');
  overwrite(project, 'data/raw/a.csv', 'damaged');
  expect(project.json('seal', '--backup', '../copies')).toMatchObject({
    accepted: ['data/raw/a.csv'],
    notInGit: ['data/raw/a.csv'],
  });
  expect(project.run('sh', ['-c', 'cat ../copies/data/raw/a.csv.*']).stdout).toBe('a,1\n');
});

test('data behind a link is sealed, and a loop of links ends', () => {
  const box = sandbox().write({ 'disk/a.csv': '1' });
  const project = box.project('p', { files: { 'data/README.md': '' } });
  symlinkSync(box.path('disk'), project.path('data/raw'));
  symlinkSync('.', box.path('disk/loop'));
  expect(project.json('seal')).toMatchObject({ files: 1, notInGit: ['data/raw/a.csv'] });
});

test('globs and exceptions choose the files', () => {
  const config = '[guard]\nreadonly = ["./input (v1)/", "**/*.dta", "!input (v1)/notes.md", "/elsewhere"]';
  const files = { 'input (v1)/a': '', 'input (v1)/notes.md': '', 'x/y.dta': '', 'x/y.do': '' };
  const project = sandbox().project('p', { files, config });
  expect(project.belay('seal').stdout).toMatch(/Not sealed.*elsewhere/);
  expect(project.read(MANIFEST).replace(/^\w+ +/gm, '')).toBe('input (v1)/a\nx/y.dta\n');
});

test('a clone is checked against the committed manifest', () => {
  const box = sandbox();
  const project = box.project('p', { files: { ...FILES, '.gitignore': '2020/\n' } });
  project.belay('seal');
  project.commit('Seal');
  project.git('clone', '-q', '.', '../clone');
  const clone = box.at(box.path('clone')).write({ 'data/raw/a.csv': 'other' });
  clone.belay('trust');
  expect(clone.json('seal', '--check').differences).toEqual([
    { path: 'data/raw/2020/b c.csv', kind: 'missing' },
    { path: 'data/raw/a.csv', kind: 'changed' },
  ]);
});

test('bad input is refused with its cause', () => {
  const box = sandbox();
  expect(box.project('empty').belay('seal').stderr).toContain('no files under data/raw');
  const project = box.project('p', { files: FILES });
  expect(project.belay('seal', '--check', '--remove').status).toBe(2);
  expect(project.belay('seal', '--backup', 'data/raw/copies').stderr).toContain('cannot hold the backup');
  project.write({ [MANIFEST]: `${'0'.repeat(64)}  ../outside\n` });
  expect(project.belay('seal', '--check').stderr).toContain(`Line 1 of ${MANIFEST}`);
  expect(project.belay('seal', '--remove').status).toBe(0);
});
