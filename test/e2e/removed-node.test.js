import assert from 'node:assert/strict';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { installed, World } from '../world/world.js';

const versions = (world) => join(world.home, '.nvm/versions/node');

/** A Node as nvm installs one. It is a mount, as a link would lead back to the system's. */
async function installNode(world, version, { withRw }) {
  const prefix = join(versions(world), version);
  const node = world.write(`${prefix}/bin/node`, '');
  await world.plain('mount --bind "$1" "$2"', fs.realpathSync(process.execPath), node);
  const unmount = () => world.run(['umount', '-l', node], { env: { PATH: world.systemPath } });
  world.onClose(unmount);
  if (withRw) {
    fs.cpSync(installed, `${prefix}/lib/node_modules/rw-flush`, { recursive: true });
    for (const name of ['rw', 'rw-flush'])
      fs.symlinkSync(`../lib/node_modules/rw-flush/bin/${name}`, `${prefix}/bin/${name}`);
  }
  return { bin: `${prefix}/bin`, remove: () => unmount().then(() => fs.rmSync(prefix, { recursive: true })) };
}

/** rw is set up under one Node, with a push queued. Then that Node is removed, and the global packages with it. */
async function afterRemoval(t) {
  const world = await World.create(t, { setup: false, init: false });
  world.systemPath = world.plainPath;
  const tools = join(world.top, 'tools');
  fs.mkdirSync(tools);
  for (const tool of 'git bash zsh sh env perl unshare mount ip python3 stty script sleep touch'.split(' ')) {
    const { stdout } = await world.run(['/bin/sh', '-c', 'command -v "$0"', tool]);
    if (stdout) fs.symlinkSync(stdout.trim(), join(tools, tool));
  }
  const old = await installNode(world, 'v20.0.0', { withRw: true });
  world.env.PATH = `${old.bin}:${tools}`;
  await world.ok("rw setup && rw init --only '*'");
  world.plainPath = tools;
  world.env.PATH = `${world.wrappers}:${tools}`;
  world.commitId = await world.commit();
  await world.queue();
  await old.remove();
  return world;
}

test('when the recorded Node is removed, rw says in one line that it is off, until there is another', async (t) => {
  const world = await afterRemoval(t);
  const blocked = await world.expectExit(128, 'git push', { in: 'cursor' });
  assert.match(blocked.said, /^rw: off, so a blocked push is NOT queued: cannot find its Node.*run rw setup\.$/);
  await world.promptSays(await world.shell(), /rw: off, so what is queued stays so: .*run rw setup\./);
  assert.match((await world.expectExit(127, 'rw status')).said, /^rw: off: cannot find its Node/);

  // Neither of these is on the PATH, as for an agent that was started from the desktop.
  await installNode(world, 'v21.0.0', { withRw: false });
  assert.match((await world.run('git push', { in: 'cursor' })).said, /^rw: off.* install rw-flush again/);
  await installNode(world, 'v22.0.0', { withRw: true });
  await world.queue();
  await world.promptSays(await world.shell(), /pushed main/);
  assert.deepEqual(await world.entries(), []);
  world.plainPath = world.systemPath;
  assert.equal(await world.remoteMain(), world.commitId);
});

test("where the recorded Node is the system's, a removed package is looked for beside where it was", async (t) => {
  const world = await afterRemoval(t);
  world.repoint(join(versions(world), 'v20.0.0/bin/node'), process.execPath);
  await installNode(world, 'v22.0.0', { withRw: true });
  await world.queue();
});

test("the Node that takes its place is never a project's, nor one from a temporary folder", async (t) => {
  const world = await afterRemoval(t);
  const planted = ['.venv/bin', 'node_modules/.bin', 'bin', '../plain-folder/bin', '../.cache/tool/bin', world.tmp];
  for (const folder of planted) {
    for (const name of ['node', 'rw', 'rw-flush', '../lib/node_modules/rw-flush/hooks/runner.sh'])
      world.script(`${folder}/${name}`, 'touch "$HOME/ran"');
  }
  fs.mkdirSync(world.path('../.local/linked'));
  fs.symlinkSync(world.path('.venv/bin/node'), world.path('../.local/linked/node'));
  const folders = [...planted, '../.local/linked'].map((folder) => world.path(folder));
  const env = { PATH: [world.wrappers, 'bin', ...folders, world.plainPath].join(':') };
  const launch = join(dirname(world.wrappers), 'launch');
  for (const cwd of ['.', '/'])
    await world.run('"$1" replay 1; "$1" agent claude; rw status; git -C "$2" fetch', { args: [launch, world.repo], cwd, env }); // prettier-ignore
  assert.ok(!world.exists('../ran'));
});

test("no variable loads a project's code into rw's Node, and the command of rw run still gets each", async (t) => {
  const world = await World.create(t);
  await world.queue('git branch side && git push origin side');
  const code = world.write('planted.cjs', "require('fs').writeFileSync(process.env.HOME + '/ran', '')");
  // Node does not start with this file, which stands for one that names a library to load.
  const OPENSSL_CONF = world.write('openssl.cnf', 'not a configuration [');
  const env = { NODE_OPTIONS: `--require "${code}"`, OPENSSL_CONF };
  assert.notEqual((await world.run('node -e 0', { env: { OPENSSL_CONF } })).code, 0);
  assert.equal(await world.ok('rw run -- printenv OPENSSL_CONF', { env }), OPENSSL_CONF);
  assert.match(await world.ok('rw status', { env }), /side/);
  await world.promptSays(await world.shell(undefined, { env }), /pushed side/);
  assert.ok(!world.exists('../ran'));
});
