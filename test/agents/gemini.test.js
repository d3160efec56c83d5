import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DRIVERS, worldWithAgents } from '../world/agents/index.js';

test('a push whose credential helper it switches off is explained as that, and replays', async (t) => {
  const world = await worldWithAgents(t, { init: false });
  await world.plain(
    'git config --global credential.helper "!echo username=dev; echo password=hunter2 #" && rw init --only "*"',
  );
  world.server.password = 'hunter2';
  const commit = await world.commit();
  const step = { command: 'git push; echo "status $?"', additional_permissions: { network: true } };
  const [advice] = (await DRIVERS.gemini(world, [step], { approve: true })).results;
  assert.match(advice, /git's credential helper[^]*Queued as[^]*status 75/);
  await world.ok('rw-flush');
  assert.equal(await world.remoteMain(), commit);
});
