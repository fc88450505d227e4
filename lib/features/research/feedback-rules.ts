import type { Rule } from '../../core/verdict/rule.ts';

/** These stop nothing: they tell the agent afterwards. `[guard.rules]` switches them off like any other. */
export const FEEDBACK_RULES = [
  {
    id: 'research/deck-from-pipeline',
    summary: 'a deck or paper with an exhibit that the pipeline does not make',
    instead: 'Make the exhibit in a script that the pipeline runs.',
  },
  {
    id: 'research/no-stale-canon',
    summary: 'a final exhibit that is missing or older than its inputs',
    instead: 'Run the pipeline again.',
  },
].map((rule): Omit<Rule, 'check'> => ({ ...rule, applies: ({ research }) => research.pipeline !== undefined }));
