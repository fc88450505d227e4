import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { hasTool, sandbox } from '../../support/sandbox.ts';
import { CLEAN, RAW, STUDIES, studyIn, TABLE } from './pipelines.ts';

/** PDFs are dated to the second. */
const nextSecond = () => sleep(1000);
const everyFile = (project) =>
  project.run('sh', ['-c', 'find . -name .git -prune -o -type f -exec ls -il {} + -exec cksum {} +']).stdout;

function withTemp(box) {
  mkdirSync(box.path('temp'));
  box.env.TMPDIR = box.path('temp');
  return box;
}

function shellStudy(script, files = {}, pipeline = '"run.sh"') {
  const all = { 'run.sh': script, [RAW]: '1\n', 'out/t.tex': '1\n', 'exhibits.md': '- out/t.tex\n', ...files };
  return withTemp(sandbox()).project('study', { files: all, config: `[research]\npipeline = ${pipeline}` });
}

describe.each(STUDIES)('$language', (study) => {
  const built = (options) => {
    const project = studyIn(withTemp(sandbox()), study, options);
    project.check(project.run('sh', ['-c', study.build]));
    return project;
  };

  test('all comes out the same, whatever dates are in it, and nothing is touched or left', async () => {
    const project = built();
    const before = everyFile(project);
    await nextSecond();
    expect(project.belay('exhibits', '--rebuild')).toMatchObject({
      status: 0,
      stdout: `same       ${study.figure}\nsame       ${TABLE}\n2 of 2 exhibits came out the same.\n`,
    });
    expect(everyFile(project)).toBe(before);
    expect(readdirSync(project.box.path('temp'))).toEqual([]);
  });

  test('what rests on edited data is different, and what no script saves is not made', () => {
    const project = built({
      files: { 'exhibits.md': '- map.png\n- site.png', 'map.png': 'm', 'site.png': 's' },
      config: 'accept = { "site.png" = "from the agency" }',
    });
    project.write({ [CLEAN]: 'wage\n1\n' }).run('sh', ['-c', study.run(study.scripts.draw)]);
    const { exhibits, kept } = project.json('exhibits', '--rebuild');
    expect(exhibits.map(({ result }) => result)).toEqual(['not made', 'different', 'same', 'accepted']);
    expect(readFileSync(`${kept}/different/${study.figure}`, 'utf8')).not.toBe(project.read(study.figure));
    expect(readdirSync(kept)).toEqual(['different', 'log.txt']);
  });
});

test.skipIf(!hasTool('Rscript'))("the dates in cairo's PDFs are ignored too", async () => {
  const draw = 'cairo_pdf("out/f.pdf")\nplot(1:3)\n';
  const project = shellStudy('Rscript draw.R', { 'draw.R': draw, 'exhibits.md': '' });
  project.check(project.run('sh', ['run.sh']));
  await nextSecond();
  expect(project.json('exhibits', '--rebuild').exhibits).toEqual([{ path: 'out/f.pdf', result: 'same' }]);
});

test('a step that fails is named, with its log, and later ones do not run', () => {
  const project = shellStudy('echo no licence; exit 3', { 'b.sh': 'echo 1 > out/t.tex' }, '["run.sh", "b.sh"]');
  const { failed, exhibits, kept } = project.json('exhibits', '--rebuild');
  expect([failed, exhibits[0].result]).toEqual(['run.sh', 'not made']);
  expect(readFileSync(`${kept}/log.txt`, 'utf8')).toBe('no licence\n');
});

test.each([
  ['made', 'echo 1 > out/t.tex', 'same'],
  ['left out', 'true', 'not made'],
])('an exhibit that the paper reaches through a linked folder, and that is %s', (_, script, result) => {
  const project = shellStudy(script, { 'exhibits.md': '- paper/tables/t.tex\n', 'paper/notes.txt': '' });
  symlinkSync('../out', project.path('paper/tables'));
  const { exhibits } = project.json('exhibits', '--rebuild');
  expect(exhibits).toContainEqual({ path: 'paper/tables/t.tex', result });
  expect(project.read('out/t.tex')).toBe('1\n');
});

test('raw data is read-only in the copy, and a link to it is not written through', () => {
  const project = shellStudy('ls -l data/raw/far/a.csv; chmod u+w data/raw/far/a.csv; echo 2 | tee data/raw/far/a.csv');
  project.box.write({ 'disk/a.csv': '1\n' });
  symlinkSync(project.box.path('disk'), project.path('data/raw/far'));
  const { rawChanged, kept } = project.json('exhibits', '--rebuild');
  expect(rawChanged).toEqual(['data/raw/far/a.csv']);
  expect(readFileSync(`${kept}/log.txt`, 'utf8')).toMatch(/^-r--r--r--/);
  expect(project.box.read('disk/a.csv')).toBe('1\n');
});

test('a variable that names the project leads to the copy', () => {
  const project = shellStudy('echo 2 > "$STUDY/out/t.tex"');
  project.env.STUDY = project.dir;
  expect(project.json('exhibits', '--rebuild').exhibits).toEqual([{ path: 'out/t.tex', result: 'different' }]);
  expect(project.read('out/t.tex')).toBe('1\n');
});

test.each(['~/study', '$HOME/study'])('nothing is run when a script goes to %s', (folder) => {
  const project = shellStudy(`cd ${folder} && echo 2 > out/t.tex`);
  expect(project.belay('exhibits', '--rebuild').stderr).toContain("run.sh names the project's folder in full");
  expect(project.read('out/t.tex')).toBe('1\n');
});

test('a folder runs in order, each script from where its paths start', () => {
  const files = { 'code/2_a.sh': 'cat ../data/raw/wages.csv > ../mid.txt', 'code/10_b.sh': 'cat mid.txt > out/t.tex' };
  expect(shellStudy('', files, '"code"').belay('exhibits', '--rebuild').stdout).toContain('same       out/t.tex');
});

test('a program that is not installed is named', () => {
  const { stderr } = shellStudy('', { 'run.do': '' }, '"run.do"').belay('exhibits', '--rebuild');
  expect(stderr).toContain('Cannot run run.do: stata-mp or stata-se or stata is not on the PATH');
});

test('only a person starts it', async () => {
  const { block } = await shellStudy('').session().check('Bash', { command: 'belay exhibits --rebuild' });
  expect(block).toContain('Only the person may run belay exhibits --rebuild');
});

test("a stranger's commit is not run", () => {
  const project = shellStudy('echo 1 > out/t.tex');
  project.check(project.belay('trust'));
  project.git('clone', '-q', '.', '../fork');
  project.box.at(project.box.path('fork')).commit('Change the run', { 'run.sh': 'echo 2 > out/t.tex' });
  project.git('pull', '-q', '../fork');
  expect(project.belay('exhibits', '--rebuild').stderr).toContain('HEAD holds a commit from elsewhere');
});
