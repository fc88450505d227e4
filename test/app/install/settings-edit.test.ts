import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withOurEntries, withoutOurEntries } from '../../../lib/app/install/settings-edit.ts';
import { claudeCode } from '../../../lib/core/host/claude-code/client.ts';
import { commandFor, groupsFor, handlersOf, isOurHandler } from '../../../lib/core/host/entries.ts';
import { parseSettings } from '../../../lib/core/host/settings.ts';

const eventsIn = (place) => Object.keys(groupsFor(claudeCode, place));
const groupFor = (event) => groupsFor(claudeCode, 'settings')[event][0];
const filled = { minLength: 1, maxLength: 3 };
const handler = fc.record({ type: fc.constant('command'), command: fc.string() });
const group = fc.record({ matcher: fc.string(), hooks: fc.array(handler, filled) }, { requiredKeys: ['hooks'] });
const hooks = fc.dictionary(fc.constantFrom('Stop', 'PreToolUse', 'Future'), fc.array(group, filled), { minKeys: 1 });
const settings = fc.record({ model: fc.string(), hooks, env: fc.jsonValue({ maxDepth: 2 }) }, { requiredKeys: [] });
const saved = fc
  .tuple(settings, fc.constantFrom(0, 2, 4, '\t'), fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\uFEFF'))
  .map(([value, indent, eol, bom]) => bom + JSON.stringify(value, null, indent).replaceAll('\n', eol));
const read = (text) => JSON.parse(text.replace(/^\uFEFF/, ''));

test("any settings gain belay's handlers, once, and lose exactly those again", () => {
  fc.assert(
    fc.property(saved, (before) => {
      const after = withOurEntries(claudeCode, before);
      for (const event of eventsIn('settings')) {
        expect(handlersOf(read(after).hooks[event]).filter(isOurHandler)).toHaveLength(
          groupsFor(claudeCode, 'settings')[event].length,
        );
      }
      expect(eventsIn('plugin').filter((event) => event in read(after).hooks)).toEqual([]);
      expect(withOurEntries(claudeCode, after)).toBe(after);
      expect(read(withoutOurEntries(after))).toEqual(read(before));
    }),
  );
});

test("the user's own lines keep their bytes, and ours take on their indentation and line ends", () => {
  const own = '\t"permissions": { "allow": ["a","b"] },\r\n\t"big": 12345678901234567890';
  const after = withOurEntries(claudeCode, `{\r\n${own}\r\n}\r\n`);
  expect(after).toContain(own);
  expect(after).not.toMatch(/[^\r]\n|\n /);
});

test("an outdated entry is replaced, and the user's handler in the same group stays", () => {
  const theirs = { type: 'command', command: 'say done' };
  const outdated = { type: 'command', command: commandFor(claudeCode, 'Stop'), timeout: 1 };
  const before = { hooks: { Stop: [{ hooks: [outdated, theirs] }], Retired: [{ hooks: [outdated] }] } };
  const after = read(withOurEntries(claudeCode, JSON.stringify(before))).hooks;
  expect(after.Stop).toEqual([{ hooks: [theirs] }, groupFor('Stop')]);
  expect(after.Retired).toBeUndefined();
});

test('an entry that two machines both added is kept once', () => {
  const before = { hooks: { Stop: [groupFor('Stop'), groupFor('Stop')] } };
  expect(read(withOurEntries(claudeCode, JSON.stringify(before))).hooks.Stop).toEqual([groupFor('Stop')]);
});

test.each([
  ['{\n"a": 1\n"b": 2\n}', 'comma expected at line 3'],
  ['{\r\n"a": 1,\r\n}', 'a comma before the closing bracket at line 3'],
  ['{\n// why\n}', 'a comment at line 2'],
  ['{\n“a”: 1}', 'at line 2. Use straight quotes.'],
  ['[]', 'must hold a JSON object'],
  ['{"hooks": []}', '"hooks" must be an object'],
  ['{"hooks": {"Stop": {}}}', '"hooks.Stop" must be a list'],
  ['{"hooks": {},\n"hooks": {}}', '"hooks" a second time at line 2'],
  ['{"hooks": {"Stop": [],\n\n"Stop": []}}', '"Stop" a second time at line 3'],
])('%j is refused: %s', (text, cause) => {
  expect(() => parseSettings(text, 'settings.json')).toThrow(cause);
});
