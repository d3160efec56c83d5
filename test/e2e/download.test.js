// A blocked install of npm's queues a download. `test/projects/download.test.js` has pnpm, and the real agents.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Packages, SCRIPT, writeJson } from '../world/packages.js';
import { World } from '../world/world.js';

const INSIDE = { in: 'cursor' };

async function arrange(t, dependencies = { dep: '^1' }) {
  const world = await World.create(t, { init: false });
  const registry = await Packages.start(world);
  registry.add('leaf', '1.0.0');
  registry.add('dep', '1.0.0', { dependencies: { leaf: '^1' }, scripts: SCRIPT });
  registry.add('extra', '2.0.0');
  writeJson(world, 'package.json', { name: 'app', dependencies });
  const lock = () => world.plain('npm install --package-lock-only --cache="$(mktemp -d)"');
  const blocked = async (command) => (await world.expectExit(1, command, INSIDE)).said;
  return { world, registry, lock, blocked };
}

test('it fails, waits for a yes, and then passes in the sandbox, where alone its scripts run', async (t) => {
  const { world, registry, lock, blocked } = await arrange(t);
  await lock();
  await world.plain('git add -A && git commit -qm lock && git push -q');
  await world.ok('rw init');
  registry.requests.length = 0;
  assert.match(
    await blocked('npm ci'),
    /NOT installed\. Queued as \w+: download 2 packages for npm\..*run the same command again/,
  );
  assert.match((await world.expectExit(75, 'rw-flush')).said, /a download always needs a yes/);
  assert.deepEqual(registry.requests, []);
  assert.match(
    (await world.answer(['y'])).text,
    /from http:\/\/registry\.example\.test:\d+\/\s+new to the project, against origin\/main: none/,
  );
  assert.match(
    await world.ok('rw status', INSIDE),
    /is done: download 2 packages[^]*run the same install command again/,
  );
  assert.equal((await world.expectExit(0, 'npm ci', INSIDE)).said, '');

  await blocked('npm install absent');
  await blocked('npm install extra');
  assert.equal((await world.entries()).length, 1);
  assert.match((await world.answer(['y'])).text, /against origin\/main: extra@latest\n/);
  await world.ok('npm install extra', INSIDE);
  assert.ok(
    world.exists('node_modules/dep/built') && world.exists('node_modules/extra') && !world.exists('../ran-outside'),
  );
  assert.equal(await world.plain('git status --short .cache'), '');
});

test("a script gets the caller's own NODE_OPTIONS, and a version that is newer than the cache is downloaded", async (t) => {
  const { world, registry, blocked } = await arrange(t);
  await world.plain('npm install --ignore-scripts && rm -r node_modules package-lock.json');
  writeJson(world, 'package.json', {
    dependencies: { dep: '^1' },
    scripts: { prepare: 'echo "<$NODE_OPTIONS$RW_LENT>"' },
  });
  assert.match(
    await world.ok('npm install', { ...INSIDE, env: { NODE_OPTIONS: '--no-warnings' } }),
    /^<--no-warnings>/m,
  );
  registry.add('leaf', '1.1.0');
  await blocked('npm install leaf@1.1.0');
  await world.answer(['y']);
  await world.ok('npm install leaf@1.1.0', INSIDE);
});

test("what is from no registry of the user's is left out and named, and none of the project's settings count", async (t) => {
  const { world, lock } = await arrange(t);
  const other = await Packages.start(world, 'other', { isUsers: false });
  other.add('@other/lib', '1.0.0');
  world.write('.npmrc', `@other:registry=${other.url}\nignore-scripts=false\n`);
  writeJson(world, 'package.json', {
    dependencies: { dep: '1', '@other/lib': '1', byurl: other.add('byurl', '1.0.0') },
  });
  await lock();
  other.requests.length = 0;
  writeJson(world, 'folder/package.json', { name: 'folder' });
  const { said } = await world.run('npm install git+ssh://git@git.example.test/a.git ./folder', INSIDE);
  assert.match(said, /rw does not download/);
  const { text } = await world.answer(['y']);
  const [question, outcome] = text.split('Go ahead?');
  for (const part of [question, outcome, await world.ok('rw status', INSIDE)])
    assert.match(part, /left out.*git\.example\.test.*folder.*(?=.*@other\/lib)(?=.*byurl)/);
  assert.deepEqual(other.requests, []);
  assert.ok(!world.exists('../ran-outside'));
});

test("a scope whose registry is left out is not looked up at the default one, as a dependency's dependency either", async (t) => {
  const { world, registry, blocked } = await arrange(t, { sly: '1', '@other/top': '1' });
  const other = await Packages.start(world, 'other', { isUsers: false });
  registry.add('sly', '1.0.0', { dependencies: { '@other/lib': '1' } });
  registry.add('@other/lib', '1.0.0');
  world.write('.npmrc', `@other:registry=${other.url}\n`);
  await blocked('npm install');
  assert.match((await world.answer(['y'])).text, /FAILED.*needs @other, whose registry only the project names/);
  assert.doesNotMatch(JSON.stringify(registry.requests), /@other/);
  assert.deepEqual(other.requests, []);
});

