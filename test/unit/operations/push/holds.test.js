import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pushHolds } from '../../../../build/operations/push/replay/holds.js';
import { compileGlobs } from '../../../../build/trust/ref-globs.js';

const [MAIN, FEAT, TAG] = ['refs/heads/main', 'refs/heads/feat', 'refs/tags/v1'];

async function codes(update, { only = [], team = [], allows = [], defaultBranches = [MAIN], ...entry } = {}) {
  const rules = { own: await compileGlobs(only), team: await compileGlobs(team), allows, defaultBranches };
  const whole = { source: FEAT, destination: FEAT, oid: 'a', force: false, lease: null, ...update };
  return pushHolds({ askedAt: new Date().toISOString(), pushOptions: [], ...entry }, [whole], rules)
    .map(({ code }) => code)
    .join();
}

test('only a recent fast-forward, with no option and no hook left out, has no hold', async () => {
  assert.equal(await codes({}), '');
  assert.equal(await codes({ force: true }), 'force');
  assert.equal(await codes({ lease: '' }), 'force');
  assert.equal(await codes({ destination: 'refs/heads/caf\uFFFD' }), 'garbled-ref');
  assert.equal(await codes({ oid: null }), 'deletion');
  assert.equal(await codes({ source: 'refs/stash' }), 'odd-ref');
  for (const only of [[], ['*']]) {
    assert.equal(await codes({}, { only, hookPending: true }), 'hook-pending');
    assert.equal(await codes({}, { only, hookSkipped: true }), 'hook-skipped');
    assert.equal(await codes({}, { only, pushOptions: ['ci.skip'] }), 'push-option');
    assert.equal(await codes({}, { only, askedAt: '2020-01-01T00:00:00Z' }), 'old');
  }
});

// For each set of rules: the hold on main, on feat and on a tag.
const REFS = [
  [{}, 'default-branch', '', 'tag'],
  [{ defaultBranches: ['refs/heads/FEAT'] }, '', 'default-branch', 'tag'],
  [{ defaultBranches: [] }, 'default-unknown', 'default-unknown', 'tag'],
  [{ allows: ['default-branch'] }, '', '', 'tag'],
  [{ allows: ['tag'] }, 'default-branch', '', ''],
  [{ only: ['*'] }, '', '', ''],
  [{ only: ['ma*'] }, '', 'outside-only', 'outside-only'],
  [{ only: ['!main'] }, 'outside-only', '', 'tag'],
  [{ only: ['!feat'] }, 'default-branch', 'outside-only', 'tag'],
  [{ only: ['!main', '*'] }, 'outside-only', '', ''],
  [{ only: ['*', '!refs/tags/*'] }, '', '', 'outside-only'],
  [{ team: ['*'] }, 'default-branch', '', 'tag'],
  [{ only: ['*'], team: ['feat'] }, 'team-ref', '', 'team-ref'],
  [{ only: ['*'], team: ['!main'] }, 'team-ref', '', ''],
];

test("--only replaces the rule for refs, a negation only takes away, and a team's globs never add", async () => {
  for (const [rules, ...expected] of REFS) {
    const found = await Promise.all([MAIN, FEAT, TAG].map((destination) => codes({ destination }, rules)));
    assert.deepEqual(found, expected, JSON.stringify(rules));
  }
});
