import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { followCacheCure } from '../world/cache-cure.js';
import { assertAdvice } from '../world/expect.js';
import { allowing, REAL_SANDBOXES, TITLES, worldWithTools } from '../world/real.js';
import { startRegistry } from '../world/registry.js';

async function arrange(t) {
  const world = await worldWithTools(t);
  const registry = await startRegistry(world);
  world.write('../dep/package.json', JSON.stringify({ name: 'dep', version: '1.0.0' }));
  await world.plain('cd ../dep && npm publish');
  world.write(
    'package.json',
    JSON.stringify({ name: 'app', version: '1.0.0', license: 'MIT', dependencies: { dep: '1.0.0' } }),
  );
  world.write('../.yarnrc', `registry "${registry.url}"\ndisable-self-update-check true\n`);
  return { world, registry };
}

const forget = (world, ...names) => names.forEach((name) => rmSync(world.path(name), { recursive: true, force: true }));

for (const sandbox of REAL_SANDBOXES) {
  test(`${sandbox}: a blocked install names the registry, and tries it only once`, async (t) => {
    const { world } = await arrange(t);
    const blocked = async (command, host = 'registry.example.test') => {
      const result = await world.run(command, { in: sandbox });
      assert.ok(result.code !== 0 && result.code !== 75, result.all);
      assertAdvice(result, TITLES[sandbox], `network access to ${host}`);
      assert.doesNotMatch(result.all, /attempt 2|Will retry|Retrying/);
    };
    for (const command of ['npm install --loglevel=http', 'npx --yes dep', 'pnpm install', 'yarn install'])
      await blocked(command);
    await world.plain('npm install');
    forget(world, 'node_modules', '../.npm');
    await blocked('npm ci');
    forget(world, 'package-lock.json');
    world.write('.npmrc', '@team:registry=http://team.example.test:1/\n');
    world.write('package.json', JSON.stringify({ dependencies: { '@team/lib': '1' } }));
    await blocked('npm install', 'team.example.test');
    assert.deepEqual(
      (await world.entries()).map(({ kind }) => kind),
      ['download', 'download'],
    );
  });

  test(`${sandbox}: an install that its cache can satisfy succeeds, and other failures get no advice`, async (t) => {
    const { world } = await arrange(t);
    const installs = [
      'npm ci --cache=.cache/npm',
      'pnpm install --store-dir=.cache/pnpm',
      'yarn install --cache-folder=.cache/yarn',
    ];
    await world.plain('npm install');
    for (const install of installs) {
      forget(world, 'node_modules');
      await world.plain(install);
      forget(world, 'node_modules');
      assert.deepEqual((await world.expectExit(0, install, { in: sandbox })).advice, []);
      assert.ok(world.exists('node_modules/dep/package.json'));
    }
    world.write('package.json', '{');
    assert.deepEqual((await world.expectExit(1, 'npm install', { in: sandbox })).advice, []);
  });
}

for (const sandbox of ['cursorOnline', 'codex', 'claude']) {
  test(`${sandbox}: a denied cache is named as that, and the fix that it gives works`, async (t) => {
    const { world, registry } = await arrange(t);
    const options = { in: sandbox, network: true, settings: allowing('registry.example.test', registry.port) };
    const result = await world.run('npm install', options);
    assertAdvice(
      result,
      'the cache folder',
      world.path('../.npm/_cacache'),
      /^rw: without any permission: .*npm_config_cache=/m,
    );
    assert.doesNotMatch(result.said, /root-owned|network access/);
    await followCacheCure(world, result.said, 'npm install', options);
  });
}

test("Yarn 1 is left online where the lockfile's host is allowed, and the registry is not", async (t) => {
  const { world, registry } = await arrange(t);
  await world.plain('yarn install');
  forget(world, 'node_modules');
  world.write('.npmrc', 'registry=http://other.example.test:1/\n');
  const settings = allowing('registry.example.test', registry.port);
  await world.ok('yarn install --cache-folder=.cache/yarn', { in: 'claude', settings });
  assert.ok(world.exists('node_modules/dep/package.json'));
});

test('outside a sandbox a missing package or a mistyped registry gets no advice', async (t) => {
  const { world } = await arrange(t);
  for (const command of [
    'npm install absent',
    'npm install --fetch-retries=0 --registry=http://registry.exmaple.test/',
  ]) {
    assert.deepEqual((await world.expectExit(1, command)).advice, []);
  }
});
