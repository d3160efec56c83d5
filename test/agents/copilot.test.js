// Copilot CLI's own sandbox, with the network off. It needs slirp4netns and iptables.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { copilot, copilotAtTerminal } from '../world/agents/copilot.js';
import { World } from '../world/world.js';

const times = (text, pattern) => text.match(new RegExp(pattern, 'g'))?.length ?? 0;

async function arrange(t, enabled) {
  const world = await World.create(t);
  const network = { allowOutbound: false, allowLocalNetwork: false };
  world.write('../.copilot/settings.json', JSON.stringify({ sandbox: { enabled, userPolicy: { network } } }));
  // As after its first start, and its question about the folder.
  world.write('../.copilot/config.json', JSON.stringify({ trustedFolders: [world.repo] }));
  await world.ok('rw agents --user');
  return world;
}

test('once rw may be read in its sandbox, it gets the rule and the advice, and the person hears of the queue', async (t) => {
  const world = await arrange(t, true);
  const commit = await world.commit();
  const before = await copilot(world, ['git push']);
  assert.match(before.results[0], /NOT queued.*rw grant[^]*^fatal: unable to access[^]*exit code 128/m);
  assert.match(await world.ok('rw doctor'), /Copilot sandbox +WARNING[^]*Next: run rw grant --every-project\.$/);

  assert.equal((await world.answer(['y'], 'rw grant --every-project')).code, 0);
  // It loads Claude Code's hooks of the project too.
  await world.ok('rw agents claude');
  const { context, results } = await copilot(world, ['git push', 'curl -sS http://a.example.test', 'rw doctor']);
  assert.equal(times(context, /Exit code 75 means queued[^]{0,600}or else ask the user/), 1, context.slice(-6000));
  assert.match(
    results[0],
    /Copilot sandbox blocks network access to git\.example\.test[^]*Queued as.*cannot learn of a no in Copilot/,
  );
  assert.equal(
    times(results[1], /rw: the Copilot sandbox blocks network access to \W?a\.example\.test/),
    1,
    results[1],
  );
  assert.doesNotMatch(results[2], /run rw (setup|init|agents|grant)/);

  const screen = await copilotAtTerminal(world);
  for (const stage of [/Loading/, /Working/, /done/, /rw: NOT sent yet: main/]) await screen.expect(stage);
  screen.kill();
  await world.promptSays(await world.shell(), /held .*cannot learn of a no/);
  await world.answer(['y']);
  assert.equal(await world.remoteMain(), commit);
  assert.match((await copilot(world, [])).context, /is done: pushed main/);
});

test('with its sandbox off, which is its default, it hears nothing', async (t) => {
  const world = await arrange(t, false);
  const { context, results } = await copilot(world, ['echo "getaddrinfo EAI_AGAIN a.example.test"; false']);
  assert.match(results[0], /EAI_AGAIN/);
  assert.doesNotMatch(context, /rw-flush queues|rw: /);
  assert.match(await world.ok('rw doctor'), /Next: nothing/);
});
