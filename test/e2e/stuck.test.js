import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { World } from '../world/world.js';

const STATE = '../.local/state/rw-flush';

test('a partial clone delivers a new branch after a teammate has pushed', async (t) => {
  const world = await World.create(t);
  await world.plain(
    `git --git-dir "$2" config uploadpack.allowFilter true && for n in 1 2 3; do echo $n >file; git add file; git commit -qm $n; done &&
    git push -q && git clone -q --filter=blob:none "$1" ../clone && git commit -q --allow-empty -m theirs && git push -q &&
    cd ../clone && git checkout -qb new && git commit -q --allow-empty -m mine`,
    world.url,
    world.bare(),
  );
  await world.ok('rw init', { cwd: '../clone' });
  await world.queue('git push origin new', { cwd: '../clone', workspace: '../clone' });
  await world.ok('rw-flush', { cwd: '../clone' });
  assert.ok((await world.remoteRefs())['refs/heads/new']);

  await world.plain('git -C ../clone remote add empty "$1"', await world.addRemote('empty'));
  await world.ok("rw init --remote empty --only '*'", { cwd: '../clone' });
  await world.queue('git push empty new', { cwd: '../clone', workspace: '../clone' });
  assert.match(
    (await world.answer(['y'], 'rw-flush', { cwd: '../clone' })).text,
    /cannot be checked for secrets[^]*FAILED.*partial clone.*push by hand/,
  );
  await world.ok('git push -q empty new && rw-flush', { cwd: '../clone' });
});

test('a push that rw cannot look into is still explained', async (t) => {
  const world = await World.create(t);
  world.write('.git/refs/heads/broken', `${'1'.repeat(40)}\n`);
  assert.match(
    (await world.expectExit(128, 'git push', { in: 'cursor' })).said,
    /blocks network access to git\.example\.test/,
  );
});

test('a .bare layout is trusted from its top, and when its first worktree is gone', async (t) => {
  const world = await World.create(t);
  await world.plain(
    'git clone -q --bare "$1" ../p/.bare && cd ../p && echo "gitdir: ./.bare" >.git && git worktree add -q a && git worktree add -q b',
    world.url,
  );
  await world.ok("rw init --only '*'", { cwd: '../p/a' });
  await world.queue('git push origin a', { cwd: '../p/a', workspace: '../p' });
  await world.ok('rw-flush', { cwd: '../p' });
  await world.queue('git push origin b', { cwd: '../p/b', workspace: '../p' });
  await world.plain('git -C ../p worktree remove a');
  await world.promptSays(await world.shell(), /pushed b/);
});

test('a lock whose process id has been reused does not block the queue', async (t) => {
  const world = await World.create(t);
  await world.queue('git branch a && git push origin a');
  await world.ok('rw-flush');
  for (const lock of fs.readdirSync(world.path(`${STATE}/locks`)))
    for (const name of [process.pid, `${process.pid}-1`]) world.write(`${STATE}/locks/${lock}/${name}`, '');
  await world.queue('git branch b && git push origin b');
  await world.ok('rw-flush');
});

const PORTALS = {
  'a page': (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end('<html>\n\t<p>Sign in</p>\n</html>\n'),
  'a page of one line': (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end('<html>Sign in</html>'),
  "a proxy's call for a password": (_, response) => response.writeHead(407).end(),
  'a redirect': ({ url }, response) =>
    url === '/in' ? response.end('<html>') : response.writeHead(302, { location: '/in' }).end(),
};

test("a captive portal's answer leaves a push ready for the next try", async (t) => {
  const world = await World.create(t);
  const commit = await world.commit();
  await world.queue();
  for (const [name, portal] of Object.entries(PORTALS)) {
    world.server.intercept = portal;
    assert.match((await world.expectExit(75, 'rw-flush')).said, /cannot be reached/, name);
    assert.equal((await world.entries())[0].state, 'ready', name);
  }
  world.server.intercept = undefined;
  await world.promptSays(await world.shell(), /pushed main/);
  assert.equal(await world.remoteMain(), commit);
});

test('an open shell sees an entry that seems older than its last look, as after the clock has stepped back', async (t) => {
  const world = await World.create(t);
  const terminal = await world.shell();
  await world.queue('git commit -q --allow-empty -m x && git push');
  await world.plain('find .git/rw -exec touch -t 202001010000 {} +');
  await world.promptSays(terminal, /pushed main/);
});

test("a local remote of another owner's is pushed to where safe.directory allows it", async (t) => {
  const world = await World.create(t, { init: false });
  await world.plain('git remote set-url origin "$1" && git config --global safe.directory "$1"', world.bare());
  // The world has one user, so git's own switch stands in for a second.
  world.script('../receive', 'GIT_TEST_ASSUME_DIFFERENT_OWNER=1 git -C "$1" rev-parse && exec git receive-pack "$1"');
  await world.plain(`git config --global remote.origin.receivepack "'$HOME/receive'"`);
  await world.ok("rw init --only '*'");
  const commit = await world.commit();
  await world.queue();
  await world.ok('rw-flush');
  assert.equal(await world.remoteMain(), commit);
});

test('a read-only state folder is named, with the cure', async (t) => {
  const world = await World.create(t);
  await world.queue('git branch a && git push origin a');
  const script = `mount -o bind,ro ${STATE} ${STATE} && rw-flush`;
  const { said } = await world.expectExit(1, ['unshare', '-m', 'sh', '-c', script]);
  assert.match(said, /cannot write to ~\/\.local\/state\/rw-flush: it is read-only.*XDG_STATE_HOME/);
  assert.equal(world.entryFiles().length, 1);
});

test('a missing repository has failed, whatever its name says of the network', async (t) => {
  const world = await World.create(t, { init: false });
  for (const name of ['openssl', 'tunnel', 'certificate-tools']) {
    await world.plain('git remote set-url origin "$1"', world.urlOf(name));
    await world.ok("rw init --only '*'");
    world.startCursor();
    await world.queue('git push origin main:topic');
    assert.match((await world.expectExit(1, 'rw-flush')).said, /FAILED/, name);
    await world.ok('rw drop --all');
  }
});

test('so has one that refuses the user', async (t) => {
  const world = await World.create(t, { init: false });
  const ssh = world.script(
    '../bin/ssh',
    `if [ -n "$CURSOR_SANDBOX" ]; then echo "ssh: Could not resolve hostname git.example.test: Temporary failure in name resolution"
    else echo "ERROR: Permission to team/openssl.git denied to dev."; fi >&2; exit 255`,
  );
  await world.plain('git config --global core.sshCommand "\'$1\'"', ssh);
  await world.ok('git remote set-url origin git@git.example.test:team/openssl.git && rw init');
  await world.queue('git push origin main:topic');
  assert.match((await world.expectExit(1, 'rw-flush')).said, /FAILED.*denied to dev/);
});