test("a dependency's own dependency on a URL or a git repository is not followed, by an npm with no setting for that either", async (t) => {
  const { world, registry, blocked } = await arrange(t, { sly: '1' });
  const other = await Packages.start(world, 'other', { isUsers: false });
  world.script(
    '../older/npm',
    `exec env -u npm_config_allow_remote -u npm_config_allow_git '${await world.plain('command -v npm')}' "$@"`,
  );
  await world.ok('PATH="$HOME/older:$PATH" rw setup');
  world.server.requests.length = 0;
  for (const spec of [other.add('inner', '1.0.0'), `git+${world.url}`]) {
    registry.add('sly', '1.0.0', { dependencies: { inner: spec } });
    await blocked('rm -rf .cache; npm install --prefer-online');
    assert.match((await world.answer(['y'])).text, /FAILED/);
  }
  assert.deepEqual([other.requests, world.server.requests], [[], []]);
});

test("a wrong hash and a missing package get the registry's words, which the agent hears", async (t) => {
  const { world, registry, lock, blocked } = await arrange(t);
  await blocked('npm install absent');
  assert.equal((await world.answer(['y'])).code, 1);
  assert.match(await world.ok('rw status', INSIDE), /FAILED.*absent - nobody has published that/);
  await lock();
  registry.add('leaf', '1.0.0', { description: 'changed' });
  await blocked('npm ci');
  await world.answer(['y']);
  assert.match(await world.ok('rw status', INSIDE), /FAILED.*integrity checksum failed/);
});

test('a download shows its progress, holds up no prompt, and can be interrupted and run again', async (t) => {
  const { world, registry, lock, blocked } = await arrange(t);
  await lock();
  await world.ok('rw init');
  await blocked('npm ci');
  registry.intercept = (path) => path.startsWith('leaf/') && new Promise((resolve) => t.after(resolve));
  const terminal = world.terminal('stty cols 80 rows 24; exec rw-flush');
  await terminal.expect(/\[y\/N\] /);
  terminal.type('y\n');
  await terminal.expect(/downloading 1 of 2 packages/);
  await (await world.shell(undefined, { cwd: world.repo })).type('echo "$((6 * 7))"\n').expect(/42/);
  await terminal.type('\x03').exit;
  registry.intercept = undefined;
  assert.equal((await world.answer(['y'])).code, 0);
  await world.ok('npm ci', INSIDE);
});

test('a forged entry has no word that npm could take for an option, a path or a URL, and no registry of its own', async (t) => {
  const { world, blocked } = await arrange(t);
  const other = await Packages.start(world, 'other', { isUsers: false });
  await blocked('npm install');
  const [file] = world.entryFiles();
  const original = world.read(file);
  const wanting = (fields) => ({ wanted: [[{ key: 'a', name: 'a', range: '1', ...fields }]] });
  for (const fields of [
    ...['--global', '../a', '@a/../b'].flatMap((name) => [wanting({ name }), wanting({ key: name })]),
    ...['file:..', '..', 'a/b', 'a.tgz', other.url].map((range) => wanting({ range })),
    { packages: [{ name: 'a', version: '1.0.0/../../b' }] },
    { packages: Array(20_001).fill({ name: 'a', version: '1.0.0' }) },
    { registries: { '': `${other.url}\nignore-scripts=false` } },
  ]) {
    world.write(file, JSON.stringify({ ...JSON.parse(original), ...fields }));
    assert.equal(
      JSON.parse(await world.ok('rw status --json')).problems.length,
      1,
      JSON.stringify(fields).slice(0, 100),
    );
  }
  world.write(file, JSON.stringify({ ...JSON.parse(original), registries: { '': other.url } }));
  assert.match((await world.answer([])).text, /all of it is left out/);
  assert.deepEqual(other.requests, []);
});

test('nothing is queued past the limit, for a global install, or on a machine that is merely offline', async (t) => {
  const { world, blocked } = await arrange(t);
  await blocked('npm install -g dep');
  await world.expectExit(1, 'npm install --fetch-retries=0', { in: 'unshare' });
  const many = Array.from({ length: 20_001 }, (_, index) => [`node_modules/p${index}`, { version: '1.0.0' }]);
  writeJson(world, 'package-lock.json', { lockfileVersion: 3, packages: Object.fromEntries(many) });
  assert.match(await blocked('npm install'), /not queued: it needs 20002 packages, and rw downloads at most 20000/);
  assert.deepEqual(await world.entries(), []);
});

test('an optional package that the cache lacks is downloaded, and not dropped', async (t) => {
  const { world, registry, lock, blocked } = await arrange(t);
  registry.add('binary', '1.0.0');
  registry.add('tool', '1.0.0', { optionalDependencies: { binary: '1' } });
  await world.plain('npm install --ignore-scripts && npm cache add tool');
  const files = () => world.read('package.json') + world.read('package-lock.json');
  const before = files();
  for (const command of ['npm install -O extra', 'npm install --omit dev tool'])
    assert.match(await blocked(command), /Queued as/);
  assert.equal(files(), before);
  assert.match((await world.answer(['d'])).text, /tool@latest(?!.*dev@)/);

  writeJson(world, 'package.json', { dependencies: { tool: '1' } });
  await lock();
  await blocked('npm ci');
  await world.answer(['y']);
  await world.ok('npm ci && test -d node_modules/binary', INSIDE);
});
