import { delimiter, join } from 'node:path';
import { textOnDisk } from '../../policy/content.ts';
import type { Rule, Scene } from '../../policy/rule.ts';
import { isAmong, Options } from '../../shell/options.ts';
import { absolute } from '../../shell/paths.ts';
import { shown, type Command } from '../../shell/types.ts';
import { escapeRegExp, oneLine } from '../../text/shape.ts';
import { judge } from './services.ts';

const VALUED =
  'n namespace context cluster kubeconfig s server user as token f filename k kustomize l selector o output v request-timeout';

export const deleteProduction: Rule = {
  id: 'kubectl/delete-production',
  summary: 'kubectl delete in a production context or namespace',
  instead: 'Show what would go with --dry-run=client, and let the person run it.',
  check: judge('kubectl oc', VALUED, (options, command, scene) => {
    const [verb, kind = '', ...names] = options.operands;
    if (verb !== 'delete' || options.has('h') || !/^(none|false)$/.test(options.value('dry-run') ?? 'none'))
      return undefined;
    const namespaces = /^(ns|namespaces?)(\/|$)/.test(kind) ? [kind, ...names] : [];
    const given = [
      ...options.values('n namespace context cluster s server kubeconfig f filename k kustomize'),
      ...namespaces,
    ];
    const isProduction = (name: string) => marksProduction(name, scene.config.guard.production);
    const place = given.find(isProduction) ?? implied(options, command, scene).find(isProduction);
    return place && `This would delete from production (${oneLine(shown(place))}).`;
  }),
};

function marksProduction(name: string, marks: string[]): boolean {
  const text = name.replace(/(non|pre|not)[-_]?prod[a-z]*/gi, '');
  return marks.some((mark) => new RegExp(`(?<![a-z])${escapeRegExp(mark)}(?![a-z])`, 'i').test(text));
}

/** The context and namespace that apply where no option names them. */
function implied(options: Options, command: Command, scene: Scene): string[] {
  let [context, namespace]: (string | undefined)[] = [];
  for (const { program, args } of scene.commands.slice(0, scene.commands.indexOf(command))) {
    const earlier = new Options(args, { valued: VALUED });
    const [first, verb = '', name] = earlier.operands;
    if (program === 'kubectx') context = first;
    else if (program === 'kubens') namespace = first;
    else if (program === command.program && first === 'config') {
      if (isAmong(verb, 'use-context use')) context = name;
      if (verb === 'set-context') namespace = earlier.value('namespace') ?? namespace;
    }
  }
  const file = options.value('kubeconfig') ?? command.env.KUBECONFIG;
  const chosen = options.value('context') ?? context;
  const stored = command.elsewhere ? undefined : fromKubeconfig(scene, file && absolute(file, command.cwd), chosen);
  const namespaceInUse = options.has('n namespace') ? '' : (namespace ?? stored?.namespace);
  return [file, chosen ?? stored?.context, namespaceInUse].map((name) => name ?? '');
}

function fromKubeconfig({ facts }: Scene, file: string | undefined, chosen: string | undefined) {
  return facts.ask(`${chosen ?? 'current'} context of ${file ?? 'kubectl'}`, ({ env, places }) => {
    const files = (file ?? (env.KUBECONFIG || join(places.home, '.kube/config'))).split(delimiter);
    const text = files.map((path) => textOnDisk(path) ?? '').join('\n');
    const field = (name: string, within: string) =>
      new RegExp(`^[ -]*"?${name}"?: *["']?([^\\s"',]+)`, 'm').exec(within)?.[1];
    const context = chosen ?? field('current-context', text) ?? '';
    const entry = text.split(/^ *- /m).find((item) => /^ *context:/m.test(item) && field('name', item) === context);
    return { context, namespace: field('namespace', entry ?? '') ?? '' };
  });
}
