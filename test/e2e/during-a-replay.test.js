// What happens to the queue while the remote is answering.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from '../world/world.js';

/** Does this once, before the remote answers a request that matches. */
function meanwhile(world, pattern, work) {
  world.server.intercept = async ({ url }) => {
    if (!pattern.test(url)) return false;
    world.server.intercept = undefined;
    await work();
    return false;
  };
}

test('an entry that is asked for again while it goes out stays, with what it now asks', async (t) => {
  const world = await World.create(t);
  await world.queue('git checkout -qb a && git push origin a');
  meanwhile(world, /\/git-receive-pack$/, () => world.queue('git push -u origin a'));
  await world.ok('rw-flush');
  assert.equal(world.entryFiles().length, 1);
  await world.ok('rw-flush');
  assert.equal(await world.plain('git rev-parse --abbrev-ref @{upstream}'), 'origin/a');
});

test('a hold that is stored while the remote answers stops the push', async (t) => {
  const world = await World.create(t);
  await world.queue('git checkout -qb a && git commit -q --allow-empty -m a && git tag v1 && git push origin v1');
  meanwhile(world, /upload-pack/, async () => {
    await world.queue('git push origin a');
    await world.ok(['rw', 'drop', (await world.entries()).find(({ summary }) => summary.startsWith('a ')).id]);
  });
  assert.match((await world.expectExit(75, 'rw-flush')).said, /the push of its branch was dropped/);
  assert.deepEqual(Object.keys(await world.remoteRefs()), ['refs/heads/main']);
});
