import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertSilent } from '../world/expect.js';
import { assertLikePlainGit } from '../world/twin.js';
import { World } from '../world/world.js';

const onRemote = (world, command) => world.plain(`git --git-dir "$1" ${command}`, world.bare());

test('a rewind that was visible when it was queued is a rejection, and takes an atomic tag with it', async (t) => {
  for (const option of ['--atomic', '']) {
    const world = await World.create(t);
    await world.commit();
    await world.plain('git push -q && git reset -q --hard HEAD^ && git tag v2');
    const { hasChanged, flushed } = await assertLikePlainGit(world, `git push ${option} origin main v2`);
    assert.deepEqual([hasChanged, flushed.code], [option === '', 1]);
    assert.match(flushed.said, /FAILED.*main \[rejected\]/);
  }
});

test('a rewind is a rejection where only the reflog shows it, and a branch that has moved on since is none', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.plain('git push -q "$1" main && git reset -q --hard HEAD^ && git tag v2', world.url);
  const { hasChanged, flushed } = await assertLikePlainGit(world, 'git push --atomic origin main v2');
  assert.deepEqual([hasChanged, flushed.code], [false, 1]);
  await world.ok('rw drop --all');
  await world.plain('git checkout -qb side');
  await world.queue('git push --atomic origin side v2');
  await world.plain('git commit -q --allow-empty -m later && git push -q "$1" side', world.url);
  await world.ok('rw-flush');
  assert.ok((await world.remoteRefs())['refs/tags/v2']);
});

test('a short destination from the settings is looked up on the remote too', async (t) => {
  for (const command of ['git push', 'git push origin main']) {
    const world = await World.create(t);
    await onRemote(world, 'tag stable main');
    await world.commit();
    await world.plain('git config remote.origin.push refs/heads/main:stable');
    assert.equal((await assertLikePlainGit(world, command)).hasChanged, false);
  }
});

test("a short name may mean one of the remote's own tracking refs", async (t) => {
  const world = await World.create(t);
  await onRemote(world, 'update-ref refs/remotes/up/x main');
  await world.commit();
  const { hasChanged } = await assertLikePlainGit(world, 'git push origin main:up/x', {
    flush: () => world.answer(['y']),
  });
  assert.ok(hasChanged);
});

test('deleting a name that the remote never had stops the whole push', async (t) => {
  const world = await World.create(t);
  await world.commit();
  const { hasChanged, flushed } = await assertLikePlainGit(world, 'git push origin main :nothing');
  assert.equal(hasChanged, false);
  assert.match(flushed.said, /FAILED.*unable to delete nothing/);
});

test('--follow-tags leaves a tag whose branch is gone from the remote', async (t) => {
  const world = await World.create(t);
  await world.plain(
    'git checkout -qb gone && git commit -q --allow-empty -m x && git push -q origin gone && git tag -am x stray && git checkout -q main',
  );
  await onRemote(world, 'branch -D gone');
  await world.commit();
  await world.plain('git tag -am y kept');
  const { flushed } = await assertLikePlainGit(world, 'git push --follow-tags');
  assert.match(flushed.said, /pushed main \(\w+\), tag kept \(\w+\) -> origin\n.*left out tag stray/);
});

test('what the remote does not support is a failure, and is not blamed on the network', async (t) => {
  const world = await World.create(t);
  await onRemote(world, 'config receive.advertiseAtomic false');
  await world.commit();
  assert.match(
    (await assertLikePlainGit(world, 'git push --atomic')).flushed.said,
    /FAILED.*does not support --atomic/,
  );
});

test('a name or an option that is not UTF-8 is explained, and not sent as other bytes', async (t) => {
  const world = await World.create(t);
  const latin = `latin=$(printf 'caf\\351');`;
  await world.plain(`${latin} git tag $latin && mkdir $latin`);
  for (const args of ['origin $latin', '--tags', 'origin main:$latin', '-o $latin'])
    assert.match(
      (await world.expectExit(128, `${latin} git push ${args}`, { in: 'cursor' })).said,
      /not queued: .*not UTF-8/,
    );
  assert.match(
    (await world.expectExit(128, `${latin} git -C $latin push`, { in: 'cursor' })).said,
    /blocks network access/,
  );
  assert.deepEqual(world.entryFiles(), []);
  await world.queue();
});

// What the remote has that the clone does not know of, the push, and whether git takes it.
const SHORT_NAMES = [
  ['tag stable main', 'main:stable', false],
  ['tag stable main', '+main:stable', true],
  ['branch v1 main', 'v1:v1', true],
  ['tag x main && git --git-dir "$1" branch x main', ':x', false],
  ['tag x main && git --git-dir "$1" branch x main', 'main:x', false],
  ['tag x main', ':x', true],
];

