/** Empty for what is no JSON, such as the torn line that a killed writer leaves. */
export function parseObject(text: string | Buffer): object {
  try {
    return Object(JSON.parse(text.toString()));
  } catch {
    return {};
  }
}
