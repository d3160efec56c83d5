import assert from 'node:assert/strict';
import { test } from 'node:test';
import { explain } from '../../../build/reasons/index.js';
import { Judge } from '../../../build/replay/judge.js';

const entry = (id, more) => ({ id, digest: id, kind: 'push', updates: [], holds: [], waitsFor: [], ...more });
const replayer = { holds: (one) => one.holds, waitsFor: (one) => one.waitsFor };
const preview = (entries, stored = {}) =>
  new Judge(entries, () => replayer, stored)
    .preview()
    .map(({ entry: { id }, state, reasons }) => `${id} ${state}: ${explain(reasons) || null}`);

test('a hold stops what waits for that entry, and nothing else', () => {
  const branch = entry('branch', { holds: [{ code: 'force', ref: 'refs/heads/a' }] });
  assert.deepEqual(preview([entry('tag', { waitsFor: [branch] }), branch, entry('other')]), [
    'branch held: it force-pushes a',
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
    a: { state: 'failed', failure: { code: 'git-failed', words: 'rejected' } },
    b: { state: 'held', holds: [{ code: 'branch-dropped' }] },
    c: { state: 'started' },
  };
  assert.deepEqual(preview([entry('a'), entry('b'), entry('c', { kind: 'command' })], stored), [
    'a failed: rejected',
    'b held: the push of its branch was dropped',
    'c held: it was cut off midway, and may already have taken effect',
  ]);
});
