/** An expected failure, worded for people: what happened, where, and what to do. */
export class Problem extends Error {}

const WHY_NOT: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EACCES: 'permission is denied, or it is read-only',
  EPERM: 'permission is denied',
  EROFS: 'it is read-only',
};

export const CANNOT_WRITE = Object.keys(WHY_NOT);

export function messageOf(error: unknown): string {
  const { code = '', path = 'A file' } = Object(error) as NodeJS.ErrnoException;
  if (Object.hasOwn(WHY_NOT, code)) return `${path} cannot be used: ${WHY_NOT[code]}.`;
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
