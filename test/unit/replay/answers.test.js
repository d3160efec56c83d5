import assert from 'node:assert/strict';
import { test } from 'node:test';
import { markOf } from '../../../build/agents/history.js';
import { findNo } from '../../../build/replay/answers.js';

const call = (at, command, state = 'settled') => ({ at, ...markOf(command), state });
const judge = (calls, turnBreaks = [], moment) =>
  findNo({ calls, turnBreaks }, { askedAt: 50, yesAt: 0, isInside: false, ...moment });
const PUSH = call(40, 'git push');

test('a no to a push holds in either order, and a no to anything else does not', () => {
  assert.equal(judge([PUSH]), undefined);
  for (const at of [10, 60]) {
    assert.equal(judge([PUSH, call(at, 'cd x && git -C y push origin z', 'declined')]), 'declined');
    assert.equal(judge([PUSH, call(at, 'rw-flush', 'declined')]), 'declined');
    assert.equal(judge([PUSH, call(at, 'git push', 'open')]), 'unanswered');
    assert.equal(judge([call(40, 'rw run -- ./ship.sh'), call(at, './ship.sh', 'declined')]), 'declined');
    for (const other of ['npm install', 'git stash push', 'docker push a'])
      assert.equal(judge([PUSH, call(at, other, 'declined')]), undefined);
  }
});

test('a command does not wait for an answer while it runs', () => {
  assert.equal(judge([call(40, 'git push', 'open')], [], { isInside: true }), undefined);
  assert.equal(judge([call(10, 'git push', 'open'), PUSH], [], { isInside: true }), 'unanswered');
});

test("a yes settles the no's before it, for the pushes after it", () => {
  const calls = [call(10, 'git push', 'declined'), PUSH];
  assert.equal(judge(calls, [], { yesAt: 20 }), undefined);
  assert.equal(judge(calls, [], { yesAt: 5 }), 'declined');
  assert.equal(judge(calls, [], { yesAt: 70 }), 'declined');
});

test('only the abort of the turn that queued it holds a push', () => {
  const [aborted, ended] = [(at) => ({ at, isAborted: true }), (at) => ({ at, isAborted: false })];
  assert.equal(judge([PUSH], [ended(0), aborted(60)]), 'aborted');
  assert.equal(judge([PUSH], [aborted(30), ended(60)]), undefined);
  assert.equal(judge([PUSH], [ended(60), aborted(70)]), undefined);
  assert.equal(judge([PUSH], [aborted(45)]), undefined);
});

test('a script that is called as those that push are counts as a push', () => {
  const pushing = ['npm run ship', './ship.sh', 'bash scripts/release.sh 1.0', 'make deploy', 'git -C a push'];
  const others = ['npm test', 'cargo build --release', 'ls deploy/', 'cat docs/release/a', 'git stash push'];
  assert.deepEqual(
    [...pushing, ...others].filter((command) => markOf(command).isPush),
    pushing,
  );
});
