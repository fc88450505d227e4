// Tells what is to be done from what is only described, by the verb that it starts with.
import { withoutEmphasis } from '../../../core/text/markdown.ts';
import { bare } from './states.ts';

/** Verbs that as often start a topic, as in "Test plan" and "Build system", are left out. */
const VERBS = `add|adjust|allow|automate|avoid|change|check|clean|configure|connect|consider|convert|create|decide|define|
delete|develop|disable|document|drop|enable|enhance|ensure|expand|explore|expose|extend|extract|figure|find|finish|fix|
generate|get|handle|hide|implement|improve|include|install|integrate|introduce|investigate|let|look|make|merge|migrate|
move|optimi[sz]e|port|prepare|prevent|provide|publish|put|reduce|refactor|remove|rename|replace|rework|rewrite|set|show|
simplify|split|support|switch|try|update|upgrade|use|validate|verify|wire|write`;
const ACTION = new RegExp(`^(?:${VERBS.replaceAll('\n', '')}) \\S`, 'i');

export function isAction(text: string): boolean {
  return ACTION.test(bare(withoutEmphasis(text)));
}

export function areMostlyActions(items: { text: string }[]): boolean {
  return items.filter(({ text }) => isAction(text)).length * 2 > items.length;
}
