import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from '../world/world.js';

const age = (world, hours) =>
  world.forge((entry) => (entry.askedAt = new Date(Date.now() - hours * 3_600_000).toISOString()));

// Each has what is done `before` the push is queued and `after`, and the reason that the hold must give.
const CASES = {
  'an untrusted repository': { before: (w) => w.ok('rw init --undo'), reason: /not trusted/ },
  'a new URL': { before: async (w) => w.plain('git remote set-url origin "$1"', w.urlOf('app', 'other.example.test')), reason: /other\.example\.test.* was no remote of this repository at rw init/ },
  'a ref outside --only': { before: (w) => w.ok('rw init --only "agent/*"'), reason: /work is outside the refs given to rw init --only/ },
  'a changed transport setting': { after: (w) => w.plain('git config http.sslVerify false'), reason: /settings changed.*http\.sslverify/ },
  'a changed credential setting': { after: (w) => w.plain('git config credential.helper store'), reason: /settings changed.*credential\.helper/ },
  'an amended commit': { after: (w) => w.plain('git commit -q --amend --allow-empty -m clean'), reason: /work was amended, reset or moved/ },
  'a reset branch': { after: (w) => w.plain('git reset -q --hard HEAD~'), reason: /work was amended, reset or moved/ },
  'a deleted branch': { after: (w) => w.plain('git checkout -q main && git branch -qD work'), reason: /work was deleted/ },
  'an abandoned detached commit': { push: 'git push origin "$(git rev-parse HEAD):refs/heads/work"', after: (w) => w.plain('git reset -q --hard HEAD~'), reason: /commit \w+ was amended/ },
  'an entry over a day old': { after: (w) => age(w, 25), reason: /over a day old/ },
  'an entry from the future': { after: (w) => age(w, -25), reason: /over a day old/ },
  'a branch gone from the remote': { before: (w) => w.plain('git push -q origin main:work && git --git-dir "$1" branch -qD work', w.bare()), reason: /work is gone from the remote/ },
}; // prettier-ignore

for (const [name, { before, after, reason, push = 'git push origin work' }] of Object.entries(CASES)) {
  test(`${name} is held, and goes out only after a yes`, async (t) => {
    const world = await World.create(t);
    await world.plain('git checkout -qb work');
    await before?.(world);
    const commit = await world.commit('the queued work');
    await world.queue(push);
    await after?.(world);

    assert.match((await world.expectExit(75, 'rw-flush')).said, reason);
    const [entry] = await world.entries();
    assert.equal(entry.state, 'held');
    assert.match(entry.reason, reason);
    assert.match(
      await world.ok('rw status'),
      new RegExp(`next: rw-flush ${entry.id} to review it, or rw drop ${entry.id}`),
    );
    assert.equal((await world.answer([''])).code, 75);
    assert.equal((await world.remoteRefs())['refs/heads/work'], undefined);

    const { code, text } = await world.answer(['y']);
    assert.equal(code, 0, text);
    assert.match(text, /push to http:\/\/\w+\.example\.test.*\n +work: .*\n +\+ \w+ the queued work \(Test\)/);
    assert.equal((await world.remoteRefs())['refs/heads/work'], commit);
  });
}

test("other settings, the user's own settings and a day less an hour hold nothing", async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.queue();
  await world.plain(
    'git config core.hooksPath .husky/_ && git config user.name Other && git config --global http.sslVerify false',
  );
  age(world, 23);
  await world.ok('rw-flush');
});

test('asking again renews an old entry', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.queue();
  age(world, 25);
  await world.queue();
  await world.ok('rw-flush');
});

test('"always" trusts the repository, and no more is asked about later routine pushes', async (t) => {
  const world = await World.create(t, { init: false });
  await world.commit();
  assert.match((await world.queue('git branch b && git push origin b')).said, /held until the user.*not trusted/);
  assert.equal((await world.answer(['a'])).code, 0);
  await world.commit();
  await world.queue('git push origin main:b');
  await world.ok('rw-flush');
  await world.queue();
  await world.expectExit(75, 'rw-flush');
});

