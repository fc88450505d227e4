/** One step of an install or uninstall, planned so that `--dry-run` can show it. */
export interface InstallStep {
  what: string;
  path: string;
  make: () => void;
}

export function carryOut(steps: InstallStep[]): void {
  for (const step of steps) step.make();
}
