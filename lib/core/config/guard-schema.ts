import * as v from 'valibot';
import { pattern, required, setting, table, tables, text, texts } from './fields.ts';
import { ruleStates } from './rule-ids.ts';

const DISPOSABLE = `node_modules dist build target coverage htmlcov .next .nuxt .output .svelte-kit .astro .angular
  .docusaurus .expo .cache .gradle .build _build _site .venv venv .tox .nox .eggs *.egg-info cmake-build-* obj
  storybook-static playwright-report test-results DerivedData Pods .dart_tool .quarto`.split(/\s+/);

const ownRule = {
  id: setting(
    v.pipe(text, v.regex(/^user\/[\w-]+$/, 'must look like "user/my-rule"')),
    'Names the rule in denials and in `[guard.rules]`.',
  ),
  reason: required(text, 'What the agent is told: why not, and what to do instead.'),
};

const generated = v.strictObject({
  paths: required(texts, 'Globs of the generated files.'),
  source: required(text, 'What to edit and run instead.'),
});

const command = v.strictObject({
  program: required(text, 'The name of the program.'),
  args: setting(texts, 'Arguments that must all be there, in any order. `*` matches any text.', []),
  unless: setting(texts, 'Arguments of which any one lets the command pass.', []),
  ...ownRule,
});

const content = v.strictObject({
  paths: setting(texts, 'Globs of the files that it covers.', ['**']),
  pattern: required(pattern, 'A regular expression that new text must not match. ^ and $ match at each line.'),
  ...ownRule,
});

const prerequisite = v.pipe(
  v.strictObject({
    file: required(text, 'The file that must exist first.'),
    paths: setting(texts, 'Globs of the files that cannot be written until then.', []),
    program: setting(text, 'A program that cannot be run until then.'),
    args: setting(texts, 'Only with all of these arguments.', []),
    ...ownRule,
  }),
  v.check((entry) => entry.paths.length > 0 || Boolean(entry.program), 'needs `paths` or `program`'),
);

export const guard = table({
  mode: setting(v.picklist(['enforce', 'observe']), '"observe" records verdicts and never blocks.', 'enforce'),
  on_error: setting(v.picklist(['deny', 'pass']), 'What happens to a call that the guard cannot judge.', 'deny'),
  everywhere: setting(v.boolean(), 'Guard in every directory, opted in or not.', false),
  readonly: setting(texts, 'Paths that the agent may read but never change.', ['data/raw']),
  derived: setting(text, 'Where the agent is told to write instead. Without it: a folder beside the read-only one.'),
  disposable: setting(texts, 'Names of build output, which may be deleted where git ignores it.', DISPOSABLE),
  migrations: setting(texts, "Globs of migrations outside the usual frameworks' folders.", []),
  protected_branches: setting(texts, 'Branches that are never force-pushed or deleted on a remote.', [
    'main',
    'master',
  ]),
  production: setting(texts, 'Words that mark a Kubernetes context or namespace as production.', [
    'prod',
    'production',
    'prd',
    'live',
  ]),
  rules: setting(ruleStates, 'The state of a rule by its id: "deny", "ask" or "off".', {}),
  generated: tables(generated, 'Files that a tool writes, and the agent must not edit.'),
  command: tables(command, 'Your own rule against a command.'),
  content: tables(content, 'Your own rule against text in a file.'),
  require: tables(prerequisite, 'Your own rule that a file must exist first.'),
});
