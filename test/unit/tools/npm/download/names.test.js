import assert from 'node:assert/strict';
import { test } from 'node:test';
import { wantedOf } from '../../../../../build/tools/npm/download/names.js';

test('a range and an alias come from a registry', () => {
  assert.equal(wantedOf('@a/b', '>=1 <2 || 3.x').range, '>=1 <2 || 3.x');
  assert.equal(wantedOf('b', 'npm:@a/c@^1').name, '@a/c');
});

test('nothing that npm could take for an option, a path or a URL does', () => {
  for (const spec of ['../a', '.', 'a.tgz', 'file:a', 'user/repo', 'https://a.test/a', 'npm:-g@1', 'npm:a.tgz'])
    assert.equal(wantedOf('b', spec), undefined, spec);
  for (const name of ['-g', '../a', '@a/../b', '']) assert.equal(wantedOf(name, '1'), undefined, name);
});
