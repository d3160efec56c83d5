import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAdvice, assertReleaseIsQueued } from '../world/expect.js';
import { checkout } from '../world/paths.js';
import { RELEASE } from '../world/release.js';
import { until } from '../world/terminal.js';
import { World } from '../world/world.js';

for (const sandbox of ['cursor', 'unmarked', 'unshare']) {
  test(`a release is explained and queued in the sandbox "${sandbox}"`, async (t) => {
    await assertReleaseIsQueued(await World.create(t), sandbox);
  });
}

const DELIVERIES = {
  'a new shell in another folder': async (world) =>
    world.promptSays(await world.shell(undefined, { cwd: '/' }), /pushed tag v1/),
  'rw-flush': (world) => world.ok('rw-flush'),
  'rw-flush --all in another folder': (world) => world.ok('rw-flush --all', { cwd: '/' }),
  'a commit outside the sandbox': (world) => world.ok('git commit -q --allow-empty -m later'),
};

for (const [name, deliver] of Object.entries(DELIVERIES)) {
  test(`${name} delivers the pinned objects and no later commit`, async (t) => {
    const world = await World.create(t);
    const commit = await world.commit();
    const tag = await world.plain('git tag -a v1 -m v1 && git rev-parse v1');
    await world.queue('git push origin main; git push origin v1');
    await world.commit();
    await deliver(world);
    await until(() => world.entryFiles().length === 0);
    assert.deepEqual(await world.remoteRefs(), { 'refs/heads/main': commit, 'refs/tags/v1': tag });
    assert.equal(await world.plain('git rev-parse origin/main'), commit);
  });
}

test('with the permission granted the push goes through, and retires what it covers', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.queue('git tag v1 && git push origin main; git push origin v1');
  const later = await world.commit();
  const result = await world.expectExit(0, 'git push origin main', { in: 'cursorOnline' });
  assert.match(result.said, /delivered what was queued/);
  assert.equal(await world.remoteMain(), later);
  assert.deepEqual(
    (await world.entries()).map(({ summary }) => summary.slice(0, 6)),
    ['tag v1'],
  );
});

test('a dry run that succeeds retires nothing', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.queue();
  await world.ok('git push --dry-run origin main');
  assert.equal((await world.entries()).length, 1);
});

test('the same push asked twice is one entry', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.queue('git push origin main; git push; git push origin HEAD');
  assert.equal((await world.entries()).length, 1);
});

test('rw run takes a set -e script to its end, with no set-up', async (t) => {
  const world = await World.create(t, { setup: false, init: false });
  world.script('../release.sh', RELEASE);
  const result = await world.expectExit(0, 'rw run -- ../release.sh', { in: 'cursor' });
  assert.match(result.stdout, /release script finished/);
  assert.match(
    result.advice.slice(-3).join('\n'),
    /2 operations have NOT gone out.*\n.*main \(.*not trusted.*\n.*tag v0\.2\.4\.8\+1/,
  );
  await world.expectExit(7, 'rw run -- sh -c "git push; exit 7"', { in: 'cursor' });
});

test('without rw run a queued push stops the chain, unless queuedExitCode says otherwise', async (t) => {
  const world = await World.create(t);
  await world.commit();
  assert.equal((await world.queue('git push && echo deployed')).stdout, '');
  await world.ok('rw config queuedExitCode 0');
  assert.equal(await world.ok('git push && echo deployed', { in: 'cursor' }), 'deployed');
});

test('where nothing is writable the push is not queued, and exits as git did', async (t) => {
  const world = await World.create(t);
  await world.commit();
  world.write('../elsewhere/file', '');
  const result = await world.expectExit(128, 'git push origin main', { in: 'cursor', workspace: '../elsewhere' });
  assertAdvice(result, /not queued: the repository cannot be written to/, 'git push origin main');
});

test('a push is queued on a terminal too', async (t) => {
  const world = await World.create(t);
  for (const sandbox of ['cursor', 'unshare']) {
    await world.commit();
    const terminal = world.terminal('git push', { in: sandbox });
    assert.equal(await terminal.exit, 75, terminal.text);
    assert.match(terminal.text, /^fatal: unable to access.*\nrw: /);
  }
});

test('the demo runs, and shows the release on the remote', async (t) => {
  const world = await World.create(t, { setup: false, init: false });
  const shown = await world.ok([process.execPath, `${checkout}/test/demo/demo.js`], {
    env: { RW_WORLD: process.env.RW_WORLD },
  });
  assert.match(
    shown,
    /NOT pushed[^]*release script finished[^]*pushed main[^]*held .*adds a secret[^]*refs\/tags\/v0\.2\.4\.8\+1$/,
  );
});

test("with no temporary folder, rw run's own files stay out of a commit", async (t) => {
  const world = await World.create(t, { setup: false });
  const script =
    'mount --rbind /tmp /tmp && mount -o remount,bind,ro /tmp && rw run -- sh -ec "ls -d .rw-*; git add -A; git commit -q --allow-empty -m x; git push"';
  await world.ok(script, { in: 'unmarked', env: { TMPDIR: undefined } });
  assert.equal(await world.plain('git ls-files; git status --porcelain --ignored'), '');
  assert.equal((await world.entries()).length, 1);
});

test('rw run inside an npm script, on a terminal in a sandbox, still finds npm', async (t) => {
  const world = await World.create(t);
  world.write('package.json', JSON.stringify({ scripts: { outer: 'rw run -- npm run -s inner', inner: 'git push' } }));
  const terminal = world.terminal('npm run -s outer', { in: 'cursor' });
  assert.equal(await terminal.exit, 0, terminal.text);
  assert.match(terminal.text, /1 operation has NOT gone out/);
});
