import type { Rule } from '../lib/core/verdict/rule.ts';
import { GUARD_RULES } from '../lib/features/guard/rules.ts';
import { EXHIBIT_RULES } from '../lib/features/research/rules.ts';

/** Every built-in rule that judges a tool call. */
export const RULES: Rule[] = [...GUARD_RULES, ...EXHIBIT_RULES];
