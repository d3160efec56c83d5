import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stepsOf } from '../../../build/shell/parse.js';

const programs = (line) => stepsOf(line).map(({ words }) => words[0]);

test('each program of a line is found, whatever stands between them', () => {
  assert.deepEqual(programs("grep x f # don't\nnpm test"), ['grep', 'npm']);
  assert.deepEqual(programs('cat <<E\ngit push\nE\nmake'), ['cat', 'make']);
  assert.deepEqual(programs('A=1 timeout 5 nice npm ci | tail -5 && (cd a; ls)'), ['npm', 'tail', 'cd', 'ls']);
  assert.deepEqual(programs('PATH=.; git status'), [':', 'git']);
});

test('a line that cannot be parsed, or is too long, is unknown', () => {
  for (const line of ['git status "', 'if git status', `git status ${'a'.repeat(200_000)}`])
    assert.deepEqual(programs(line), ['sh', 'sh']);
});

test('the file that gets the errors follows the order of the redirections', () => {
  const lines = ['a >log 2>&1', 'a 2>&1 >log', 'a &>log', 'a 2>log', 'a 2>>log'];
  assert.deepEqual(
    lines.map((line) => stepsOf(line)[0].errorFile),
    ['log', undefined, 'log', 'log', undefined],
  );
});
