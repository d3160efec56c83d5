import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from '../world/world.js';

/** The batch and basic transfer parts of the Git LFS API, beside the world's git server. */
function serveLfs(world) {
  const stored = new Map();
  world.server.intercept = async (request, response) => {
    if (!request.url.includes('/info/lfs/')) return false;
    const body = Buffer.concat(await request.toArray());
    if (request.method === 'PUT') stored.set(request.url.split('/').at(-1), body.toString());
    const objects = request.url.endsWith('/batch') ? JSON.parse(body).objects : [];
    const upload = (object) => ({
      ...object,
      actions: { upload: { href: `${world.url}/info/lfs/store/${object.oid}` } },
    });
    return response
      .writeHead(200, { 'content-type': 'application/vnd.git-lfs+json' })
      .end(JSON.stringify({ objects: objects.map(upload) }));
  };
  return stored;
}

for (const sandbox of ['bubblewrap', 'codex', 'claude']) {
  test(`${sandbox}: a Git LFS push is held, and its objects arrive after a yes`, async (t) => {
    const world = await World.create(t, { init: false });
    const stored = serveLfs(world);
    await world.plain(
      'git lfs install && git lfs track "*.bin" && echo large >file.bin && git add . && git commit -qm large',
    );
    await world.ok("rw init --only '*'");
    assert.match((await world.queue(undefined, { in: sandbox })).said, /held.*pre-push hook/);
    await world.expectExit(75, 'rw-flush');
    assert.equal(stored.size, 0);
    const { code, text } = await world.answer(['y']);
    assert.equal(code, 0, text);
    assert.deepEqual([...stored.values()], ['large\n']);
    assert.equal(await world.remoteMain(), await world.plain('git rev-parse HEAD'));
  });
}

for (const [name, between] of Object.entries({
  nothing: ':',
  'a commit': 'git commit -q --allow-empty -m more',
  'an amend': 'git commit -q --amend -m other',
})) {
  test(`an LFS push that is held, ${name}, and git push --no-verify: the files still arrive`, async (t) => {
    const world = await World.create(t);
    const stored = serveLfs(world);
    await world.ok(
      'git lfs install && git lfs track "*.bin" && echo large >file.bin && git add . && git commit -qm large',
    );
    await world.queue(`git push; ${between}; git push --no-verify`);
    await world.expectExit(75, 'rw-flush');
    assert.equal((await world.sayYes()).code, 0);
    assert.deepEqual(
      [[...stored.values()], await world.remoteMain()],
      [['large\n'], await world.plain('git rev-parse HEAD')],
    );
  });
}

test('git lfs install works after rw init, both hooks run, and each comes out without the other', async (t) => {
  const world = await World.create(t);
  const hook = '.git/hooks/post-commit';
  await world.ok('git lfs install && git -C "$1" lfs update', { args: [world.repo] });
  assert.match(world.read(hook), /^#!\/bin\/sh\n# >>> rw-flush[^]*git lfs post-commit/);
  await world.queue('git branch side && git push origin side');
  assert.match((await world.expectExit(0, 'git commit -q --allow-empty -m x', { in: 'cursor' })).said, /still queued/);

  await world.ok('git lfs uninstall --local');
  assert.match(world.read(hook), /^#!\/bin\/sh\n# >>> rw-flush >>>\n.*\n# <<< rw-flush <<<\n$/);
  await world.ok('git lfs install && rw uninstall');
  assert.doesNotMatch(world.read(hook), /rw-flush/);
  await world.plain('git lfs update');
});

test("git lfs install still refuses a hook of the user's own, which stays as it was", async (t) => {
  const world = await World.create(t);
  const before = `${world.read('.git/hooks/post-commit')}echo mine\n`;
  world.write('.git/hooks/post-commit', before);
  assert.match((await world.expectExit(2, 'git lfs install')).stderr, /Hook already exists: post-commit/);
  assert.equal(world.read('.git/hooks/post-commit'), before);
});
