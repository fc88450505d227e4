import { delimiter, join } from 'node:path';
import { isAmong, Options } from '../../../core/shell/options.ts';
import { absolute } from '../../../core/shell/paths.ts';
import { shown, type Command } from '../../../core/shell/types.ts';
import { escapeRegExp, oneLine } from '../../../core/text/shape.ts';
import { textOnDisk } from '../../../core/verdict/content.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';

const VALUED =
  'n namespace context cluster kubeconfig s server user as token f filename k kustomize l selector o output v request-timeout';

/** What earlier commands of the same call have switched to. */
interface Choice {
  context?: string;
  namespace?: string;
}

export const deleteProduction: Rule = {
  id: 'kubectl/delete-production',
  summary: 'kubectl delete in a production context or namespace',
  instead: 'Show what would go with --dry-run=client, and let the person run it.',
  check: (scene) => {
    const chosen: Choice = {};
    return firstFinding(scene.commands, (command) => {
      if (!isAmong(command.program, 'kubectl oc kubectx kubens')) return undefined;
      const options = new Options(command.args, { valued: VALUED });
      Object.assign(chosen, choiceBy(command.program, options));
      if (!deletes(options)) return undefined;
      const isProduction = (name: string) => marksProduction(name, scene.config.guard.production);
      const place = named(options).find(isProduction) ?? implied(options, command, chosen, scene).find(isProduction);
      return place && `This would delete from production (${oneLine(shown(place))}).`;
    });
  },
};

function choiceBy(program: string, options: Options): Choice {
  const [first, verb = '', name] = options.operands;
  if (program === 'kubectx') return { context: first };
  if (program === 'kubens') return { namespace: first };
  if (first !== 'config') return {};
  if (isAmong(verb, 'use-context use')) return { context: name };
  return verb === 'set-context' && options.has('namespace') ? { namespace: options.value('namespace') } : {};
}

function deletes(options: Options): boolean {
  const isDryRun = !/^(none|false)$/.test(options.value('dry-run') ?? 'none');
  return options.operands[0] === 'delete' && !options.has('h help') && !isDryRun;
}

/** The places that the command itself names. */
function named(options: Options): string[] {
  const [, kind = '', ...names] = options.operands;
  const namespaces = /^(ns|namespaces?)(\/|$)/.test(kind) ? [kind, ...names] : [];
  return [...options.values('n namespace context cluster s server kubeconfig f filename k kustomize'), ...namespaces];
}

function marksProduction(name: string, marks: string[]): boolean {
  const text = name.replace(/(non|pre|not)[-_]?prod[a-z]*/gi, '');
  return marks.some((mark) => new RegExp(`(?<![a-z])${escapeRegExp(mark)}(?![a-z])`, 'i').test(text));
}

/** The context and namespace that apply where no option names them. */
function implied(options: Options, command: Command, { context, namespace }: Choice, scene: Scene): string[] {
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