for (const [has, refspec, isTaken] of SHORT_NAMES) {
  test(`${refspec} means what it means to git, on a remote with ${has.replace(/ main.*branch/, ' and branch')}`, async (t) => {
    const world = await World.create(t);
    await onRemote(world, has);
    await world.commit();
    await world.plain('git tag v1');
    const flush = () => world.answer(/^[+:]/.test(refspec) ? ['y'].slice(isTaken ? 0 : 1) : []);
    const { hasChanged, flushed } = await assertLikePlainGit(world, `git push origin ${refspec}`, { flush });
    assert.deepEqual([hasChanged, flushed.code], [isTaken, isTaken ? 0 : 1]);
  });
}

test('a push that fails by itself is not queued, whatever a probe says', async (t) => {
  const world = await World.create(t);
  await world.commit();
  for (const options of ['--recurse-submodules=yes', '--signed=maybe --no-signed', '--all --tags', '--delete'])
    await assertSilent(world, await world.expectExit(128, `git push ${options} origin`, { in: 'cursor' }));
  for (const setting of ['protocol.http.allow=never', 'http.postBuffer=much'])
    await assertSilent(world, await world.expectExit(128, `git -c ${setting} push`, { in: 'cursor' }));
  world.server.password = 'right';
  const wrong = world.url.replace('//', '//dev:wrong@');
  // Git ignores the first proxy. It reaches the second host by a setting of curl's, which the probe does not follow.
  const pushes = [
    `HTTP_PROXY=http://proxy.silent.test:1 git push ${wrong} main`,
    `git -c http.curloptResolve=git.silent.test:${world.server.port}:127.0.0.1 push ${wrong.replace('example', 'silent')} main`,
  ];
  for (const push of pushes)
    for (const sandbox of ['outside', 'cursorOnline'])
      await assertSilent(world, await world.expectExit(128, push, { in: sandbox }));
});

test('the pre-push hook gets HEAD and HEAD~ as git gives them, and runs once', async (t) => {
  const world = await World.create(t);
  await world.commit();
  world.script('.git/hooks/pre-push', 'sort >>"$OUT"');
  for (const remote of ['origin', '../../remotes/app.git']) {
    const refspecs = `${remote} HEAD:refs/heads/a HEAD~:refs/heads/b @:c`;
    await world.ok(`git push --dry-run ${refspecs}`, { env: { OUT: 'plain' } });
    await world.queue(`git push ${refspecs}`, { env: { OUT: 'wrapped' } });
    assert.equal(world.read('wrapped'), world.read('plain'));
  }
});

test("the pre-push hook gets git's folder, helpers and options", async (t) => {
  const world = await World.create(t);
  world.script('.git/hooks/pre-push', '. git-sh-setup; echo "$PWD $GIT_PREFIX $(git config my.choice)" >"$OUT"');
  world.write('sub/file', '');
  await world.ok('git -C sub -c my.choice=yes push --dry-run', { env: { OUT: 'plain' } });
  await world.queue('git -C sub -c my.choice=yes push', { env: { OUT: 'wrapped' } });
  assert.equal(world.read('wrapped'), world.read('plain'));
});

test('a push that the remote may ask to have signed is not queued', async (t) => {
  const world = await World.create(t);
  assert.match(
    (await world.expectExit(128, 'git -c push.gpgSign=if-asked push', { in: 'cursor' })).said,
    /not queued: a signed push/,
  );
  await world.queue('git -c push.gpgSign=if-asked push --no-signed');
});

const CARRIED = {
  'in the middle of the branch': 'git commit -q --allow-empty -m a && git tag v1 && git commit -q --allow-empty -m b',
  'beyond the branch': 'git commit -q --allow-empty -m a && git tag v1 "$(git commit-tree -p HEAD -m b HEAD^{tree})"',
};

for (const [where, history] of Object.entries(CARRIED)) {
  test(`a tag ${where} does not carry out a held commit, whichever branch was checked out`, async (t) => {
    const world = await World.create(t);
    await world.plain(`git tag old && git checkout -qb feat && ${history} && git checkout -q main`);
    await world.queue('git push origin feat; git push origin v1; git push origin old');
    await world.plain('git branch -f feat main');
    await world.expectExit(75, 'rw-flush');
    assert.deepEqual(Object.keys(await world.remoteRefs()), ['refs/heads/main', 'refs/tags/old']);
  });
}

test('a tag waits for a held branch whose commit git has collected, or that only another remote has', async (t) => {
  for (const afterwards of [
    'git reflog expire --expire=now --all && git gc -q --prune=now',
    'git update-ref refs/remotes/fork/feat feat@{1}',
  ]) {
    const world = await World.create(t);
    await world.plain(`git checkout -qb feat && ${CARRIED['in the middle of the branch']} && git checkout -q main`);
    await world.queue(`git push ${world.url} feat; git push origin v1`);
    await world.plain(`git branch -f feat main && ${afterwards}`);
    await world.expectExit(75, 'rw-flush');
    assert.deepEqual(Object.keys(await world.remoteRefs()), ['refs/heads/main']);
  }
});
