import * as v from 'valibot';

/** A setting that may be left out. Its description goes into the JSON Schema and the manual. */
export function setting<S extends v.GenericSchema, const D extends v.Default<S, undefined> = undefined>(
  schema: S,
  description: string,
  fallback?: D,
) {
  return v.optional(required(schema, description), fallback as D);
}

export function required<S extends v.GenericSchema>(schema: S, description: string) {
  return v.pipe(schema, v.description(description));
}

/** A `[table]` whose settings all have defaults. */
export function table<E extends v.ObjectEntries>(entries: E) {
  const schema = v.strictObject(entries);
  return v.optional(schema, {} as v.InferInput<typeof schema> & object);
}

/** A repeatable `[[table]]`. Those of all layers count together. */
export function tables<S extends v.GenericSchema>(schema: S, description: string) {
  return v.optional(required(v.array(schema), description), []);
}

export const text = v.pipe(v.string(), v.regex(/\S/, 'must not be empty'));
export const texts = v.array(text);
export const positive = v.pipe(v.number(), v.gtValue(0, 'must be more than 0'));

export const pattern = v.pipe(
  text,
  v.rawCheck(({ dataset, addIssue }) => {
    try {
      if (dataset.typed) RegExp(dataset.value);
    } catch (error) {
      addIssue({ message: `must be a regular expression (${String(error).split(': ').at(-1)})` });
    }
  }),
);
