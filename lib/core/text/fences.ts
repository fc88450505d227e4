import { fitLines } from './shape.ts';

/** The fence of the code block that is still open where the text ends. */
export function openFence(markdown: string): string | undefined {
  let open: string | undefined;
  for (const [, fence = '', info = ''] of markdown.matchAll(/^([ \t]*(?:`{3,}(?!.*`)|~{3,}))(.*)/gm)) {
    if (!open) open = fence;
    else if (fence.trim().startsWith(open.trim()) && !info.trim()) open = undefined;
  }
  return open;
}

/** What to add so that the text after this is not taken for code. */
export function closingFence(markdown: string): string {
  const fence = openFence(markdown);
  return fence ? `\n${fence}` : '';
}

/** Like `fitLines`, but it leaves no code fence open. */
export function fitMarkdown(markdown: string, limit: number, whereRest: () => string): string {
  const closed = markdown.length <= limit && markdown + closingFence(markdown);
  if (closed !== false && closed.length <= limit) return closed;
  const note = `\n${whereRest()}`;
  const keep = (room: number) => fitLines(markdown, Math.floor(room) - note.length, () => '').trimEnd();
  const kept = keep(limit - closingFence(keep(limit)).length);
  return `${kept}${closingFence(kept)}${note}`;
}
