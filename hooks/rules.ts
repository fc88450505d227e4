import { GUARD_RULES } from '../lib/guard/rules.ts';
import type { Rule } from '../lib/policy/rule.ts';
import { EXHIBIT_RULES } from '../lib/research/rules.ts';

/** Every built-in rule that judges a tool call. */
export const RULES: Rule[] = [...GUARD_RULES, ...EXHIBIT_RULES];
