import { join } from 'node:path';
import type { ToolCall } from '../../core/host/events.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { guessFacts } from '../../core/verdict/facts.ts';
import type { Rule } from '../../core/verdict/rule.ts';
import { decide } from './decide.ts';
import { callIn } from './guard.ts';

/** Only judged, and never run. */
const COMMANDS = [
  'git status --short && npm test 2>&1 | tail -20',
  'cd src; grep -rn "a b" . > /tmp/found.txt',
  'cat "$HOME/notes.txt"',
];

/** The first verdicts take several times as long as the rest, since code and patterns have yet to be compiled. */
export function warmGuard(workspace: Workspace, rules: readonly Rule[]): void {
  const { dir } = workspace.project;
  const calls: ToolCall[] = [
    ...COMMANDS.map((command) => ({ kind: 'shell' as const, command })),
    {
      kind: 'edit',
      path: join(dir, 'warm-up.ts'),
      oldText: 'a',
      newText: 'const token = read("name");',
      replaceAll: false,
    },
  ];
  // V8 compiles a pattern on its second use.
  for (const tool of [...calls, ...calls])
    decide(callIn(workspace, tool, dir, 'warm-up'), guessFacts(workspace, 'best'), workspace.config, rules);
}
