import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from '../world/world.js';

const QUESTION = /\[y\/N(\/a)?\] /;

test('a new shell prints what it delivered and one line for all that waits, and status covers every repository', async (t) => {
  const world = await World.create(t);
  await world.plain('git clone -q "$1" ../lib && git clone -q "$1" ../idle', world.url);
  await world.ok("rw init --only '*'", { cwd: '../lib' });
  await world.queue(
    'git branch a; git branch b; git branch c; git push origin a; git push -f origin b; git push -f origin c',
  );
  await world.queue('git branch d; git push -f origin d', { cwd: '../lib', workspace: '../lib' });
  const terminal = await world.shell();
  await world.promptSays(terminal, /pushed a/);
  await world.promptSays(terminal, /operations have NOT gone out/);
  assert.doesNotMatch(terminal.text, /force-pushes [bc]/);
  // On a busy machine the prompt stops waiting between the two repositories, and each gets a line.
  const oneLine = /3 operations have NOT gone out, in (?=.*my äpp \(2\))(?=.*lib \(1\))/;
  let shell = terminal;
  for (let tries = 0; tries < 5 && !oneLine.test(shell.text); tries++)
    await world.promptSays((shell = await world.shell()), /operations have NOT gone out/);
  assert.match(shell.text, oneLine);

  assert.match(await world.ok('rw status'), / b \([^]*Waiting in other repositories: ~\/lib \(1\)/);
  const idle = await world.ok('rw status', { cwd: '../idle' });
  assert.match(idle, /~\/my äpp \(2\), ~\/lib \(1\)/);
  assert.doesNotMatch(idle, /Nothing is queued/);
});

test('an id from an untrusted repository works from any folder', async (t) => {
  const world = await World.create(t, { init: false });
  await world.queue('git push');
  assert.match(await world.ok(`rw drop ${(await world.entries())[0].id}`, { cwd: '/' }), /^Dropped/);
});

test('one key answers: the diff, yes, no, drop, or the branch as it is now', async (t) => {
  const world = await World.create(t);
  await world.plain(
    'for name in a b c d; do git checkout -qb $name main; echo "text of $name" >$name; git add .; git commit -qm $name; done',
  );
  await world.queue('for name in a b c d; do git push -f origin $name; done');
  const newest = await world.commit('later work');
  const terminal = world.terminal('rw-flush');
  await terminal.expect(QUESTION);
  await terminal.type('v').expect(/\+text of a[^]*\[y\/N\] /);
  await terminal.type('y').expect(/pushed a[^]*\[y\/N\] /);
  await terminal.type('n').expect(/held \w+: b[^]*\[y\/N\] /);
  await terminal.type('d').expect(/dropped \w+: c[^]*as it is now[^]*later work[^]*\[y\/N\] /);
  assert.equal(await terminal.type('c').exit, 75, terminal.text);
  const refs = await world.remoteRefs();
  assert.deepEqual(
    [Object.keys(refs), refs['refs/heads/d']],
    [['refs/heads/a', 'refs/heads/d', 'refs/heads/main'], newest],
  );
  assert.equal((await world.entries()).length, 1);
});

test('a whole word with Enter answers one question, and not the next', async (t) => {
  const world = await World.create(t);
  await world.queue('for name in a b c; do git branch $name; git push -f origin $name; done');
  await world.answer(['yes', 'nay', 'Y']);
  assert.deepEqual(Object.keys(await world.remoteRefs()), ['refs/heads/a', 'refs/heads/c', 'refs/heads/main']);
});

test('a branch and its tag are one question', async (t) => {
  const world = await World.create(t, { init: false });
  await world.queue('git commit -q --allow-empty -m x; git tag v1; git push; git push origin v1');
  const { code, text } = await world.answer(['y']);
  assert.equal(code, 0, text);
  assert.match(text, /main: [^]*and with it [^]*tag v1: [^]*\[y\/N\/a\]/);
});
