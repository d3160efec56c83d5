import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Scanner, scanText } from '../../../build/diagnose/scanner.js';
import { RULES } from '../../../build/diagnose/rules/index.js';
import { DENIALS, IN_OTHER_LANGUAGES, MACHINE, ORDINARY, OTHER_CAUSES } from './samples.js';

const listed = (text) =>
  scanText(text, MACHINE)
    .suspicions.filter(({ wording }) => wording !== 'ordinary')
    .map(({ capability, resource }) => [capability, resource]);

test('each wording gives its capability and its resource', () => {
  const wrong = [...DENIALS, ...IN_OTHER_LANGUAGES].filter(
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

test('each rule carries the trigger words of every line that it matches', () => {
  const lines = [...DENIALS, ...ORDINARY].flatMap(([text]) =>
    text.split('\n').map((line, index, all) => [line, all.slice(0, index), all.slice(index + 1)]),
  );
  const matched = RULES.flatMap((rule) =>
    lines
      .filter(([line, before, after]) => rule.match(line, { ...MACHINE, before, after }))
      .map(([line]) => [rule, line]),
  );
  assert.equal(new Set(matched.map(([rule]) => rule)).size, RULES.length, 'every rule has a sample');
  const lacksTrigger = ([rule, line]) => !rule.triggers.some((word) => line.toLowerCase().includes(word.toLowerCase()));
  assert.deepEqual(
    matched.filter(lacksTrigger).map(([, line]) => line),
    [],
  );
});

test('a rule is told the platform: ENOTFOUND is vague on Linux only', () => {
  const text = 'getaddrinfo ENOTFOUND api.example.test\nAssertionError: 1 == 2';
  const found = (platform) => scanText(text, { ...MACHINE, platform }).suspicions.length;
  assert.deepEqual([found('linux'), found('darwin')], [0, 1]);
});

test('where the chunks are cut changes nothing', () => {
  const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
  // The text lies where one search ends and the next begins.
  const lead = fc.oneof(fc.integer({ min: 5170, max: 5200 }), fc.integer({ min: 5430, max: 5465 }));
  const property = fc.property(fc.constantFrom(...DENIALS), cuts, lead, ([text], sizes, lines) => {
    const bytes = Buffer.from(`${'noise\n'.repeat(lines)}\x1b[31m${text}\x1b[0m\r\n${'noise\n'.repeat(400)}`);
    const scanner = new Scanner(MACHINE);
    for (let offset = 0, turn = 0; offset < bytes.length; turn++)
      scanner.write(bytes.subarray(offset, (offset += sizes[turn % sizes.length])));
    assert.deepEqual(scanner.finish().suspicions, scanText(text, MACHINE).suspicions);
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test('a denial is found anywhere in an endless line', () => {
  for (let offset = 2 ** 16 - 700; offset < 2 ** 16 + 20; offset += 7) {
    const bytes = Buffer.from(
      `${'x'.repeat(offset)} EROFS: read-only file system, open '/home/dev/a' ${'y'.repeat(70_000)}`,
    );
    const scanner = new Scanner(MACHINE);
    for (let start = 0; start < bytes.length; start += 2 ** 16) scanner.write(bytes.subarray(start, start + 2 ** 16));
    assert.deepEqual(
      scanner.finish().suspicions.map(({ resource }) => resource),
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

test('a flood hides no denial that comes after it, in the same words or in others', () => {
  const letters = (index) => index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
  const flood = Array.from({ length: 3000 }, (_, index) => `${letters(index)} job: Permission denied\n`).join('');
  const found = listed(`${flood}listen EPERM 127.0.0.1:3000\n${flood}cat: /home/dev/.env: Permission denied\n`);
  assert.deepEqual(found, [
    ['listen', '127.0.0.1:3000'],
    ['read', '/home/dev/.env'],
  ]);
});

test('an ordinary error proposes what only evidence can bear out', () => {
  for (const [text, ...expected] of ORDINARY) {
    const { capability, resource, wording } = scanText(text, MACHINE).suspicions.at(-1) ?? {};
    assert.deepEqual([capability, resource, wording], [...expected, 'ordinary'], text);
  }
});
