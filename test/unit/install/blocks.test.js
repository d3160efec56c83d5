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
    assert.equal(takeBlock(put.text, put.lead), original);
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});

test('lines written after the block are not joined to a last line that had no newline', () => {
  const put = putBlock('first', ['body'], { comment: 'hash', position: 'end' });
  assert.equal(takeBlock(`${put.text}later\n`, put.lead), 'first\nlater\n');
});
