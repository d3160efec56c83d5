import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Judge } from '../../../build/replay/judge.js';

const entry = (id, more) => ({ id, digest: id, kind: 'push', updates: [], holds: [], waitsFor: [], ...more });
const replayer = { holds: (one) => one.holds, waitsFor: (one) => one.waitsFor };
const preview = (entries, stored = {}) =>
  new Judge(entries, () => replayer, stored)
    .preview()
    .map(({ entry: { id }, state, reason }) => `${id} ${state}: ${reason}`);

test('a hold stops what waits for that entry, and nothing else', () => {
  const branch = entry('branch', { holds: [{ reason: 'it is forced' }] });
  assert.deepEqual(preview([entry('tag', { waitsFor: [branch] }), branch, entry('other')]), [
    'branch held: it is forced',
    'tag held: it waits for branch, which has not gone out',
    'other ready: null',
  ]);
});

test('what waits for a ready entry is ready', () => {
  const branch = entry('branch');
  assert.deepEqual(preview([branch, entry('tag', { waitsFor: [branch] })]), ['branch ready: null', 'tag ready: null']);
});

test('what an earlier replay learned still counts', () => {
  const stored = {
    a: { state: 'failed', reason: 'rejected' },
    b: { state: 'held', reason: 'gone' },
    c: { state: 'started', reason: '' },
  };
  assert.deepEqual(preview([entry('a'), entry('b'), entry('c', { kind: 'command' })], stored), [
    'a failed: rejected',
    'b held: gone',
    'c held: it was cut off midway, and may already have taken effect',
  ]);
});
