import type { FileEdit } from '../../text/edits.ts';
import { addedBy, applyHunks, readPatch } from '../../text/patch.ts';
import type { Effect } from '../types.ts';
import type { Effects } from './effect.ts';

export function effectsOfEdit(edit: FileEdit): Effect[] {
  const { path } = edit;
  if (edit.kind === 'delete') return [{ kind: 'delete', path }];
  if (edit.kind === 'patch') {
    const { hunks, from } = edit;
    const write: Effect = { kind: 'write', path, from, text: addedBy(hunks), edit: (text) => applyHunks(text, hunks) };
    return from ? [{ kind: 'move', path: from }, write] : [write];
  }
  if (edit.kind !== 'edit') return [{ kind: 'write', path, text: edit.content, partial: edit.kind === 'notebook' }];
  const { oldText, newText, replaceAll } = edit;
  const replace = (text: string) =>
    oldText ? text[replaceAll ? 'replaceAll' : 'replace'](oldText, () => newText) : newText;
  return [{ kind: 'write', path, text: newText, edit: replace }];
}

export const applyPatch: Effects = ({ args, stdin }) => readPatch(args[0] ?? stdin ?? '').flatMap(effectsOfEdit);
