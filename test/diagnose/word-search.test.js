import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { WordSearch } from '../../dist/diagnose/word-search.js';

const letters = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom('a', 'B', 'c', '-'), minLength, maxLength });

test('a word is found whatever its length, case and alignment, and nothing else is', () => {
  const property = fc.property(
    letters(5, 9),
    letters(0, 9),
    letters(0, 9),
    fc.boolean(),
    (word, before, after, isThere) => {
      const text = before + (isThere ? word.toUpperCase() : '') + after;
      const bytes = Buffer.alloc(64, 'a');
      const found = new WordSearch([word]).find(bytes, 0, bytes.write(text));
      assert.equal(found >= 0, text.toLowerCase().includes(word.toLowerCase()));
      if (found >= 0) assert.equal(text.slice(found, found + word.length).toLowerCase(), word.toLowerCase());
    },
  );
  fc.assert(property, { seed: 6, numRuns: 3000 });
});
