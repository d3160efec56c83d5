import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { test } from 'node:test';
import { changeSettings, DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { until } from '../world/terminal.js';

const refuseHosts = (world, steps) =>
  DRIVERS.claude(world, steps, { approve: ({ tool_name }) => tool_name === 'Bash' });

async function arrange(t, { hooks = true } = {}) {
  const world = await worldWithAgents(t);
  if (hooks) await world.ok('rw agents claude');
  await world.commit();
  return world;
}

/** The remote is not so much as contacted. */
async function assertHeld(world, options) {
  const before = world.server.requests.length;
  assert.match(
    (await world.expectExit(75, 'rw-flush', options)).said,
    /held .*(got no yes|the user refused|whether Claude Code asked)/,
  );
  assert.deepEqual(world.server.requests.slice(before), []);
}

test('a refusal holds a push into another repository, and one whose repository is moved and trusted again', async (t) => {
  const world = await arrange(t);
  await world.plain('git clone -q "$1" lib && git -C lib commit -q --allow-empty -m lib', world.url);
  await world.ok("rw init --only '*'", { cwd: 'lib' });
  await refuseHosts(world, ['git -C lib push', 'git push']);
  await assertHeld(world, { cwd: 'lib' });
  renameSync(world.repo, world.path('../moved'));
  await world.ok("rw init --only '*'", { cwd: '../moved' });
  await assertHeld(world, { cwd: '../moved' });
});

test('a refusal that no hook hears of holds the push, until a yes at a terminal', async (t) => {
  const world = await arrange(t);
  const queued = async () => (await until(() => world.entryFiles().length > 0), 'true');
  await refuseHosts(world, [{ command: 'git push', run_in_background: true }, queued]);
  await assertHeld(world);
  assert.equal((await world.answer(['y'])).code, 0);
  assert.equal(await world.remoteMain(), await world.plain('git rev-parse HEAD'));
});

test('with no hooks, the agent is told that a refused push is held', async (t) => {
  const world = await arrange(t, { hooks: false });
  assert.match(
    (await refuseHosts(world, ['git push'])).results[0],
    /held until the user .*whether Claude Code asked[^]*do not try another way/,
  );
  await assertHeld(world);
});

test('where Claude Code asks nobody, the push replays', async (t) => {
  const world = await arrange(t);
  changeSettings(world, 'claude', ({ sandbox }) => (sandbox.network.strictAllowlist = true));
  const { approvals } = await refuseHosts(world, ['git push']);
  assert.deepEqual(
    approvals.filter(({ tool_name }) => tool_name !== 'Bash'),
    [],
  );
  assert.match((await world.expectExit(0, 'rw-flush')).said, /pushed main/);
});
