// A series of pushes is made twice: at once with plain git, and through the queue, with a yes to every question.
import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { World } from '../world/world.js';

const SAME_IDS = { GIT_AUTHOR_DATE: '2026-01-01T00:00:00Z', GIT_COMMITTER_DATE: '2026-01-01T00:00:00Z' };
const commit = (name) => `git commit -q --allow-empty -m ${name}`;
const amend = (name) => `git commit -q --amend --allow-empty -m ${name}`;

/** Each remote's refs and the push options that it has had, the tracking refs, and the upstreams. */
function outcome(world) {
  const script = `for remote in "$1"/*.git; do git -C "$remote" for-each-ref; sort -u "$remote/options"; echo; done
    git for-each-ref refs/remotes; git config --get-regexp '^branch\\.' | sort`;
  return world.plain(script, world.remotes);
}

/** `feat` is checked out, with main for its upstream. With `isPushed` origin has it, at `start`. */
async function arrange(t, isPushed) {
  const world = await World.create(t, { init: false });
  await world.plain(
    `git remote add other "$1" && git push -q other main && git checkout -qb feat origin/main && ${commit('start')} && git tag start`,
    await world.addRemote('other'),
  );
  if (isPushed) await world.plain('git push -q origin feat');
  for (const name of ['app', 'other']) {
    world.write(`${world.bare(name)}/options`, '');
    world.script(`${world.bare(name)}/hooks/post-receive`, 'env | sed -n "s/^GIT_PUSH_OPTION_[0-9]*=//p" >>options');
  }
  await world.ok('rw init');
  world.startCursor();
  return world;
}

async function assertEndsAsWithGit(t, steps, isPushed) {
  const world = await arrange(t, isPushed);
  const [script, saved] = [steps.join('; '), `${world.base}/saved`];
  cpSync(world.top, saved, { recursive: true, verbatimSymlinks: true });
  const plain = await world.run(script, { env: { ...SAME_IDS, PATH: world.plainPath, RW_DISABLE: '1' } });
  const expected = await outcome(world);
  rmSync(world.top, { recursive: true });
  cpSync(saved, world.top, { recursive: true, verbatimSymlinks: true });

  const queued = await world.run(script, { in: 'cursor', env: SAME_IDS });
  const { text } = await world.sayYes();
  // What git rejects fails here too, and keeps back the later pushes of its ref until it is dropped.
  for (let failed; (failed = (await world.entries()).find(({ state }) => state === 'failed'));) {
    assert.match(plain.stderr, /rejected|error:/, `${script}\n${text}`);
    await world.ok(['rw', 'drop', failed.id]);
    await world.sayYes();
  }
  assert.equal(await outcome(world), expected, `${script} (${isPushed})\n${plain.all}\n${queued.all}\n${text}`);
  assert.deepEqual(await world.entries(), []);
  await world.close();
}

const LEASE = 'git push --force-with-lease origin';
const SERIES = {
  'a -u over another upstream, then a bare push': ['git push -u origin feat', commit('a'), 'git push'],
  'the same where push.default is upstream': [
    'git push -u origin feat:x',
    commit('a'),
    'GIT_CONFIG_PARAMETERS="\'push.default=upstream\'" git push',
  ],
  'an option, an amend and a lease': [
    commit('a'),
    'git push -o merge_request.create origin feat',
    amend('b'),
    `${LEASE} feat`,
  ],
  'a push, then a deletion with a lease': [commit('a'), 'git push origin feat', `${LEASE} :feat`],
  'a deletion with a lease, then a push': [`${LEASE} :feat`, commit('a'), 'git push origin feat'],
  'a deletion, then a push with a lease': ['git push origin :feat', commit('a'), `${LEASE} feat`],
  'a spelled lease that an earlier push has made stale': [
    commit('a'),
    'git push origin feat',
    commit('b'),
    'git push --force-with-lease=feat:start origin feat',
  ],
  'a spelled lease on the earlier push': [
    commit('a'),
    'git push origin feat',
    amend('b'),
    'git push --force-with-lease=feat:HEAD@{1} origin feat',
  ],
  '-u here, there and here again': ['git push -u origin feat', 'git push -u other feat', 'git push -u origin feat'],
  '-u here and there, then no -u': ['git push -u origin feat', 'git push -u other feat', 'git push origin feat'],
};

for (const [name, steps] of Object.entries(SERIES)) {
  test(`as with git: ${name}`, async (t) => {
    for (const isPushed of [false, true]) await assertEndsAsWithGit(t, steps, isPushed);
  });
}

const step = fc.record({
  edit: fc.constantFrom('commit', 'commit', 'amend', 'none'),
  remote: fc.constantFrom('origin', 'origin', 'origin', 'other'),
  force: fc.constantFrom(
    '',
    '',
    '--force',
    '--force-with-lease',
    '--force-with-lease',
    '--force-with-lease=feat:start',
  ),
  deletes: fc.constantFrom(false, false, false, true),
  setsUpstream: fc.boolean(),
  hasOption: fc.constantFrom(false, false, true),
});

/**
 * rw never sends a commit that has been amended away. So an amend is followed by a force to each remote, which takes the
 * place of the pushes before it.
 */
function stepsOf({ edit, remote, force, deletes, setsUpstream, hasOption }, index) {
  const options = [setsUpstream && !deletes && '-u', hasOption && edit === 'commit' && `-o option${index}`]
    .filter(Boolean)
    .join(' ');
  if (edit === 'amend') return [amend(index), `${LEASE} ${options} feat`, 'git push --force other feat'];
  return [
    ...(edit === 'commit' ? [commit(index)] : []),
    `git push ${force} ${options} ${remote} ${deletes ? ':' : ''}feat`,
  ];
}

test('random series of leases, deletions, -u and options end as they do with plain git', (t) => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 4 }), fc.boolean(), (steps, isPushed) =>
    assertEndsAsWithGit(t, steps.flatMap(stepsOf), isPushed),
  );
  return fc.assert(property, { seed: 26, numRuns: 12, endOnFailure: true });
});
