import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { replayOrder } from '../../../build/replay/order.js';

const order = (names, waits) => replayOrder([...names], (name) => [...(waits[name] ?? '')]).join('');

test('the order of queueing stands, but for an entry that waits for a later one', () => {
  assert.equal(order('abc', {}), 'abc');
  assert.equal(order('tpb', { t: 'b', p: 't' }), 'btp');
});

test('every entry comes once, even in a circle', () => {
  const names = fc.subarray([...'abcde']);
  const property = fc.property(fc.record({ a: names, b: names, c: names, d: names, e: names }), (waits) => {
    assert.equal([...order('abcde', waits)].sort().join(''), 'abcde');
  });
  fc.assert(property, { seed: 7 });
});