test('a force push shows the commits that it would remove', async (t) => {
  const world = await World.create(t);
  await world.commit('to be lost');
  await world.plain('git push -q && git commit -q --amend --allow-empty -m replacement');
  await world.queue('git push -f');
  assert.match((await world.answer(['n'])).text, /FORCE main: \w+ -> \w+\n +\+ \w+ replacement.*\n +- \w+ to be lost/);
});

const RELEASES = {
  'after its branch': 'git push origin main; git push origin v1',
  'before its branch': 'git push origin v1; git push origin main',
  'with its branch': 'git push origin v1 main',
};

for (const [name, pushes] of Object.entries(RELEASES)) {
  test(`a tag queued ${name} stays when the branch is rejected, and other branches go on`, async (t) => {
    const world = await World.create(t);
    world.script(
      `${world.bare()}/hooks/update`,
      '[ "$1" != refs/heads/main ] || { echo "main is protected"; exit 1; }',
    );
    await world.commit();
    await world.queue(`git tag v1; git branch side HEAD~; ${pushes}; git push origin side`);
    await world.expectExit(1, 'rw-flush');
    assert.deepEqual(Object.keys(await world.remoteRefs()), ['refs/heads/main', 'refs/heads/side']);
    const [failed, ...waiting] = await world.entries();
    assert.equal(failed.state, 'failed');
    assert.match(failed.reason, /main \[remote rejected\].*main is protected/);
    for (const { state, reason } of waiting) assert.deepEqual([state, reason.includes(failed.id)], ['held', true]);

    const attempts = world.server.pushes();
    await world.ok('git commit -q --allow-empty -m later');
    assert.equal(world.server.pushes(), attempts, 'a hook does not retry what failed');
    world.script(`${world.bare()}/hooks/update`, 'true');
    await world.ok('rw-flush');
    assert.ok((await world.remoteRefs())['refs/tags/v1']);
  });
}

test('a tag stays when its branch is held, is dropped, or no longer has its commit', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.queue('git tag v1; git push --force origin main; git push origin v1');
  await world.expectExit(75, 'rw-flush');
  await world.ok(`rw drop ${(await world.entries())[0].id}`);
  assert.match((await world.expectExit(75, 'rw-flush')).said, /its branch was dropped/);
  world.server.intercept = (_, response) => response.writeHead(403).end();
  await world.expectExit(1, 'rw-flush');
  world.server.intercept = undefined;
  assert.match((await world.expectExit(75, 'rw-flush')).said, /its branch was dropped/);
  await world.queue('git push origin v1');
  await world.plain('git commit -q --amend --allow-empty -m "without the secret"');
  assert.match((await world.expectExit(75, 'rw-flush')).said, /main was amended/);
  assert.equal((await world.remoteRefs())['refs/tags/v1'], undefined);
});

test('a tag stays when its branch is dropped in the middle of a replay', async (t) => {
  const world = await World.create(t);
  world.script('../../remotes/app.git/hooks/update', '[ "$1" != refs/heads/refused ]');
  const before = await world.remoteRefs();
  await world.queue('git branch refused; git push origin refused');
  await world.commit();
  await world.queue('git tag v1; git push origin main; git push origin v1');
  const [, branch] = await world.entries();
  world.server.intercept = async () => {
    world.server.intercept = undefined;
    await world.ok(`rw drop ${branch.id}`);
  };
  // The refusal makes the replay store a mark of its own, which must not wipe out the one that the drop left.
  for (let round = 0; round < 2; round++) {
    assert.match((await world.expectExit(1, 'rw-flush')).said, /its branch was dropped/);
    assert.deepEqual(await world.remoteRefs(), before);
  }
});

test('a moved tag is held', async (t) => {
  const world = await World.create(t);
  await world.queue('git tag v1; git push origin v1');
  await world.plain('git tag -f -a -m again v1');
  assert.match((await world.expectExit(75, 'rw-flush')).said, /tag v1 was amended, reset or moved/);
});

