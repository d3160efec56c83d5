import assert from 'node:assert/strict';
import { test } from 'node:test';
import { covers, listsHost } from '../../../build/access/match.js';

test("a list's host matches whole, in any letter case, and with any port", () => {
  const listed = (host) => listsHost(['*.Example.test', 'a.test:443'], host);
  assert.ok(['git.example.test', 'GIT.example.test.', 'a.test'].every(listed));
  assert.ok(!['example.test', 'git.example.test.b.test', 'aXtest', 'b.a.test'].some(listed));
});

test('a folder covers what is below it, for the same kind of access', () => {
  const allowed = [{ kind: 'write', value: '/a/b' }];
  assert.ok(covers(allowed, { kind: 'write', value: '/a/b/c' }));
  assert.ok(!covers(allowed, { kind: 'write', value: '/a/bc' }));
  assert.ok(!covers([{ kind: 'read', value: '/a' }], { kind: 'write', value: '/a/b' }));
});
