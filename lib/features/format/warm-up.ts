import { join } from 'node:path';
import { strangerIn } from '../../core/project/strangers.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { isFile } from '../../core/system/files.ts';
import { chooseTools } from './choose.ts';
import { Chooser, type Choice } from './style/chooser.ts';
import { askPackage, prettier } from './tools/prettier.ts';

const ROUNDS = 10;
const SCRIPT = `import {read} from './store'
// Adds up an order.
export async function total(id,{tax=0,...rest}){
  const order=await read(\`orders/\${id}\`),found={id,lines:[1,2],...rest}
  if(!order||order.lines.length>99)return null
  for(const line of order.lines){try{found.sum+=line.price*(tax?1+tax:1)}catch(error){throw new Error("no price")}}
  return order.lines.filter(line=>line.isOpen).map(({name})=>name)
}
`;
const TYPES = `export interface Line{name:string;price?:number|null}
export class Order<T>{constructor(private lines:Line[]){} first(at:number,or:T):Line|T{return this.lines[at]??or}}
`;

/** Loads prettier and lets V8 optimise it, in a project that would need it for the first edit of a script. */
export async function warmPrettier(workspace: Workspace): Promise<void> {
  const { project, config } = workspace;
  const path = join(project.dir, 'warm-up.ts');
  const choice = config.format.when !== 'never' && prettierChoice(workspace, path);
  const isLikely = choice && (choice.wanted || isFile(join(project.dir, 'package.json')));
  const program = isLikely && (await loadablePackage(workspace, project.dir));
  if (!program) return;
  for (let round = 0; round < ROUNDS; round++) {
    await askPackage(workspace, program, path, (SCRIPT + TYPES).repeat(round === 0 ? 1 : 8));
    if (round === 1) await askPackage(workspace, program, path.replace(/ts$/, 'js'), SCRIPT);
  }
}

export function prettierChoice(workspace: Workspace, path: string): Choice | undefined {
  return chooseTools(workspace, new Chooser(workspace), path).find(({ tool }) => tool === prettier);
}

/** prettier's package, if it may run before anything has been written. Finding that out may run git. */
export async function loadablePackage(workspace: Workspace, folder: string): Promise<string | undefined> {
  const program = prettier.find(workspace, folder);
  return program && !isFile(program) && !(await strangerIn(workspace)) ? program : undefined;
}
