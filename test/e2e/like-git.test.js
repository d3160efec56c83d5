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
