import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pushHolds } from '../../../../build/operations/push/replay/holds.js';
import { wordReason } from '../../../../build/reasons/index.js';
import { allowedRefs } from '../../../../build/trust/holds.js';

const MAIN = { source: 'refs/heads/main', destination: 'refs/heads/main', oid: 'a', force: false, lease: null };
const reasons = (update, entry, isAllowed = () => true) =>
  pushHolds({ askedAt: new Date().toISOString(), ...entry }, [{ ...MAIN, ...update }], isAllowed)
    .map(wordReason)
    .join();

test('only an ordinary, recent push of an allowed ref has no hold', async () => {
  assert.equal(reasons({}), '');
  assert.equal(reasons({}, {}, await allowedRefs({ only: ['ma*'] })), '');
  assert.match(reasons({}, {}, await allowedRefs({ only: ['agent/*'] })), /outside the refs/);
  assert.match(reasons({ force: true }), /force-pushes main/);
  assert.match(reasons({ lease: '' }), /force-pushes main/);
  assert.match(reasons({ destination: 'refs/heads/caf\uFFFD' }), /not UTF-8/);
  assert.match(reasons({ oid: null }), /deletes main/);
  assert.match(reasons({ source: 'refs/stash' }), /neither a branch nor a tag/);
  assert.match(reasons({}, { hookPending: true }), /pre-push hook/);
  assert.match(reasons({}, { askedAt: '2020-01-01T00:00:00Z' }), /over a day old/);
});
