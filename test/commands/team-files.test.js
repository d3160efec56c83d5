import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { checkout } from '../world/paths.js';
import { World } from '../world/world.js';

const ALL = 'cursor codex claude gemini copilot';
/** What commit 08002be's rw setup, rw init and rw agents wrote, beside two files of the user's. */
const RELEASED = JSON.parse(readFileSync(`${checkout}/test/fixtures/agents-08002be/files.json`, 'utf8'));
const IN_PROJECT = Object.keys(RELEASED).filter((name) => !/^\.(\.|git)\//.test(name));

function plant(world, names) {
  for (const name of names) world.write(name, RELEASED[name].replaceAll('@HOME@', world.home), 0o755);
}

const commandsIn = (text) => [...text.matchAll(/"command":\s*("(?:\\.|[^"])*")/g)].map(([, json]) => JSON.parse(json));

test('what a team commits names no machine, holds without rw, and leaves the local settings out', async (t) => {
  const world = await World.create(t);
  world.write('.git/info/exclude', '*.log');
  await world.ok(`rw agents ${ALL} && git add -A`);
  const staged = (await world.plain('git diff --cached --name-only')).split('\n');
  assert.ok(staged.includes('.codex/hooks.json') && !staged.includes('.claude/settings.local.json'));
  const texts = staged.map((name) => world.read(name));
  assert.ok(texts.every((text) => !text.includes(world.top) && !text.includes(process.execPath)));
  assert.match(world.read('AGENTS.md'), /Without rw-flush .* nothing is queued.*`npm install/);
  const teammate = { env: { HOME: world.tmp, PATH: '/usr/bin:/bin' }, input: '{}' };
  for (const command of new Set(texts.flatMap(commandsIn)))
    assert.equal((await world.expectExit(0, command, teammate)).all, '');
  await world.ok('rw agents --undo');
  assert.equal(world.read('.git/info/exclude'), '*.log');
});

test('what the last release installed keeps working, is brought up to date, and still comes out whole', async (t) => {
  const world = await World.create(t, { homeName: 'home', repoName: 'app', init: false });
  plant(world, Object.keys(RELEASED));
  await world.commit();
  assert.match((await world.queue()).said, /held/);
  const input = JSON.stringify({ hook_event_name: 'Stop', cwd: world.repo });
  for (const file of ['.codex/hooks.json', '.claude/settings.local.json'])
    assert.match(await world.ok(commandsIn(world.read(file)).at(-1), { input }), /NOT sent yet/);
  assert.match(
    await world.ok('rw doctor'),
    /Codex +WARNING +some hooks are missing or out of date: run rw agents codex/,
  );

  await world.ok('rw agents');
  const fresh = await World.create(t);
  await fresh.ok(`rw agents ${ALL}`);
  for (const name of IN_PROJECT) {
    if (name.endsWith('.json'))
      assert.deepEqual(commandsIn(world.read(name)).sort(), commandsIn(fresh.read(name)).sort(), name);
    else assert.equal(world.read(name).replace('# Ours\n\n', ''), fresh.read(name), name);
  }
  assert.doesNotMatch(await world.ok('rw doctor'), /out of date/);

  await world.ok('rw uninstall');
  assert.equal(await world.plain('git ls-files --others'), '.claude/settings.local.json\nAGENTS.md');
  assert.equal(world.read('AGENTS.md'), '# Ours\n');
  assert.equal(world.read('.claude/settings.local.json'), '{\n  // mine\n  "model": "x"\n}\n');
});

test('what a teammate committed with the last release is brought up to date, with no line twice', async (t) => {
  const world = await World.create(t);
  plant(world, IN_PROJECT);
  await world.ok('rw agents');
  for (const name of ['AGENTS.md', 'GEMINI.md']) {
    assert.match(world.read(name), /With rw-flush:\n( {2}- .*\n)+<!-- <<< rw-flush <<< -->\n$/);
    assert.equal(world.read(name).match(/needs only the network/g).length, 1);
  }
  assert.equal(commandsIn(world.read('.codex/hooks.json')).length, 3);
});
