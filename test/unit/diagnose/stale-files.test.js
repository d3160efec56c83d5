import assert from 'node:assert/strict';
import { test } from 'node:test';
import { staleFileLines } from '../../../build/diagnose/stale-files.js';

const unlinking = (name) => `error: unable to unlink old '${name}': Read-only file system\n`;
const advice = (output, more) =>
  staleFileLines({ output, worktree: '/a', sandbox: 'it', hasFinished: true, isDenied: () => true, ...more }).join(
    '\n',
  );

test('the restoring command takes each name literally', () => {
  assert.match(advice(unlinking('.claude/a b')), /: git restore -- '\.claude\/a b'$/);
  assert.match(advice(unlinking('.claude/*')), /: git --literal-pathspecs restore -- '\.claude\/\*'$/);
});

test('nothing is said of a file outside the working tree, or without evidence', () => {
  for (const name of ['/etc/a', '../a', '.git/config']) assert.equal(advice(unlinking(name)), '');
  assert.equal(advice(unlinking('a'), { isDenied: () => false }), '');
});

test('where git gave up, nothing is offered that would erase an edit', () => {
  for (const said of [advice(unlinking('a'), { hasFinished: false }), advice(`${unlinking('a')}fatal: no\n`)]) {
    assert.match(said, /^git stopped halfway/);
    assert.doesNotMatch(said, /git restore/);
  }
});
