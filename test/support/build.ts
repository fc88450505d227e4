// vitest's global set-up. The tests run the built program, which must be that of the source beside them.
import { execFileSync } from 'node:child_process';

export default function setup(project) {
  const build = () =>
    void execFileSync(process.execPath, ['scripts/build.js'], { cwd: project.config.root, stdio: 'inherit' });
  build();
  project.onTestsRerun(build);
}
