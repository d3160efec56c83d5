import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { test } from 'node:test';
import { World } from '../world/world.js';

test("Cursor's denied *.HOST holds a push to HOST itself, with no hook, and asking again does not lift that", async (t) => {
  const world = await World.create(t);
  world.write('.cursor/sandbox.json', '{ "networkPolicy": { "deny": ["*.GIT.example.test"] } }');
  await world.commit();
  assert.match((await world.queue()).said, /held until .* the deny list in Cursor/);
  await world.queue(undefined, { in: 'unmarked' });
  const before = world.server.requests.length;
  assert.match((await world.expectExit(75, 'rw-flush')).said, /deny list/);
  assert.equal(world.server.requests.length, before);
});

test('a hold that is kept with the user follows a repository that is moved', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.queue('git push origin main');
  await world.queue('git tag v1 && git push origin v1');
  await world.ok(['rw', 'drop', (await world.entries())[0].id]);
  renameSync(world.repo, world.path('../moved'));
  const { said } = await world.expectExit(75, 'rw init && rw-flush', { cwd: '../moved' });
  assert.match(said, /the push of its branch was dropped/);
});
