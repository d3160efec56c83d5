import assert from 'node:assert/strict';
import { test } from 'node:test';
import { probeEndpoint } from '../../build/probe/network.js';
import { PROBE_DEADLINE_MS } from '../../build/gate/network/types.js';
import '../world/world.js';

test('a resolver that never answers is given up on at the deadline, which is under two seconds', async (t) => {
  assert.ok(PROBE_DEADLINE_MS < 2000);
  // With the clock in hand, only rw's own deadline can end the probe before the next turn of the event loop.
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const probe = probeEndpoint({ host: 'two.silent.test', port: 443 });
  t.mock.timers.tick(PROBE_DEADLINE_MS);
  const turns = (left) => new Promise(setImmediate).then(() => (left > 0 ? turns(left - 1) : 'still waiting'));
  assert.equal(await Promise.race([probe, turns(10)]), 'blocked');
});
