import assert from 'node:assert/strict';
import { test } from 'node:test';
import { playDays } from '../world/days.js';

test('random working days, with 500 flushes killed, end as they do with plain git', async (t) => {
  const totals = await playDays({ kills: 500, seed: 11 });
  t.diagnostic(JSON.stringify(totals));
  assert.ok(totals.kills >= 500 && totals.replaced > 0 && totals.rejected > 0, JSON.stringify(totals));
});
