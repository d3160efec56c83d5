import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { putIntoJson } from '../../../build/settings/append.js';
import { removeFromJson } from '../../../build/settings/remove.js';

const gap = fc.constantFrom('', ' ', '\n  ', '\r\n', ' // a, b\n', ' /* c, */ ');
/** A list or a table of numbers, with blanks and comments between any two tokens. */
const document = fc
  .record({
    isList: fc.boolean(),
    gaps: fc.array(fc.tuple(gap, gap), { minLength: 1, maxLength: 4 }),
    hasLastComma: fc.boolean(),
    end: gap,
  })
  .map(({ isList, gaps, hasLastComma, end }) => {
    const items = gaps.map(([before, after], n) => `${before}${isList ? '' : `"k${n}": `}${n}${after}`);
    const body = `${items.join(',')}${hasLastComma ? ',' : ''}${end}`;
    return { isList, length: gaps.length, text: isList ? `[${body}]` : `{${body}}` };
  });

function valuesOf(text) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  assert.deepEqual(errors, [], text);
  return Object.values(value);
}

test('removing an item keeps the others, and every comment', () => {
  const comments = (text) => text.match(/\/\/ a, b|\/\* c, \*\//g);
  const property = fc.property(document, fc.nat(), ({ isList, length, text }, choice) => {
    const index = choice % length;
    const after = removeFromJson(text, [isList ? index : `k${index}`]);
    assert.deepEqual(valuesOf(after), valuesOf(text).toSpliced(index, 1));
    assert.deepEqual(comments(after), comments(text));
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});

test('an item is added after the others', () => {
  const property = fc.property(document, ({ isList, text: before }) => {
    const text = putIntoJson(before, [isList ? -1 : 'new'], 'ours');
    assert.deepEqual(valuesOf(text), [...valuesOf(before), 'ours']);
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});
