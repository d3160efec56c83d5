import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { checkout } from '../world/paths.js';
import { until } from '../world/terminal.js';
import { assertSameFiles, snapshot } from '../world/snapshot.js';
import { World } from '../world/world.js';

const THEIRS = 'echo "${0##*/}" >>../their-hook; exit 0';
const startHusky = (world) => world.plain('node "$1"', `${checkout}/node_modules/husky/bin.js`);

// The user's own post-commit hook in each of its forms, and the options for rw init.
const HOOKS = {
  'a shell script that exits': [(w) => w.script('.git/hooks/post-commit', THEIRS)],
  'a Node script': [(w) => w.write('.git/hooks/post-commit', "#!/usr/bin/env node\nrequire('fs').appendFileSync('../their-hook', 'post-commit\\n')", 0o755)],
  'a link to a dispatcher': [(w) => (w.script('dispatch', THEIRS), fs.symlinkSync('../../dispatch', w.path('.git/hooks/post-commit')))],
  'core.hooksPath': [(w) => (w.script('.githooks/post-commit', THEIRS), w.plain('git config core.hooksPath .githooks'))],
  'husky': [(w) => (w.write('.husky/post-commit', THEIRS), startHusky(w))],
  'a hook that --husky would switch off': [(w) => w.script('.git/hooks/post-commit', THEIRS), '--husky'],
}; // prettier-ignore

for (const [name, [install, option = '']] of Object.entries(HOOKS)) {
  test(`beside ${name}, a commit replays, the user's hook runs, and --undo restores every byte`, async (t) => {
    const world = await World.create(t, { init: false });
    await install(world);
    const before = snapshot(world.repo);
    await world.ok(`rw init ${option} && rw init ${option} && rw init --undo`);
    assertSameFiles(snapshot(world.repo), before);

    await world.ok(`rw init ${option} --only '*'`);
    const commit = await world.commit();
    await world.queue();
    fs.rmSync(world.path('../their-hook'));
    await world.ok('git commit -q --allow-empty -m later');
    await until(() => world.entryFiles().length === 0);
    assert.equal(await world.remoteMain(), commit);
    assert.equal(world.read('../their-hook'), 'post-commit\n');
  });
}

for (const [name, start] of Object.entries({
  husky: startHusky,
  'core.hooksPath': (world) => world.plain('git config core.hooksPath .husky'),
})) {
  test(`with ${name}, rw init leaves nothing for an agent to commit, and no tracked hook is changed`, async (t) => {
    const world = await World.create(t, { init: false });
    world.script('.husky/pre-commit', ':');
    await start(world);
    await world.plain('git add -A && git commit -qm hooks && git switch -qc team');
    world.script('.husky/post-commit', ':');
    await world.plain('git add -A && git commit -qm more');
    assert.match(await world.ok('rw init'), /No post-commit hook.*git tracks \.husky\/post-commit/);
    assert.equal(await world.plain('git status --porcelain && git switch -q main'), '');

    assert.match(await world.ok('rw init'), /Post-commit hook: \.husky\/post-commit/);
    assert.equal(await world.plain('git status --porcelain && git switch -q team'), '');
    await world.ok('rw init --undo');
    assert.equal(await world.plain('git status --porcelain'), '');
  });
}

test('the husky line does nothing for a teammate without rw', async (t) => {
  const world = await World.create(t, { init: false });
  await world.ok('rw init --husky');
  assert.ok(!world.read('.husky/post-commit').includes(world.home));
  const teammate = await world.expectExit(0, 'sh -e .husky/post-commit', {
    env: { HOME: world.tmp, PATH: '/usr/bin:/bin' },
  });
  assert.equal(teammate.all, '');
});

test('inside a sandbox the hook says in a line what is unpushed', async (t) => {
  const world = await World.create(t);
  await world.queue('git commit -q --allow-empty -m x && git push');
  assert.match(
    (await world.expectExit(0, 'git commit -q --allow-empty -m y', { in: 'cursor' })).stderr,
    /^rw: still queued.*main.*\n$/,
  );
});

test('the hook is silent during a rebase and a cherry-pick', async (t) => {
  const world = await World.create(t);
  await world.plain(
    'git checkout -qb side && echo a >a && git add a && git commit -qm a && git checkout -q main && git commit -q --allow-empty -m b',
  );
  await world.queue('git push origin main');
  assert.deepEqual(
    (
      await world.expectExit(
        0,
        'git checkout -q side && git rebase -q main && git checkout -q main && git cherry-pick side',
      )
    ).advice,
    [],
  );
  assert.equal(world.entryFiles().length, 1);
});

test('a hanging remote or a broken rw does not hold or fail a commit', async (t) => {
  const world = await World.create(t);
  await world.queue('git commit -q --allow-empty -m x && git push');
  world.server.intercept = () => true;
  await world.ok('git commit -q --allow-empty -m y');
  world.write('../.config/rw-flush/config.json', '{');
  await world.ok('git commit -q --allow-empty -m z');
  assert.equal(world.entryFiles().length, 1);
});

test('autoPush pushes a new commit, queues it in a sandbox, and runs no hook unasked', async (t) => {
  const world = await World.create(t);
  const commit = async (options) => (
    await world.expectExit(0, 'git commit -q --allow-empty -m x', options),
    world.plain('git rev-parse HEAD')
  );
  const arrival = (id) =>
    until(async () => (await world.remoteRefs())['refs/heads/work'] === id && world.entryFiles().length === 0);
  await world.ok('rw config autoPush true && git checkout -qb work');
  await arrival(await commit());
  assert.equal(await world.plain('git rev-parse --abbrev-ref @{upstream}'), 'origin/work');
  await arrival(await commit({ in: 'cursorOnline' }));
  const queued = await commit({ in: 'cursor' });
  await until(() => world.entryFiles().length === 1);
  await world.ok('rw-flush');
  await arrival(queued);

  world.script('.git/hooks/pre-push', 'touch ../ran');
  await commit();
  await until(() => world.entryFiles().length === 1);
  assert.match((await world.entries())[0].reason, /pre-push hook/);
  assert.ok(!world.exists('../ran'));
});
