import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLikePlainGit } from '../world/twin.js';
import { World } from '../world/world.js';

test('a linked worktree shares the trust, and queues in its own folder', async (t) => {
  const world = await World.create(t);
  await world.plain('git worktree add -q ../linked -b side && git -C ../linked commit -q --allow-empty -m side');
  const between = () => assert.equal(world.entryFiles('../linked/.rw/queue').length, 1);
  assert.ok(
    (await assertLikePlainGit(world, 'git push -u origin side', { cwd: '../linked', workspace: '../linked', between }))
      .hasChanged,
  );
  assert.equal(await world.plain('git -C ../linked status --porcelain'), '');
});

test('an entry outlives git clean, and one in the git directory its worktree too', async (t) => {
  const world = await World.create(t);
  await world.plain('git worktree add -q ../a && git worktree add -q ../b');
  await world.queue('git push origin a', { in: 'unshare', cwd: '../a' });
  await world.queue('git push origin b', { cwd: '../b', workspace: '../b' });
  assert.equal((await world.entries()).length, 2);
  await world.plain('git clean -qfdx && git worktree remove ../a && git -C ../b clean -qfdx');
  await world.ok('rw-flush');
  assert.deepEqual(Object.keys(await world.remoteRefs()), ['refs/heads/a', 'refs/heads/b', 'refs/heads/main']);
});

test('a submodule has a queue and a trust of its own', async (t) => {
  const world = await World.create(t);
  await world.plain(
    'git push -q "$1" main && git submodule -q add "$1" lib && git -C lib commit -q --allow-empty -m lib',
    await world.addRemote('lib'),
  );
  await world.ok("rw init --only '*'", { cwd: 'lib' });
  assert.ok((await assertLikePlainGit(world, 'git push', { cwd: 'lib', repo: 'lib' })).hasChanged);
  await world.plain('git -C lib commit -q --allow-empty -m more && git commit -qam "move lib"');
  const { said } = await world.expectExit(128, 'git push --recurse-submodules=on-demand', { in: 'cursor' });
  assert.match(said, /needs submodule commits/);
});

const CLONES = {
  'a shallow clone': 'git clone -q --depth 1 "$1" ../clone',
  'a clone that borrows objects': 'git clone -q --reference . "$1" ../clone',
  'a clone with packed refs and objects': 'git clone -q "$1" ../clone && git -C ../clone gc -q',
  'a separate git directory': 'git clone -q --separate-git-dir ../clone.git "$1" ../clone',
};

for (const [name, clone] of Object.entries(CLONES)) {
  test(name, async (t) => {
    const world = await World.create(t);
    await world.commit();
    await world.plain(`git push -q && ${clone} && git -C ../clone commit -q --allow-empty -m new`, world.url);
    await world.ok("rw init --only '*' --alternates", { cwd: '../clone' });
    assert.ok(
      (await assertLikePlainGit(world, 'git push', { cwd: '../clone', repo: '../clone', workspace: '../clone' }))
        .hasChanged,
    );
  });
}

test('a SHA-256 repository', async (t) => {
  const world = await World.create(t);
  await world.plain(`git init -q --bare --object-format=sha256 "$1" && git init -q --object-format=sha256 ../new && cd ../new &&
    git commit -q --allow-empty -m new && git remote add origin "$2"`, world.bare('new'), world.urlOf('new')); // prettier-ignore
  await world.ok("rw init --only '*'", { cwd: '../new' });
  assert.ok(
    (await assertLikePlainGit(world, 'git push -u origin main', { cwd: '../new', repo: '../new', workspace: '../new' }))
      .hasChanged,
  );
});

test('the newest ref storage that this git has', async (t) => {
  const world = await World.create(t);
  await world.plain(
    'GIT_DEFAULT_REF_FORMAT=reftable git clone -q "$1" ../clone && git -C ../clone commit -q --allow-empty -m new',
    world.url,
  );
  await world.ok("rw init --only '*'", { cwd: '../clone' });
  assert.ok(
    (await assertLikePlainGit(world, 'git push', { cwd: '../clone', repo: '../clone', workspace: '../clone' }))
      .hasChanged,
  );
});

test('5,000 tags make one short entry, and only what the remote lacks is judged', async (t) => {
  const world = await World.create(t, { init: false });
  const tags = (from, to) => `seq -f "create refs/tags/v%g HEAD" ${from} ${to} | git update-ref --stdin`;
  await world.plain(`git tag ancient && git push -q --tags && ${tags(1, 5000)} && git pack-refs --all`);
  await world.ok('rw init --only "v*"');
  const { advice } = await world.queue('git push --tags');
  assert.ok(advice.every((line) => line.length < 250) && /5001 tags -> origin/.test(advice[1]), advice.join('\n'));
  await world.ok('rw-flush');
  assert.equal(
    await world.plain('git --git-dir "$1" show-ref --tags', world.bare()),
    await world.plain('git show-ref --tags'),
  );
});

for (const scope of ['--global', '--local']) {
  test(`HTTP with a credential helper in the ${scope} settings`, async (t) => {
    const world = await World.create(t, { init: false });
    world.server.password = 'hunter2';
    world.write('../.git-credentials', `${world.url.replace('//', '//dev:hunter2@')}\n`);
    await world.plain(`git config ${scope} credential.helper store && git commit -q --allow-empty -m new`);
    await world.ok("rw init --only '*'");
    assert.ok((await assertLikePlainGit(world, 'git push')).hasChanged);
  });
}

test('at a terminal a password is asked for once', async (t) => {
  const world = await World.create(t);
  const commit = await world.commit();
  await world.queue();
  world.server.password = 'hunter2';
  assert.match((await world.expectExit(75, 'rw-flush')).said, /needs a password/);
  const terminal = world.terminal('rw-flush');
  await terminal.expect(/Username.*: /);
  await terminal.type('dev\n').expect(/Password.*: /);
  assert.equal(await terminal.type('hunter2\n').exit, 0, terminal.text);
  assert.equal(await world.remoteMain(), commit);
});
