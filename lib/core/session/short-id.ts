/** How a session is named to people. The start of a UUID is as good as unique; any other id stays whole. */
export function shortId(id: string): string {
  return /^[\da-f]{8}-/.test(id) ? id.slice(0, 8) : id;
}
