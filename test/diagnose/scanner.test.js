import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Scanner, scanText } from '../../dist/diagnose/scanner.js';
import { DENIALS, OTHER_CAUSES } from './samples.js';

const listed = (text) =>
  scanText(text)
    .filter(({ needsProof }) => !needsProof)
    .map(({ capability, resource }) => [capability, resource]);

test('each wording gives its capability and its resource', () => {
  const wrong = DENIALS.filter(
    ([text, ...expected]) => JSON.stringify(listed(text).at(-1)) !== JSON.stringify(expected),
  );
  assert.deepEqual(
    wrong.map(([text]) => `${text} => ${JSON.stringify(listed(text))}`),
    [],
  );
});

test('text that shows another cause gives nothing', () => {
  assert.deepEqual(
    OTHER_CAUSES.filter((text) => listed(text).length > 0),
    [],
  );
});

test('where the chunks are cut changes nothing', () => {
  const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
  const property = fc.property(fc.constantFrom(...DENIALS), cuts, ([text], sizes) => {
    const bytes = Buffer.from(`noise\n\x1b[31m${text}\x1b[0m\r\nmore noise`);
    const scanner = new Scanner();
    for (let offset = 0, turn = 0; offset < bytes.length; turn++)
      scanner.write(bytes.subarray(offset, (offset += sizes[turn % sizes.length])));
    assert.deepEqual(scanner.finish(), scanText(text));
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});

test('a denial is found anywhere in an endless line', () => {
  for (let offset = 2 ** 16 - 700; offset < 2 ** 16 + 20; offset += 7) {
    const bytes = Buffer.from(
      `${'x'.repeat(offset)} EROFS: read-only file system, open '/home/dev/a' ${'y'.repeat(70_000)}`,
    );
    const scanner = new Scanner();
    for (let start = 0; start < bytes.length; start += 2 ** 16) scanner.write(bytes.subarray(start, start + 2 ** 16));
    assert.deepEqual(
      scanner.finish().map(({ resource }) => resource),
      ['/home/dev/a'],
    );
  }
});

test('a flood of one kind keeps the list short, and hides no other kind', () => {
  const flood = Array.from(
    { length: 5000 },
    (_, index) => `EROFS: read-only file system, open '/home/dev/${index}'\n`,
  ).join('');
  const found = listed(`${flood}getaddrinfo EAI_AGAIN late.example.test`);
  assert.ok(found.length < 20);
  assert.deepEqual(found.at(-1), ['network', 'late.example.test']);
});
