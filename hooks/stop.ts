import type { Outcome } from '../lib/session/outcome.ts';

export default function onStop(): Outcome {
  return {};
}
