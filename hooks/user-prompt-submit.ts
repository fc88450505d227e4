import type { Outcome } from '../lib/session/outcome.ts';

export default function onUserPromptSubmit(): Outcome {
  return {};
}
