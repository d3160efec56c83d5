import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { putBlock, takeBlock } from '../../../build/install/blocks.js';

const text = fc
  .array(fc.constantFrom('a', ' ', '\n', '\r\n', '#!/bin/sh', '$&', '\xe9'))
  .map((parts) => parts.join(''));
const style = fc.record({ comment: fc.constantFrom('hash', 'html'), position: fc.constantFrom('start', 'end') });

test('a block goes in once, on lines of its own, and comes out without a trace', () => {
  const property = fc.property(text, style, (original, how) => {
    const put = putBlock(original, ['body $&'], how);
    assert.match(put.text, /^body \$&\r?$/m);
    assert.match(put.text, /^(#|<!--) >>> rw-flush/m);
    assert.equal(putBlock(put.text, ['body $&'], how).text, put.text);
    assert.equal(takeBlock(put.text, put.lead, ['body $&']), original);
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});

test('lines written after the block are not joined to a last line that had no newline', () => {
  const put = putBlock('first', ['body'], { comment: 'hash', position: 'end' });
  assert.equal(takeBlock(`${put.text}later\n`, put.lead, ['body']), 'first\nlater\n');
});

test("whatever is done to the block, no line of the user's is removed", () => {
  const how = { comment: 'hash', position: 'end' };
  const own = putBlock('', ['body'], how).text.trim().split('\n');
  const property = fc.property(
    fc.array(fc.constantFrom(...own, 'alias a=b', 'export X=1'), { maxLength: 10 }),
    (lines) => {
      const theirs = (text) => text.split('\n').filter((line) => line && !own.includes(line));
      const text = `${lines.join('\n')}\n`;
      const twice = putBlock(putBlock(text, ['body'], how).text, ['body'], how).text;
      assert.deepEqual(theirs(twice), theirs(text));
      assert.equal(twice.match(/>>> rw-flush/g).length, 1);
      assert.deepEqual(theirs(takeBlock(text, '', ['body'])), theirs(text));
    },
  );
  fc.assert(property, { seed: 8, numRuns: 1000 });
});
