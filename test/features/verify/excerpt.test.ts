import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact } from '../../../lib/core/secrets/redact.ts';
import { excerptOf } from '../../../lib/features/verify/excerpt.ts';
import { commandFailure } from '../../../lib/features/verify/failure.ts';
import { githubToken, privateKey } from '../../support/secrets.ts';

const recorded = (name) =>
  readFileSync(join(import.meta.dirname, '../../fixtures/check-output', `${name}.txt`), 'utf8');
const chatter = 'a test passed\n'.repeat(2000);
const signsOf = (output) => commandFailure('test', { failure: 'failed', timedOut: false }, 'log', output).signs;

test.each([
  ['vitest', 'FAIL  cart.test.js > takes the discount off', 'expected 35 to be 25', 'cart.test.js:4:67'],
  ['tsc', 'error TS2322', "'string' is not assignable", 'cart.ts(1,14)'],
  ['pytest', 'test_discount', 'assert 35 == 25', 'test_cart.py:8'],
  ['pytest-import', 'ERROR collecting', "No module named 'shipping'", 'test_cart.py:1'],
  ['cargo-test', '---- discount', 'left: 35', 'src/lib.rs:6:25'],
  ['cargo-build', 'error[E0308]', 'expected `String`', 'src/lib.rs:8:27'],
  ['go-test', 'FAIL: TestDiscount', '= 35, want 25', 'cart_test.go:8'],
  ['go-test-verbose', 'FAIL: TestDiscount', '= 35, want 25', 'cart_test.go:8'],
  ['go-build', 'cannot use 12', 'as string value', 'cart.go:4:29'],
  ['node-test', 'not ok 2 - takes the discount off', '35 !== 25', 'cart.test.mjs:4'],
])('%s output starts at the first failure, with its cause and place', (name, headline, cause, place) => {
  const { text } = excerptOf(chatter + recorded(name) + chatter, 1000);
  expect(text.split('\n')[0]).toContain(headline);
  expect(text).toContain(cause);
  expect(text).toContain(place);
  expect(text).not.toContain('Error: the cart is empty');
});

test("a long pytest function's source does not push out its error", () => {
  const output = recorded('pytest').replace('def test_discount():\n', `$&${'        prepare()\n'.repeat(200)}`);
  expect(excerptOf(output, 1000).text).toContain('assert 35 == 25');
});

test('output of no known form is shown from its end', () => {
  expect(excerptOf(`${chatter}the disk is full\n`, 100).text).toMatch(/passed\nthe disk is full$/);
});

test('colours, progress bars and secrets are left out', () => {
  const output = `10%\r99%\r\x1B[31mFAILED\x1B[0m with ${githubToken()}\r\n${privateKey()}`;
  const { text } = excerptOf(redact(output), 1000);
  expect(text).toMatch(/^FAILED with \[redacted\]\n/);
  expect(text).not.toContain(privateKey().split('\n')[1]);
});

test('any output fits the limit and holds no escape', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'binary', maxLength: 400 }), { maxLength: 30 }), (lines) => {
      const { text } = excerptOf(lines.join('\n'), 300);
      expect(text.length).toBeLessThanOrEqual(300);
      expect(text).not.toContain('\x1B');
    }),
  );
});

test('a failure is the same when only lines and timings move, and not when another test fails', () => {
  expect(signsOf(recorded('tsc').replace('(1,14)', '(20,3)'))).toEqual(signsOf(recorded('tsc')));
  expect(signsOf(recorded('go-test').replaceAll('0.00s', '1.25s'))).toEqual(signsOf(recorded('go-test')));
  expect(signsOf(recorded('go-test').replace('TestDiscount', 'TestTax'))).not.toEqual(signsOf(recorded('go-test')));
});
