import { toJsonSchema } from '@valibot/to-json-schema';
import { configSchema } from '../../../core/config/schema.ts';
import type { Command } from '../command.ts';

export const schema: Command = {
  usage: 'schema',
  summary: 'print the JSON Schema of belay.toml, for editors',
  example: 'belay schema > ~/.claude/belay.schema.json',
  run() {
    // Checks that JSON Schema cannot express, such as that a pattern compiles, are left out.
    const data = { title: 'belay.toml', ...toJsonSchema(configSchema, { errorMode: 'ignore' }) };
    return { text: JSON.stringify(data, null, 2), data };
  },
};
