import type { Outcome } from '../lib/session/outcome.ts';

export default function onSessionStart(): Outcome {
  return {};
}
