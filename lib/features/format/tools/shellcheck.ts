import { SYNTAX, type Finding } from '../findings.ts';
import { findProgram, outputOf, runTool } from '../programs.ts';
import type { Job, Tool } from '../tool.ts';

interface Comment {
  file: string;
  line: number;
  code: number;
  message: string;
}

/** An unused variable, and a function that is never called. */
const PUT_OFF = [2034, 2329];
/** A sourced file that shellcheck cannot find, and a shell that it does not know, are not faults of the script. */
const NOT_THE_SCRIPTS = [1071, 1090, 1091];
const PARSER_GAVE_UP = 1072;

export const shellcheck: Tool = {
  name: 'shellcheck',
  find: (workspace, folder) => findProgram('shellcheck', workspace, folder),
  run: lint,
};

async function lint(job: Job): Promise<Finding[]> {
  const flags = [
    '--format=json1',
    '--external-sources',
    '--source-path=SCRIPTDIR',
    `--exclude=${NOT_THE_SCRIPTS.join()}`,
  ];
  const output = outputOf(await runTool(job, [...flags, ...job.files.map(({ path }) => path)]));
  const { comments }: { comments: Comment[] } = JSON.parse(output);
  return comments.map(({ file, line, code, message }) => ({
    path: file,
    line,
    rule: code === PARSER_GAVE_UP ? SYNTAX : `SC${code}`,
    message,
    putOff: PUT_OFF.includes(code),
  }));
}
