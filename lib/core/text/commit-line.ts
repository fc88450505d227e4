/** The line with which the agent names its commit, however it is marked up. */
export const COMMIT_LABEL = /^(?:[-*+] |#+ )?([*_`"]{0,3})commit(?: message| subject)?([*_`]{0,3}):([*_`]{0,3})(.*)$/i;

export function withoutCommitLine(text: string): string {
  return text
    .split('\n')
    .filter((line) => !COMMIT_LABEL.test(line.trim()))
    .join('\n');
}
