export function withoutFrontMatter(markdown: string): string {
  return markdown.replace(/^---[ \t]*\n[\w-]+:.*\n(?:.*\n){0,200}?---[ \t]*(?:\n|$)/, '');
}
