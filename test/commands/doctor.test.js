import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { test } from 'node:test';
import { World } from '../world/world.js';

const next = async (world, options) => JSON.parse(await world.ok('rw doctor --json', options)).next;

test('each next step, once taken, leads on to the one after it', async (t) => {
  const world = await World.create(t, { setup: false, init: false });
  world.write('../.claude/settings.json', '{"disableAllHooks": true}');
  // A team's file is no sign that this user has the agent.
  world.write('GEMINI.md', '');
  assert.equal(await next(world), 'run rw setup');
  await world.ok('rw setup');
  assert.equal(await next(world), 'restart this shell or agent');
  world.env.PATH = `${world.wrappers}:${world.plainPath}`;
  assert.equal(await next(world, { env: { RW_DISABLE: '1' } }), 'unset RW_DISABLE');
  assert.equal(await next(world), 'run rw init');
  await world.ok('rw init');
  assert.equal(await next(world), 'run rw agents --user claude');
  await world.ok('rw agents --user claude');
  assert.match(await next(world), /^take disableAllHooks out/);
  world.write('../.claude/settings.json', world.read('../.claude/settings.json').replace('true', 'false'));
  assert.match(
    await world.ok('rw doctor'),
    /Claude Code +ok +hooks in every repository\n[^]*Next: nothing, as rw is ready\.$/,
  );
  fs.rmSync(world.path('.git/hooks/post-commit'));
  assert.equal(await next(world), 'run rw init');
});

test('after the answer a, nothing is left to do, unless autoPush needs the hook', async (t) => {
  const world = await World.create(t, { init: false });
  await world.commit();
  await world.queue();
  assert.equal((await world.answer(['a'])).code, 0);
  assert.doesNotMatch(await world.ok('rw doctor'), /rw init/);
  await world.ok('rw config autoPush true');
  assert.equal(await next(world), 'run rw init');
});

test('outside a sandbox it contacts no URL that is not trusted', async (t) => {
  const world = await World.create(t);
  let connections = 0;
  const server = createServer((socket) => (connections++, socket.destroy())).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  await world.plain('git remote add other "$1"', `http://127.0.0.1:${server.address().port}/a.git`);
  assert.match(await world.ok('rw doctor'), /remote origin +ok[^]*remote other +not tried/);
  assert.equal(connections, 0);
  await world.ok('rw init && rw doctor');
  assert.notEqual(connections, 0);
});

test('it notices a new push URL, and names a file of hooks that cannot be used', async (t) => {
  const world = await World.create(t);
  await world.plain('git remote set-url origin "$1"', world.urlOf('other'));
  assert.match(
    await world.ok('rw doctor'),
    /trust +WARNING +.*other\.git was no remote of this repository[^]*Next: run rw init\.$/,
  );
  assert.match(await world.ok('rw init --all ..'), /^Passed over .*its remotes/);
  await world.ok('rw init');
  world.write('../.cursor/hooks.json', '{"hooks": null}');
  assert.equal(await next(world), 'mend ~/.cursor/hooks.json');
  const { code, text } = await world.answer(['y'], 'rw setup');
  assert.equal(code, 1);
  assert.match(text, /hooks\.json: "hooks" is not a group[^]*In any other repository[^]*NOT complete.*\n$/);
});

test('it says ok only of what it has tried', async (t) => {
  const world = await World.create(t);
  await world.ok('rw agents --user cursor');
  assert.match(await world.ok('rw doctor'), /Cursor +ok .*\nCursor trial +not tried .*without a model/);
  world.write('package.json', '{ "devEngines": { "runtime": { "name": "node", "version": "1" } } }');
  assert.match(await world.ok('rw doctor', { in: 'cursor' }), /registry +not tried .*devEngines/i);
  world.script('../.local/share/rw-flush/launch', 'exit 0');
  assert.match(await world.ok('rw doctor'), /Cursor +WARNING +rw's hook does not start/);
});

test('it shows the version that rw --version does', async (t) => {
  const world = await World.create(t, { setup: false, init: false });
  const version = await world.ok('rw --version');
  assert.ok((await world.ok('rw doctor')).startsWith(`rw-flush ${version},`));
  assert.equal(JSON.parse(await world.ok('rw doctor --json')).version, version);
});
