import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAdvice, assertReleaseIsQueued, assertSilent } from '../world/expect.js';
import { allowing, REAL_SANDBOXES, TITLES } from '../world/real.js';
import { World } from '../world/world.js';

for (const sandbox of REAL_SANDBOXES) {
  test(`${sandbox}: a release is explained, queued and delivered`, async (t) => {
    await assertReleaseIsQueued(await World.create(t), sandbox);
  });

  test(`${sandbox}: rw run takes a set -e script to its end, pre-push hook and all`, async (t) => {
    const world = await World.create(t, { setup: false });
    await world.plain('git commit -q --allow-empty -m x && git tag v1');
    world.script(
      '.git/hooks/pre-push',
      'node -e \'console.log("hook read", fs.readFileSync(0, "utf8").split(" ")[0])\'',
    );
    const result = await world.expectExit(0, 'rw run -- sh -ec "git push origin main; git push origin v1; echo end"', {
      in: sandbox,
    });
    assert.equal(result.stdout, 'hook read refs/heads/main\nhook read refs/tags/v1\nend\n');
    assert.match(result.said, /2 operations have NOT gone out/);
  });

  test(`${sandbox}: a fetch, a pull, a clone and a submodule name the denial`, async (t) => {
    const world = await World.create(t);
    for (const command of ['git fetch', 'git pull', 'git clone "$1" copy', 'git submodule add "$1" lib']) {
      const result = await world.run(command, { in: sandbox, args: [world.url] });
      assertAdvice(result, TITLES[sandbox], /git\.example\.test|git directory/);
    }
    assert.deepEqual(await world.entries(), []);
  });

  test(`${sandbox}: a commit in a linked worktree names the read-only git directory`, async (t) => {
    const world = await World.create(t);
    await world.plain('git worktree add -q ../linked');
    const result = await world.expectExit(128, 'git commit --allow-empty -m x', {
      in: sandbox,
      cwd: '../linked',
      workspace: '../linked',
    });
    assertAdvice(result, TITLES[sandbox], 'git directory, which is read-only', world.path('.git/worktrees/linked'));
  });

  test(`${sandbox}: rw doctor shows what is blocked`, async (t) => {
    const world = await World.create(t);
    const { checks } = JSON.parse(await world.ok('rw doctor --json', { in: sandbox }));
    const more = { bubblewrap: [], codex: ['git directory', 'ports', 'sockets', 'child pipes'], claude: ['sockets'] }[
      sandbox
    ];
    assert.deepEqual(
      checks.filter(({ status }) => status === 'blocked').map(({ name }) => name),
      ['DNS', 'remote origin', 'registry', 'home', ...more],
    );
  });
}

test('codex: add, commit and tag name the read-only git directory, with the network off or on', async (t) => {
  const world = await World.create(t);
  world.write('file', 'text');
  for (const [command, network] of [
    ['git add file'],
    ['git commit --allow-empty -m x'],
    ['git tag v1'],
    ['git tag -a v1 -m v1'],
    ['git commit --allow-empty -m x', true],
  ]) {
    assertAdvice(
      await world.expectExit(128, command, { in: 'codex', network }),
      'git directory, which is read-only',
      'require_escalated',
    );
  }
});

for (const sandbox of ['codex', 'claude']) {
  const granted = (world) => ({
    in: sandbox,
    network: true,
    settings: allowing('git.example.test', world.server.port),
  });

  test(`${sandbox}: with the network granted the push goes through, and retires the entry`, async (t) => {
    const world = await World.create(t);
    const commit = await world.commit();
    await world.queue(undefined, { in: sandbox });
    const result = await world.expectExit(0, 'git push -u origin main; git push -u origin main:other', granted(world));
    assert.match(result.said, /delivered what was queued/);
    assert.match(result.said, /the push landed/);
    assert.equal(await world.remoteMain(), commit);
    assert.deepEqual(await world.entries(), []);
  });

  test(`${sandbox}: with the network granted a real 403 gets no advice`, async (t) => {
    const world = await World.create(t);
    world.server.intercept = (_, response) => response.writeHead(403).end();
    for (const command of ['git push', 'git fetch --no-write-fetch-head'])
      await assertSilent(world, await world.expectExit(128, command, granted(world)));
  });
}

test('claude: DNS fails even for an allowed host, and no credential of the proxy is kept', async (t) => {
  const world = await World.create(t);
  await world.expectExit(2, 'getent hosts git.example.test', {
    in: 'claude',
    settings: allowing('git.example.test', world.server.port),
  });
  const { stdout, said } = await world.queue('echo "$CLOUDSDK_PROXY_PASSWORD"; git push', { in: 'claude' });
  assert.match(stdout, /^\w{16,}\n$/);
  assert.ok(!said.includes(stdout.trim()));
  await world.expectExit(1, ['grep', '-r', stdout.trim(), world.top]);
});
