import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { QUICK_PATHS } from '../../../lib/core/seal/sightings.ts';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';
import { R_PACKAGE, RAW, replication, sealed } from './packages.ts';

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('Stop sends the agent back once for a stale exhibit', async () => {
    const project = replication(sandbox({ warm }), R_PACKAGE, { 'exhibits.md': '- output/figures/trend.pdf\n' });
    const session = project.session();
    const { block } = await session.turn({ 'code/02_figures.R': 'ggsave("trend.pdf")\n' });
    expect(block).toContain('trend.pdf is older than a change to code/02_figures.R');
    expect((await session.stop({ stop_hook_active: true })).block).toBeUndefined();
  });

  test('Stop commits neither a broken seal nor new data that the person has not added', async () => {
    const { project, session } = sealed(sandbox({ warm }));
    await session.working();
    project.write({ [RAW]: 'changed', 'data/clean/wages.csv': '1', 'notes.txt': 'work' });
    expect((await session.rest()).agent).toContain(`${RAW} was changed`);
    expect((await session.stop()).block).toBeUndefined();
    expect(project.git('status', '--porcelain', '-uall')).toBe(` M ${RAW}\n?? data/clean/wages.csv`);
    project.git('add', 'data/clean', RAW);
    project.belay('resume');
    await session.turn({ 'notes.txt': 'more work' });
    expect(project.git('diff', 'HEAD', '--name-only')).toBe(RAW);
  });
});

test('in a large seal, a removal shows at once and an edit in place at Stop', async () => {
  const many = Array.from({ length: QUICK_PATHS }, (_, index) => [`data/raw/many/${index}`, '']);
  const { project, session } = sealed(sandbox(), { ...Object.fromEntries(many), '.gitignore': 'data/\n' });
  project.write({ [RAW]: 'changed' });
  expect(await session.send('PostToolUse')).toMatchObject({ stdout: '' });
  expect((await session.stop()).block).toContain(`${RAW} was changed. Neither git nor a backup holds it`);
  rmSync(project.path('data/raw/many'), { recursive: true });
  const { agent } = await session.send('PostToolUse');
  expect(agent).toContain('and 992 more: belay seal --check');
  expect(agent.length).toBeLessThan(1500);
});

test('a manifest that cannot be read is reported once, and the other work is saved', async () => {
  const project = replication(sandbox(), R_PACKAGE, { '.claude/belay.sha256': '<<<<<<< HEAD\n' });
  const session = project.session();
  await session.working();
  project.write({ [RAW]: 'changed', 'notes.txt': 'work' });
  expect((await session.rest()).person).toContain('Line 1 of');
  expect((await session.stop()).person).not.toContain('Line 1 of');
  expect(project.git('status', '--porcelain')).toBe(` M ${RAW}`);
  expect(await session.send('PostToolUse')).toMatchObject({ stdout: '' });
});
