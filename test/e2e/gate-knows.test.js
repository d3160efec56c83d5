// What rw does outside is what the person would have done, and nothing that a sandbox has prepared.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { ownResolver } from '../world/dns.js';
import { checkout } from '../world/paths.js';
import { World } from '../world/world.js';

async function withPush(t) {
  const world = await World.create(t);
  const commit = await world.commit();
  await world.queue();
  return { world, commit };
}

test("after a yes a command gets the person's variables, also those that name a file in the project", async (t) => {
  const world = await World.create(t);
  await world.queue(['rw', 'defer', '--', 'sh', '-c', 'echo "$KUBECONFIG $GIT_AUTHOR_NAME" >seen']);
  await world.answer(['y'], 'rw-flush', { env: { KUBECONFIG: world.path('staging'), GIT_AUTHOR_NAME: 'dev' } });
  assert.equal(world.read('seen'), `${world.path('staging')} dev\n`);
});

test("a repository's setting that could write a file waits for a yes, though it was there at rw init", async (t) => {
  for (const [key, value] of [
    ['http.cookieFile', '~/.bashrc'],
    ['http.http://git.example.test.saveCookies', 'true'],
    ['credential.helper', 'store --file ~/.bashrc'],
    ['core.sshCommand', 'ssh -o UserKnownHostsFile=~/.bashrc'],
  ]) {
    const world = await World.create(t, { init: false });
    await world.plain('git config http.postBuffer 9999999 && git config "$1" "$2"', key, value);
    await world.ok("rw init --only '*'");
    await world.commit();
    await world.queue();
    assert.match((await world.expectExit(75, 'rw-flush')).said, new RegExp(`repository's ${key}`, 'i'));
  }
});

test("a helper of the user's own that lies in a temporary folder is not run unasked", async (t) => {
  const { world } = await withPush(t);
  await world.plain('git config --global credential.helper "!$1 --quiet"', `${world.tmp}/helper`);
  assert.match((await world.expectExit(75, 'rw-flush')).said, /credential\.helper names a file/);
});

test("an agent that was started in ~/.local, or a project's settings that name /usr, stop no replay", async (t) => {
  const { world, commit } = await withPush(t);
  const input = JSON.stringify({ hook_event_name: 'SessionStart', cwd: world.path('../.local') });
  await world.ok('~/.local/share/rw-flush/launch agent codex', { input });
  world.write('.gemini/settings.json', '{ "tools": { "sandboxAllowedPaths": ["/usr"] } }');
  world.write('.cursor/sandbox.json', '{ "additionalReadwritePaths": ["/usr/bin"] }');
  await world.ok('rw-flush');
  assert.equal(await world.remoteMain(), commit);
});

test('TAB completion and the helper for Git LFS run no git from a folder that a sandbox can write', async (t) => {
  const { world } = await withPush(t);
  world.write('../.cursor/sandbox.json', '{ "additionalReadwritePaths": ["~/granted"] }');
  world.script('../granted/git', `touch ~/ran; PATH='${world.plainPath}' exec git "$@"`);
  // git is asked whether it tracks an entry that lies in the working tree.
  await world.plain('mv .git/rw .rw');
  const env = { PATH: `${world.home}/granted:${world.env.PATH}` };
  await world.ok('mv ~/.cursor ~/.later && rw setup && mv ~/.later ~/.cursor && rm -f ~/ran', { env });
  assert.match(await world.ok('rw complete -- rw drop', { env }), /^[0-9a-f]{8}$/m);
  await world.ok('~/.local/share/rw-flush/launch lfs restore lfs install', { env });
  assert.ok(!world.exists('../ran'));
});

test("outside a sandbox, rw doctor looks up no host of the project's .npmrc", async (t) => {
  const world = await World.create(t);
  const { names, around } = await ownResolver(world);
  world.write('package.json', '{}');
  world.write('.npmrc', 'registry=http://${HIDDEN}.example.test/');
  await world.run(around('rw doctor'), { env: { HIDDEN: 'value' } });
  assert.ok(names.has('registry.example.test') && !names.has('value.example.test'), [...names].join());
});

/** Swaps each path for a link and back, as fast as it can. */
const SWAP = `const [target, ...paths] = process.argv.slice(1);
  const quietly = (step) => { try { step(); } catch {} };
  console.log('ready');
  for (;;) for (const path of paths) {
    quietly(() => fs.renameSync(path, path + '.real'));
    quietly(() => fs.symlinkSync(target, path));
    for (const end = performance.now() + Math.random() * 3; performance.now() < end;);
    quietly(() => fs.rmSync(path, { recursive: true }));
    quietly(() => fs.renameSync(path + '.real', path));
    for (const end = performance.now() + Math.random() * 3; performance.now() < end;);
  }`;

for (const folder of ['refs/remotes/origin', 'logs/refs/remotes/origin']) {
  test(`a loop that swaps ${folder} for a link gets nothing written elsewhere`, async (t) => {
    const world = await World.create(t);
    await world.commit();
    await world.queue('for n in $(seq 12); do git push origin HEAD:refs/heads/b$n; done');
    fs.mkdirSync(world.path('../target'));
    const loop = spawn(process.execPath, ['-e', SWAP, world.path('../target'), world.path(`.git/${folder}`)]);
    t.after(() => loop.kill());
    await once(loop.stdout, 'data');
    await world.run('rw-flush');
    loop.kill();
    await once(loop, 'exit');
    assert.ok((await world.remoteRefs())['refs/heads/b12']);
    assert.deepEqual(fs.readdirSync(world.path('../target')), []);
  });
}

test('a pinned write follows no link, leaves a live lock alone, and clears one that a kill has left', async (t) => {
  const world = await World.create(t, { setup: false, init: false });
  const pinned = (call, path, last = "() => 'new'") =>
    world.run([
      process.execPath,
      '-e',
      `require(process.argv[1]).${call}(process.argv[2], ${last})`,
      `${checkout}/build/gate/git-files.js`,
      world.path(path),
    ]);
  world.write('../target/a', 'old');
  await world.plain('ln -s ../target folder && ln -s ../target/a soft && cp soft ../target/b && ln ../target/b hard');
  for (const path of ['folder/a', 'soft', 'hard']) {
    assert.equal((await pinned('changePinned', path)).code, 1, path);
    assert.equal((await pinned('appendPinned', path, "'more'")).code, 1, path);
  }
  assert.equal(await world.plain('cat ../target/*'), 'oldold');

  await pinned('changePinned', 'refs/a', "() => process.kill(process.pid, 'SIGKILL')");
  assert.ok(world.exists('refs/a.lock'));
  await pinned('changePinned', 'refs/a');
  assert.deepEqual([fs.readdirSync(world.path('refs')), world.read('refs/a')], [['a'], 'new']);
  world.write('refs/a.lock', '');
  assert.match((await pinned('changePinned', 'refs/a')).stderr, /another git seems to be running/);
});
