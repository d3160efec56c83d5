import assert from 'node:assert/strict';
import { test } from 'node:test';
import { teammatePushes, watchArrivals } from '../world/remote.js';
import { World } from '../world/world.js';

const COMMIT = 'git commit -q --allow-empty -m';
const AMEND = 'git commit -q --allow-empty --amend -m';
const REWRITES = {
  amend: `${AMEND} amended`,
  squash: `git reset -q --soft HEAD~2 && ${COMMIT} squashed`,
  rebase: `git checkout -q main && ${COMMIT} base && git checkout -q feat && git rebase -q main`,
};
const log = async (world) => JSON.parse(await world.ok('rw log --json')).entries;

async function onFeature(t, options) {
  const world = await World.create(t, options);
  await world.plain(`git checkout -qb feat && ${COMMIT} one && ${COMMIT} two`);
  return world;
}

for (const [name, rewrite] of Object.entries(REWRITES)) {
  for (const force of ['', '--force', '--force-with-lease']) {
    test(`push, ${name}, push ${force}: the next shell delivers the newest commit alone, with no question`, async (t) => {
      const world = await onFeature(t);
      const arrivals = watchArrivals(world);
      await world.queue('git push -u origin feat');
      await world.plain(rewrite);
      assert.match((await world.queue(`git push ${force}`)).said, /replays in the user's next shell/);
      const [{ id }, ...others] = await world.entries();
      assert.deepEqual(others, []);
      await world.promptSays(await world.shell(), /pushed feat/);
      assert.deepEqual(arrivals(), [await world.plain('git rev-parse feat')]);
      assert.deepEqual(world.entryFiles(), []);
      assert.deepEqual(
        (await log(world)).map(({ event, reason }) => [event, reason]),
        [
          ['retired', `replaced by ${id}`],
          ['replayed', null],
        ],
      );
      assert.equal(await world.plain('git rev-parse --abbrev-ref @{upstream}'), 'origin/feat');
    });
  }
}

test('rewrites of what the remote has wait, and any number of them take one yes, under one lease', async (t) => {
  const world = await onFeature(t);
  const before = await world.plain('git push -qu origin feat && git rev-parse --short=7 feat');
  for (const [index, push] of ['git push -f', 'git push --force-with-lease', 'git push'].entries()) {
    assert.match((await world.queue(`${AMEND} ${index} && ${push}`)).said, /held until the user.*force-pushes feat/);
    await world.expectExit(75, 'rw-flush');
    assert.equal(world.entryFiles().length, 1);
  }
  const { code, text } = await world.answer(['y']);
  assert.equal(code, 0, text);
  assert.ok(text.includes(`if the remote still has ${before}`), text);
  assert.equal((await world.remoteRefs())['refs/heads/feat'], await world.plain('git rev-parse feat'));
});

test("a replacing force never goes unasked over a teammate's commit, nor after a yes", async (t) => {
  const world = await World.create(t);
  await world.queue(`${COMMIT} a && git push; ${AMEND} b && git push -f`);
  const theirs = await teammatePushes(world, 'main');
  await world.expectExit(75, 'rw-flush');
  assert.match((await world.answer(['y'])).text, /stale info/);
  assert.equal(await world.remoteMain(), theirs);
});

test('a lease accepts what an earlier queued push put there, as git would have, and nothing else', async (t) => {
  for (const force of ['--force-with-lease', `-f; ${AMEND} again && git push origin other:main -f`]) {
    for (const hasTeammate of [false, true]) {
      const world = await World.create(t);
      await world.queue(`git branch other && ${COMMIT} a && git push`);
      await world.queue(`git checkout -q other && ${COMMIT} b && git push origin other:main ${force}`);
      await world.expectExit(75, 'rw-flush');
      const expected = hasTeammate ? await teammatePushes(world, 'main') : await world.plain('git rev-parse other');
      const { text } = await world.answer(['y']);
      assert.equal(await world.remoteMain(), expected, text);
      assert.equal(/someone has pushed/.test(text), hasTeammate, text);
    }
  }
});

test('a lease accepts what a replay delivered just before it was cut off, though the branch has that again', async (t) => {
  const world = await World.create(t);
  await world.queue(`${COMMIT} a && git push`);
  await world.plain('git push -q "$1" main', world.bare());
  await world.queue(`${AMEND} b && git push --force-with-lease`);
  const asked = await world.plain('git rev-parse main');
  await world.plain('git fetch -q && git reset -q --hard origin/main');
  await world.expectExit(75, 'rw-flush');
  const { text } = await world.answer(['y']);
  assert.equal(await world.remoteMain(), asked, text);
});

test('a rewrite of what the remote has, pushed without a force, is not said to replay', async (t) => {
  const world = await World.create(t);
  const { said } = await world.queue(`${AMEND} x && git push`);
  assert.match(said, /main will be rejected.*--force-with-lease/);
  assert.doesNotMatch(said, /It replays/);
});

for (const sandbox of ['cursor', 'cursorOnline']) {
  test(`after a teammate's push everyone is told to rebase, and the next push (${sandbox}) settles it`, async (t) => {
    const world = await World.create(t);
    await world.queue(`${COMMIT} mine && git push`);
    await teammatePushes(world, 'main');
    const { said } = await world.expectExit(1, 'rw-flush');
    assert.match(said, /rejected.*fetch and rebase main \(in a sandbox: rw fetch .*git pull --rebase origin main\)/);
    assert.doesNotMatch(said, /retry/);
    assert.match((await world.expectExit(0, `${COMMIT} more`, { in: 'cursor' })).said, /rejected.*git pull --rebase/);
    assert.match((await world.queue('git push')).said, /will be rejected.*git pull --rebase/);
    await world.plain('git pull -q --rebase origin main');
    assert.match((await world.run('git push', { in: sandbox })).said, /It replays in|this push replaced/);
    await world.ok('rw-flush');
    assert.equal(await world.remoteMain(), await world.plain('git rev-parse main'));
    assert.equal((await log(world)).filter(({ event }) => event === 'retired').length, 2);
  });
}

for (const sandbox of ['cursor', 'cursorOnline']) {
  test(`a tag on a commit that a later push (${sandbox}) discarded is held, and one on a kept commit follows`, async (t) => {
    const world = await onFeature(t);
    await world.queue(
      'git tag kept HEAD~; git tag lost; git checkout -q main; git push origin feat; git push origin kept; git push origin lost',
    );
    await world.run(`git checkout -q feat && ${AMEND} clean && git push origin feat`, { in: sandbox });
    for (let round = 0; round < 2; round++) await world.expectExit(75, 'rw-flush');
    assert.deepEqual(Object.keys(await world.remoteRefs()), ['refs/heads/feat', 'refs/heads/main', 'refs/tags/kept']);
  });
}

test('an entry is replaced ref by ref, but an atomic one whole or not at all', async (t) => {
  for (const option of ['', '--atomic']) {
    const world = await onFeature(t);
    await world.queue(
      `git branch side main; git push ${option} origin feat side; ${AMEND} clean; git push origin feat`,
    );
    await world.expectExit(option ? 75 : 0, 'rw-flush');
    const refs = await world.remoteRefs();
    assert.deepEqual(
      [refs['refs/heads/feat'], 'refs/heads/side' in refs],
      option ? [undefined, false] : [await world.plain('git rev-parse feat'), true],
    );
  }
});

test('dropping the newest push does not bring back the one that it replaced', async (t) => {
  const world = await World.create(t);
  await world.queue(`git branch other; git push origin other; ${COMMIT} a; git push; ${COMMIT} b; git push`);
  await world.ok(`rw drop ${(await world.entries()).at(-1).id} && rw-flush`);
  assert.equal(await world.remoteMain(), await world.plain('git rev-parse main~2'));
});

test('a deferred command shows its branch and commit, warns when they have changed, and waits for a replacing push', async (t) => {
  const world = await onFeature(t);
  await world.queue('git push origin feat; rw defer -- sh -c "git ls-remote origin feat >seen"');
  await world.queue(`${COMMIT} three; git push origin feat`);
  const [then, now] = (await world.plain('git rev-parse --short=7 HEAD~; git rev-parse --short=7 HEAD')).split('\n');
  const { text } = await world.answer(['y']);
  assert.match(
    text,
    new RegExp(`queued on feat \\(${then}\\)\n +WARNING: this has changed: it would now run on feat \\(${now}\\)`),
  );
  assert.ok(world.read('seen').startsWith(now));
});

test('a push that was rolled back by a deletion sends nothing unasked', async (t) => {
  const world = await World.create(t);
  const before = await world.remoteRefs();
  await world.queue(`${COMMIT} release; git tag -a v1 -m v1; git push --follow-tags; git push origin --delete v1`);
  for (let round = 0; round < 2; round++) assert.match((await world.expectExit(75, 'rw-flush')).said, /taken back/);
  assert.deepEqual(await world.remoteRefs(), before);
});

test('at delivery the person is told of a tag that was left behind, and that command sends it', async (t) => {
  const world = await World.create(t);
  await world.queue(`git tag private; ${COMMIT} release; git tag v1; git push && git push --tags`);
  const [, command] = /left behind.*: tag v1\. To send it: (.*)/.exec((await world.expectExit(0, 'rw-flush')).said);
  await world.ok(command);
  assert.deepEqual(Object.keys(await world.remoteRefs()), ['refs/heads/main', 'refs/tags/v1']);
});
