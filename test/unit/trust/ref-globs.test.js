import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileGlobs } from '../../../build/trust/ref-globs.js';

const REFS = ['refs/heads/main', 'refs/heads/agent/a/b', 'refs/tags/v1', 'refs/heads/refs/tags/v1'];
const verdicts = async (...globs) => REFS.map(await compileGlobs(globs)).join(' ');

test('a glob takes short and full names, and a branch cannot pose as a tag', async () => {
  assert.equal(await verdicts('agent/*'), 'out in out out');
  assert.equal(await verdicts('refs/tags/v*'), 'out out in out');
});

test('leaving refs out allows no others, and wins wherever it stands', async () => {
  assert.equal(await verdicts('!agent/*'), 'silent out silent silent');
  assert.equal(await verdicts('!main', '*'), 'out in in in');
});
