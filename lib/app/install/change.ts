/** One step of an install or uninstall, planned so that `--dry-run` can show it. */
export interface Change {
  what: string;
  path: string;
  make: () => void;
}

export function carryOut(changes: Change[]): void {
  for (const change of changes) change.make();
}