test('what the remote has moved past is done; what it has diverged from fails', async (t) => {
  const world = await World.create(t);
  const advance = (from) =>
    world.plain(
      'git clone -q . "$2" && cd "$2" && git reset -q --hard "$3" && git commit -q --allow-empty -m theirs && git push -q "$1" main',
      world.url,
      `../their-${from}`,
      from,
    );
  const commit = await world.commit();
  await world.queue();
  await advance(commit);
  assert.match((await world.expectExit(0, 'rw-flush')).said, /already had it/);
  await world.commit();
  await world.queue();
  assert.match((await world.expectExit(1, 'rw-flush')).said, /FAILED.*main \[rejected\]/);
});

test('pushes of one branch collapse into the last, and tag pushes stay separate', async (t) => {
  const world = await World.create(t);
  const before = world.server.pushes();
  await world.queue(
    'for n in 1 2 3; do git commit -q --allow-empty -m $n; git tag v$n; git push; done; for n in 1 2 3; do git push origin v$n; done',
  );
  await world.ok('rw-flush');
  assert.equal(world.server.pushes() - before, 1 + 3);
  const events = JSON.parse(await world.ok('rw log --json')).entries.map(({ event }) => event);
  assert.deepEqual(events, ['retired', 'retired', 'replayed', 'replayed', 'replayed', 'replayed']);
});

test('when a collapsed push is rejected, the pushes before the bad one still arrive', async (t) => {
  const world = await World.create(t);
  world.script(`${world.bare()}/hooks/update`, '[ "$(git log -1 --format=%s "$3")" != bad ]');
  await world.queue('for name in good fine bad; do git commit -q --allow-empty -m $name; git push; done');
  await world.expectExit(1, 'rw-flush');
  assert.equal(await world.remoteMain(), await world.plain('git rev-parse main~'));
});

test('replay: ask gives a notice at the prompt, and leaves the push to rw-flush', async (t) => {
  const world = await World.create(t);
  await world.ok('rw config replay ask');
  await world.commit();
  assert.match((await world.queue()).said, /when the user runs rw-flush/);
  await world.promptSays(await world.shell(), /1 operation queued/);
  await world.ok('git commit -q --allow-empty -m later');
  await world.expectExit(75, 'rw-flush --dry-run');
  assert.equal(world.entryFiles().length, 1);
  await world.ok('rw-flush');
});

test('Ctrl-D at a question is a no, to it and to those after it', async (t) => {
  const world = await World.create(t, { init: false });
  await world.queue('git branch a && git branch b && git push origin a; git push origin b');
  const terminal = world.terminal('rw-flush');
  await terminal.expect(/\[y\/N\/a\] /);
  assert.equal(await terminal.type('\x04').exit, 75, terminal.text);
  assert.equal(world.entryFiles().length, 2);
});

for (const command of ['git push --force origin feat', 'git push origin :feat']) {
  test(`${command} erases no commit that was made after it was queued, and shows an earlier one`, async (t) => {
    for (const [year, isSpared] of [
      [2020, false],
      [2099, true],
    ]) {
      const world = await World.create(t);
      await world.plain('git checkout -qb feat && git commit -q --allow-empty -m mine && git push -q origin feat');
      await world.queue(`git commit -q --amend --allow-empty -m amended && ${command}`);
      const theirs = await world.plain(
        `cd "$1" && git update-ref refs/heads/feat $(GIT_COMMITTER_DATE="$2" git commit-tree -p feat -m theirs feat^{tree}) &&
        git rev-parse feat`,
        world.bare(),
        `${year}-01-01T00:00:00Z`,
      );
      const { code, text } = await world.answer(['y']);
      assert.match(text, /- \w+ theirs/);
      assert.equal(/someone has pushed to it since/.test(text), isSpared, text);
      assert.deepEqual(
        [code, (await world.remoteRefs())['refs/heads/feat'] === theirs],
        [Number(isSpared), isSpared],
        text,
      );
    }
  });
}
