import { configSchema } from './schema.ts';

/** The parts of a valibot schema that say what lies inside it. */
interface Shape {
  type: string;
  entries?: Record<string, Shape>;
  item?: Shape;
  wrapped?: Shape;
}

/** Keys, and positions in lists, from the top of a configuration. */
export type KeyPath = unknown[];

export function shapeAt(path: KeyPath): Shape | undefined {
  let shape: Shape | undefined = configSchema as Shape;
  for (const part of path) {
    shape = typeof part === 'number' ? shape?.item : shape?.entries?.[String(part)];
    shape = shape?.wrapped ?? shape;
  }
  return shape;
}

export function isPlainTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** The places that need a table and hold something else. valibot would take a list or a date for one. */
export function falseTables(value: unknown, path: KeyPath = []): { path: KeyPath; value: unknown }[] {
  const shape = shapeAt(path);
  if (!shape || typeof value !== 'object' || value === null) return [];
  if ((shape.entries || shape.type === 'record') && !isPlainTable(value)) return [{ path, value }];
  const inside = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return inside.flatMap(([key, inner]) => falseTables(inner, [...path, key]));
}
