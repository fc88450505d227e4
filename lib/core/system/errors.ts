/** An expected failure, worded for people: what happened, where, and what to do. */
export class Problem extends Error {}

export const CANNOT_WRITE = ['ENOSPC', 'EDQUOT', 'EACCES', 'EPERM', 'EROFS'];

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return typeof error === 'object' && error !== null && 'code' in error && codes.includes(String(error.code));
}

/** Whether `action` fails with this system error code. Any other failure is passed over. */
export function failsWith(code: string, action: () => unknown): boolean {
  try {
    action();
    return false;
  } catch (error) {
    return hasCode(error, code);
  }
}

/** The result of `action`, or undefined when it fails with one of the system error codes. */
export function unless<T>(codes: string[], action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  }
}
