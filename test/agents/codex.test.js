import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { test } from 'node:test';
import { DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { grant } from '../world/grant.js';
import { startRegistry } from '../world/registry.js';

const statuses = async (world, commands) =>
  (await DRIVERS.codex(world, commands)).results.map(
    (result) => Number(/exited with code (\d+)/.exec(result)[1]) === 0,
  );

const SYSTEMS = {
  sandbox_mode: (kept) => `sandbox_mode = "workspace-write"\n[sandbox_workspace_write]\nwritable_roots = ["${kept}"]\n`,
  'a profile': (kept) =>
    `default_permissions = "mine"\n[permissions.mine]\nextends = ":workspace"\n[permissions.mine.filesystem]\n"${kept}" = "write"\n`,
};

for (const [system, settings] of Object.entries(SYSTEMS)) {
  for (const isTrusted of [true, false]) {
    test(`with ${system}, ${isTrusted ? 'trusted' : 'untrusted'}: the grant opens .git but for its hooks and configuration, and keeps the rest`, async (t) => {
      const world = await worldWithAgents(t);
      mkdirSync(world.path('../kept'));
      const trust = isTrusted ? `[projects."${world.repo}"]\ntrust_level = "trusted"\n` : '';
      const before = settings(world.path('../kept')) + trust;
      world.write('../.codex/config.toml', before);
      const text = await grant(world, isTrusted ? '--git' : '--git --every-project');
      assert.equal(world.read('../.codex/config.toml') === before, isTrusted, text);
      const commands = [
        'git commit --allow-empty -m x && git tag v1',
        'touch ~/kept/a',
        'touch .git/hooks/a',
        'git config a.b c',
        'touch ~/a',
      ];
      assert.deepEqual(await statuses(world, commands), [true, true, false, false, false], text);
    });
  }
}

test('a read-only sandbox is named as that, and approval_policy = "never" rules out escalation', async (t) => {
  const world = await worldWithAgents(t);
  world.write(
    '../.codex/config.toml',
    `approval_policy = "never"\n${world.read('../.codex/config.toml').replace('workspace-write', 'read-only')}`,
  );
  const [advice] = (await DRIVERS.codex(world, ['git commit --allow-empty -m x'], { approve: true })).results;
  assert.match(advice, /it is a read-only sandbox[^]*cannot ask[^]*sandbox_mode = "workspace-write"/);
  assert.doesNotMatch(advice, /require_escalated/);
});

test('npm is told of the network and of its cache at once, and one grant is enough', async (t) => {
  const world = await worldWithAgents(t);
  const registry = await startRegistry(world);
  world.write('package.json', '{ "name": "app", "version": "1.0.0" }');
  world.write('user/package.json', '{}');
  const commands = ['npm publish', 'cd user && npm install app'];
  for (const advice of (await DRIVERS.codex(world, commands)).results)
    assert.match(advice, /network access to registry\.example\.test.*cache folder/);
  await grant(world, '--whole-network');
  await world.ok('rw drop --all');
  assert.deepEqual(await statuses(world, commands), [true, true]);
  assert.equal(registry.published.length, 1);
});
