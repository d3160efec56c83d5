import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from '../world/world.js';

const inWorktree = (name) => ({ in: 'cursor', cwd: `../${name}`, workspace: `../${name}` });

async function arrange(t) {
  const world = await World.create(t);
  for (const name of ['a', 'b']) {
    await world.plain('git worktree add -q ../$1 && git -C ../$1 commit -q --allow-empty -m $1', name);
    await world.queue(`git push origin ${name}`, inWorktree(name));
  }
  return world;
}

test('status says which worktree queued what, an agent drops only its own, and the drop reaches the log', async (t) => {
  const world = await arrange(t);
  assert.match(await world.ok('rw status'), /a \(\w+\) -> origin +from ~\/a\n.* b \(\w+\) -> origin +from ~\/b/);
  assert.match(await world.ok('rw drop --all', inWorktree('a')), /Dropped.* a .*\nLeft alone: 1 entry/);
  assert.deepEqual(
    (await world.entries()).map(({ worktree }) => worktree),
    [world.path('../b')],
  );
  assert.match(await world.ok('rw log'), /dropped .* a \(/);
});

test('a branch that is dropped in a sandbox holds its tag', async (t) => {
  const world = await World.create(t);
  await world.queue('git commit -q --allow-empty -m x; git tag v1; git push; git push origin v1');
  await world.ok(`rw drop ${(await world.entries())[0].id}`, { in: 'cursor' });
  assert.equal((await world.entries({ in: 'cursor' }))[0].state, 'held');
  assert.match((await world.expectExit(75, 'rw-flush')).said, /its branch was dropped/);
});

test('git clean and git stash do their job and spare the queue', async (t) => {
  const world = await arrange(t);
  world.write('.git/info/exclude', 'ignored\n');
  const commands = [
    'clean -fdx',
    'clean -ffdx -- .',
    '-C . clean -fdX',
    'stash --all',
    'stash push -a -m note',
    'stash save -a two words',
  ];
  for (const command of commands) {
    world.write('../a/ignored', '');
    await world.ok(`git ${command}`, { cwd: '../a' });
    assert.deepEqual([world.exists('../a/ignored'), world.entryFiles('../a/.rw/queue').length], [false, 1], command);
  }
  assert.match(await world.plain('git stash list'), /: two words\n.*: note\n/);
  await world.ok('git stash pop', { cwd: '../a' });
  assert.ok(world.exists('../a/ignored'));
});

test('git worktree remove keeps its entries, or says what it would lose', async (t) => {
  const world = await arrange(t);
  const { said } = await world.run('git worktree remove ../b', { in: 'cursor' });
  assert.match(said, /loses what is queued there.*\(b \(/);
  await world.ok('git worktree remove ../a && rw-flush');
  assert.ok((await world.remoteRefs())['refs/heads/a']);
});
