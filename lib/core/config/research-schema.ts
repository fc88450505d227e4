import { setting, table, text } from './fields.ts';

export const research = table({
  pipeline: setting(text, 'The script, Makefile or folder that makes every exhibit. Turns the exhibit rules on.'),
  exhibits: setting(text, 'The Markdown file that lists the final figures and tables.', 'exhibits.md'),
});
