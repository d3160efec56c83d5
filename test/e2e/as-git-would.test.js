import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLikePlainGit } from '../world/twin.js';
import { World } from '../world/world.js';

test('deleting a ref that the remote hides ends as it does with git', async (t) => {
  const world = await World.create(t);
  await world.plain(
    `git push -q origin main:up/tracked main:both/tracked && cd "$1" && git branch up/other && git branch both/other &&
    git config uploadpack.hideRefs refs/heads/up && git config transfer.hideRefs refs/heads/both`,
    world.bare(),
  );
  const flush = () => world.answer(['y']);
  assert.ok((await assertLikePlainGit(world, 'git push origin :up/tracked :up/other', { flush })).hasChanged);
  const { flushed } = await assertLikePlainGit(world, 'git push origin :refs/heads/both/tracked', { flush });
  assert.equal(flushed.code, 1);
  assert.match(flushed.text, /FAILED.*deny deleting a hidden ref/);
});

test('a symbolic tracking ref stays one, and never leads a replay to a local branch', async (t) => {
  const world = await World.create(t);
  await world.plain(
    `git update-ref refs/remotes/origin/real HEAD && git symbolic-ref refs/remotes/origin/main refs/remotes/origin/real &&
    git symbolic-ref refs/remotes/origin/new refs/remotes/origin/unborn && git commit -q --allow-empty -m a`,
  );
  await assertLikePlainGit(world, 'git push origin main main:new');
  assert.equal(await world.plain('git symbolic-ref refs/remotes/origin/main'), 'refs/remotes/origin/real');

  const kept = await world.plain(
    'git branch kept && git symbolic-ref refs/remotes/origin/main refs/heads/kept && git rev-parse kept',
  );
  await world.queue('git commit -q --allow-empty -m b && git push origin main');
  assert.match((await world.expectExit(0, 'rw-flush')).said, /not updated: .* leads to refs\/heads\/kept/);
  assert.equal(await world.plain('git rev-parse kept'), kept);
});

test('HEAD:dst from a detached HEAD is queued, and goes out only if the remote has dst', async (t) => {
  const world = await World.create(t);
  await world.plain(
    'git -C "$1" branch dst && git checkout -q --detach && git commit -q --allow-empty -m a',
    world.bare(),
  );
  assert.ok((await assertLikePlainGit(world, 'git push origin HEAD:dst')).hasChanged);
  assert.match(
    (await world.queue('git push origin HEAD:new')).said,
    /only if the remote has new.*push to refs\/heads\/new/,
  );
  assert.match((await world.expectExit(1, 'rw-flush')).said, /the remote has no new.*push again to refs\/heads\/new/);
  await world.queue('git push origin HEAD:refs/heads/new');
  await world.ok('rw-flush');
  assert.equal((await world.remoteRefs())['refs/heads/new'], await world.plain('git rev-parse HEAD'));
});
