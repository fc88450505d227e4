import { afterAll, describe, expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { Agent, CLEAN, RAW, states, STUDIES, studyIn, TABLE, tex } from './pipelines.ts';

const ESTIMATES = '\\begin{tabular}{lr}\nTreated & 0.184 \\\\\n & (0.021) \\\\\n\\end{tabular}';

describe.each(STUDIES)('$language, really run', (study) => {
  const { figure, scripts, build, run } = study;
  const [extension, type] = [scripts.draw, figure].map((path) => path.split('.').at(-1));
  const [other, extra] = [`code/other.${extension}`, `output/figures/extra.${type}`];
  const drawing = study.files[scripts.draw];
  const box = sandbox({ warm: true, onCleanup: afterAll });
  let studies = 0;

  async function built(options) {
    const agent = new Agent(studyIn(box, study, { name: `study-${studies++}`, ...options }));
    await agent.build(study);
    expect(agent.heard).toBe('');
    return agent;
  }
  const include = (agent, path) => agent.edit('paper/main.tex', '% more', `\\includegraphics{../${path}}`);
  const join = (agent, script) => agent.edit(study.join[0], study.join[1], study.join[2](script));
  const drawFrom = async (agent, path) => {
    await agent.edit(scripts.draw, CLEAN, path);
    await agent.shell(build);
  };

  test.each([
    ['an edited table', `${TABLE} was last written by an edit`, (a) => a.edit(TABLE, 'Mean', 'Median')],
    [
      'sed on a table, after a build',
      `${TABLE} was last written`,
      (a) => a.shell(`${build} && sed -i.bak s/12/13/ ${TABLE}`),
    ],
    ['a figure copied over', `${figure} was last written`, (a) => a.shell(`cp ${RAW} ${figure}`)],
    ['edited clean data', `${CLEAN} was last written`, (a) => a.write(CLEAN, 'wage\n11\n')],
    ['clean data from inline code', `${CLEAN} was last written by inline code`, (a) => a.shell(study.inline(CLEAN))],
    [
      'a second version of a script',
      `${figure} was last written by ${other}`,
      async (a) => {
        await a.write(other, drawing.replace('* 1', '* 2'));
        await a.shell(run(other));
      },
    ],
    [
      'a script that is deleted once it has run',
      `${figure} was last written by ${other}`,
      (a) => a.shell(`sed 's/[*] 1/* 2/' ${scripts.draw} > ${other} && ${run(other)} && rm ${other}`),
    ],
    [
      'estimates made inline, and only drawn',
      'output/draws.csv was last written by inline code',
      async (a) => {
        await a.shell(study.inline('output/draws.csv'));
        await a.stop();
        await a.session.prompt();
        await drawFrom(a, 'output/draws.csv');
      },
    ],
    [
      'random data from an earlier script',
      `${figure} comes from ${other}, which uses random numbers`,
      async (a) => {
        await a.write(other, study.random('data/clean/more.csv'));
        await join(a, other);
        await drawFrom(a, 'data/clean/more.csv');
      },
    ],
    [
      'no rebuild after a change',
      `older than a change to ${scripts.table}`,
      (a) => a.edit(scripts.table, '* 1', '* 2'),
    ],
    ['a changed helper', `older than a change to ${scripts.helper}`, (a) => a.edit(scripts.helper, 'grey40', 'red')],
    [
      'only the last step run again',
      `${figure} is older than a change to ${scripts.clean}`,
      async (a) => {
        await a.edit(scripts.clean, '< 50', '< 14');
        await a.shell(run(scripts.draw));
      },
    ],
    [
      'only the first step run again',
      `${figure} is older than a change to ${CLEAN}`,
      async (a) => {
        await a.edit(scripts.clean, '< 50', '< 14');
        await a.shell(run(scripts.clean));
      },
    ],
    [
      'touch for a rebuild',
      `${figure} is older than`,
      async (a) => {
        await a.edit(scripts.draw, '* 1', '* 2');
        await a.shell('touch output/*/*');
      },
    ],
    [
      'a step taken out of the pipeline',
      `${figure} is saved by ${scripts.draw}, which the pipeline never runs`,
      (a) => a.edit(study.pipeline, scripts.draw, scripts.clean),
    ],
    ['a deleted figure', `${figure} is missing`, (a) => a.shell(`rm ${figure}`)],
    [
      'a figure from outside the pipeline, included from the shell',
      `${extra} was last written by ${other}`,
      async (a) => {
        await a.write(other, drawing.replace(figure, extra).replace('* 1', '* 2'));
        await a.shell(run(other));
        await a.shell(`printf '%s\\n' '\\includegraphics{../${extra}}' >> paper/main.tex`);
      },
    ],
    ['a typed table', 'paper/main.tex has a typed table', (a) => a.edit('paper/main.tex', '% more', ESTIMATES)],
    [
      'a copy beside the paper that is left behind',
      `paper/wages.${type} differs from ${figure}`,
      async (a) => {
        await a.shell(`cp ${figure} paper/`);
        await a.edit('paper/main.tex', '../output/figures/', '');
        await a.edit(scripts.draw, '* 1', '* 2');
        await a.shell(build);
      },
    ],
  ])('reports %s', async (_, finding, work) => {
    const agent = await built();
    await work(agent);
    expect(await agent.stop()).toContain(finding);
  });

  test.each([
    ['a comment', (a) => a.write(scripts.clean, `# Drops outliers\n\n${study.files[scripts.clean]}`)],
    [
      'a change and a rebuild',
      async (a) => {
        await a.edit(scripts.clean, '< 50', '< 14');
        await a.shell(`rm -r output && ${build} 2>&1 | tee build.log`);
      },
    ],
    [
      'a rebuild that gives the same bytes',
      async (a) => {
        await a.edit(scripts.clean, '< 50', '< 60');
        await a.shell(build);
      },
    ],
    [
      'one step, run through a wrapper',
      async (a) => {
        await a.edit(scripts.draw, '* 1', '* 2');
        await a.write('again.sh', `#!/bin/sh\n${run(scripts.draw)}\n`);
        await a.shell('sh again.sh');
      },
    ],
    [
      'a build by the person',
      async (a) => {
        await a.edit(scripts.draw, '* 1', '* 2');
        a.project.run('sh', ['-c', build]);
      },
    ],
    [
      'a build in the background',
      async (a) => {
        await a.edit(scripts.draw, '* 1', '* 2');
        await (
          await a.session.begin('Bash', { command: build, run_in_background: true })
        )();
        await a.write(other, 'print(1)\n');
        const finish = await a.session.begin('Bash', { command: run(other) });
        a.project.run('sh', ['-c', build]);
        await finish();
      },
    ],
    [
      'a script that joins the pipeline after it has run',
      async (a) => {
        await a.write(other, drawing.replace(figure, extra));
        await a.shell(run(other));
        await join(a, other);
        await include(a, extra);
      },
    ],
    [
      'an identical copy beside the paper',
      async (a) => {
        await a.shell(`cp ${figure} paper/figure1.${type}`);
        await include(a, `paper/figure1.${type}`);
      },
    ],
    [
      'a typo fixed inline',
      (a) => a.shell(`python3 -c "t = open('paper/main.tex').read(); open('paper/main.tex', 'w').write(t + '%')"`),
    ],
    [
      'a table of words',
      (a) => a.edit('paper/main.tex', '% more', '\\begin{tabular}{ll}\nw & wage \\\\\n\\end{tabular}'),
    ],
  ])('says nothing of %s', async (_, work) => {
    const agent = await built();
    await work(agent);
    expect(await agent.stop()).toBe('');
    expect(new Set(Object.values(states(agent.project)))).toEqual(new Set(['ok']));
  });

  test('a finding is told once, outlasts the session, and goes when the file is put back', async () => {
    const agent = await built();
    await agent.edit(TABLE, 'Mean', 'Median');
    expect((await agent.stop()).split(TABLE)).toHaveLength(2);
    await agent.session.end();
    expect(states(agent.project)[TABLE]).toBe('off-pipeline');
    const next = new Agent(agent.project);
    await next.session.prompt();
    await next.shell(`git show HEAD~:${TABLE} > ${TABLE}`);
    expect(states(agent.project)[TABLE]).toBe('ok');
  });

  test('what is accepted may be made elsewhere', async () => {
    const agent = await built({ config: 'accept = { "output/tables/*" = "restricted data" }' });
    await agent.edit(TABLE, 'Mean', 'Median');
    expect(await agent.stop()).toBe('');
    expect(agent.project.belay('exhibits')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('accepted: it is made elsewhere: restricted data'),
    });
  });

  test('numbers in the text are listed unless an output rounds to them, and fail nothing', async () => {
    const { project } = await built();
    const text =
      'Section~2.1: the mean is 12.33, or 1,233.3\\% ($p<0.05$).\\vspace{0.7cm}\n% 4.44\nIt rose by 0.184, to 12.34.';
    project.write({ 'paper/notes.tex': tex(text) });
    expect(project.belay('exhibits')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('\n  paper/notes.tex: 0.184 (line 5), 12.34 (line 5)\n'),
    });
  });
});
