// Inputs differ from round to round, so that no cache can answer from an earlier one.
const COMMANDS = [
  (n) => `npm test -- --run src/case${n}.test.ts`,
  (n) => `git log --oneline -${n + 1} | head -20 && git status --short`,
  (n) => `grep -rn "handler${n}" src --include='*.ts' | sort | uniq -c > /tmp/found${n}.txt`,
  (n) => `git reset --hard HEAD~${n}`,
  (n) => `for f in src/*.ts; do wc -l "$f"; done; mkdir -p out/${n} && cp README.md out/${n}/`,
  (n) => `rm -rf /tmp/build-${n}`,
  (n) => `git commit -m "Fix the total of order ${n}"`,
  (n) => `rm -rf src/old${n}`,
];

export const times = (length, make) => Array.from({ length }, (_, index) => make(index));

export const command = (n) => COMMANDS[n % COMMANDS.length](n);

export const typescript = (n, lines = 150) =>
  times(
    lines / 5,
    (i) =>
      `export function step${n}_${i}(a:number,b : string){\n    const  v={a,b,  n:${n + i}}\n if(a>${i}) return v\n  return null\n}\n`,
  ).join('');

export const python = (n) =>
  times(50, (i) => `def step${n}_${i}( a,b ):\n    v={ 'a':a,'b':b }\n    return v\n`).join('');

export const shell = (n) =>
  `#!/bin/sh\n${times(30, (i) => `if [ -f "file${n}_${i}" ]; then\n  echo "found ${i}"\nfi\n`).join('')}`;

export const contacts = (count) => times(count, (i) => `- Person${i} Family${i}: works on area ${i}\n`).join('');

export const sourceFiles = (count, text = '') =>
  Object.fromEntries(
    times(count, (i) => [`src/m${Math.floor(i / 2000)}/d${Math.floor(i / 40)}/f${i}.txt`, `file ${i}\n${text}`]),
  );

/** A repository as one that has been in use: packed, and with an index that is older than no file. */
export function packedProject(box, name, files, options) {
  const project = box.project(name, { ...options, files: null });
  project.git('config', 'gc.auto', '0');
  project.commit('First commit', files);
  project.git('repack', '-adq');
  project.run('sleep', ['1.1']);
  project.git('status');
  return project;
}
