import { join } from 'node:path';
import { Git } from '../../core/git/git.ts';
import { readHistory, readLog } from '../../core/git/history.ts';
import { repoAt } from '../../core/git/locate.ts';
import { isFile, readText } from '../../core/system/files.ts';
import type { System } from '../../core/system/system.ts';
import { joinLines } from '../../core/text/shape.ts';
import type { Layout } from '../../features/research/layout/detect.ts';

/** The first whose file exists, and holds the sign, gives the suggested check. */
const CHECKS: { file: string; sign?: RegExp; command: string }[] = [
  { file: 'pnpm-lock.yaml', command: 'pnpm test' },
  { file: 'yarn.lock', command: 'yarn test' },
  { file: 'package.json', sign: /"test"\s*:\s*"(?!echo )/, command: 'npm test' },
  { file: 'Cargo.toml', command: 'cargo test' },
  { file: 'go.mod', command: 'go test ./...' },
  { file: '.venv/bin/pytest', command: '.venv/bin/pytest -q' },
  { file: 'uv.lock', sign: /pytest/, command: 'uv run pytest -q' },
  { file: 'Makefile', sign: /^test:/m, command: 'make test' },
];

/** A short, commented configuration from what the project holds. Commands are only suggested: nobody has read them. */
export function starterConfig(folder: string, shared: string[], research?: Layout): string {
  const check = CHECKS.find(
    ({ file, sign }) => isFile(join(folder, file)) && (sign?.test(readText(join(folder, file)) ?? '') ?? true),
  );
  const { raw = [], pipeline = [] } = research ?? {};
  const sections = [
    ['# belay. Every key is optional. A change counts after: belay trust'],
    [
      shared.length > 0 ? '[commit]' : '# [commit]',
      '# mode = "snapshot" # never move a branch; the default, "branch", commits at each Stop',
      shared.length > 0
        ? `snapshot_on = ${JSON.stringify(shared)} # others commit here too, so belay only takes snapshots`
        : '# snapshot_on = ["main"] # branches that only get snapshots',
    ],
    [
      '[guard]',
      `readonly = ${JSON.stringify(raw.length > 0 ? raw : ['data/raw'])} # the agent may read these and never change them`,
    ].map((line) => (raw.length > 0 ? line : `# ${line}`)),
    ['# [verify]', `# run = ["${check?.command ?? 'make test'}"] # must pass before the agent hands over`],
  ];
  if (pipeline.length > 0) {
    sections.push([
      '# [research]',
      `# pipeline = ${JSON.stringify(pipeline.length > 1 ? pipeline : pipeline[0])} # every figure and table must trace to it`,
    ]);
  }
  return `${joinLines(
    sections.map((lines) => lines.join('\n')),
    '\n\n',
  )}\n`;
}

/** The long-lived branches that have a remote and recent commits by someone else. */
export async function sharedBranches(system: System, folder: string): Promise<string[]> {
  const repo = repoAt(folder);
  if (!repo) return [];
  const { remotes, branches } = await readHistory(system, repo, 'branch', async (git) => ({
    remotes: await git.getRemotes(),
    branches: (await git.branch(['--all', '--no-color'])).all,
  }));
  if (remotes.length === 0) return [];
  // These two answer no with an exit code, which simple-git cannot tell from a failure.
  const plumbing = new Git(system, repo);
  const me = await plumbing.maybe(['config', 'user.email']);
  const remoteDefault = await plumbing.maybe(['symbolic-ref', 'refs/remotes/origin/HEAD']);
  const isSomeoneElse = ({ email }: { email: string }) =>
    email.toLowerCase() !== me?.toLowerCase() && !email.includes('[bot]');
  const shared: string[] = [];
  for (const branch of new Set([
    remoteDefault?.replace('refs/remotes/origin/', '') ?? 'main',
    'main',
    'master',
    'develop',
  ])) {
    const tips = [branch, `remotes/origin/${branch}`].filter((name) => branches.includes(name));
    const recent =
      tips.length > 0 ? await readLog(system, repo, { email: '%aE' }, ['--max-count=100', ...tips, '--']) : [];
    if (recent.some(isSomeoneElse)) shared.push(branch);
  }
  return shared;
}
