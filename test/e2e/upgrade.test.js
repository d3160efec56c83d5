import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { checkout } from '../world/paths.js';
import { until } from '../world/terminal.js';
import { installed, World } from '../world/world.js';

// What each release's `rw setup` installed. A global upgrade replaces the package under these files.
const asThemselves = (...names) => Object.fromEntries(names.map((name) => [name, name]));
const HOOKS = { 'post-commit': 'post-commit.sh', ...asThemselves('shell.sh', 'prompt.sh', 'prompt.bash') };
const RELEASES = {
  e913347: {
    'bin/git': 'wrapper.sh',
    'bin/npm': 'wrapper.sh',
    'bin/rw': 'launch.sh',
    'bin/rw-flush': 'launch.sh',
    launch: 'launch.sh',
    ...HOOKS,
    ...asThemselves('queues.sh', 'prompt.zsh'),
  },
};

/** Gives a function that puts the release's files back. */
function installerOf(release, world) {
  const data = dirname(world.wrappers);
  const STATE = world.path('../.local/state/rw-flush');
  const paths = { NODE: process.execPath, ROOT: installed, DATA: data, STATE, SHELL: '/bin/bash' };
  const sample = (name) => readFileSync(`${checkout}/test/fixtures/installed-${release}/${name}`, 'utf8');
  return () => {
    for (const [name, source] of Object.entries(RELEASES[release])) {
      const filled = sample(source)
        .replace(/^\. @([\w-]+\.sh)@$/gm, (_, included) => sample(included))
        .replace('@ONLY_READS@', "'--version '*")
        .replace('@AGENT_VARIABLES@', '${CURSOR_AGENT-}')
        .replace(/@([A-Z]+)@/g, (_, key) => `'${paths[key]}'`);
      world.write(`${data}/${name}`, filled, 0o755);
    }
  };
}

for (const release of Object.keys(RELEASES)) {
  test(`the wrappers and hooks of ${release} still queue, explain and deliver`, async (t) => {
    const world = await World.create(t);
    const install = installerOf(release, world);
    install();
    await world.commit();
    world.script('.git/hooks/pre-push', 'echo the hook ran >&2');
    assert.match((await world.queue()).stderr, /the hook ran\n[^]*Cursor sandbox blocks network access/);
    await world.queue('git push >log 2>&1');
    assert.match((await world.expectExit(1, 'npm view dep', { in: 'cursor' })).said, /registry\.example\.test/);
    world.write('package.json', JSON.stringify({ scripts: { test: 'echo "$NODE_OPTIONS"; mkdir ~/.tool' } }));
    const failed = await world.expectExit(1, 'npm -s test', { in: 'cursor', env: { NODE_OPTIONS: '--no-warnings' } });
    assert.equal(failed.stdout, '--no-warnings\n');
    assert.match(failed.said, /blocks writing to .*\.tool/);
    await world.promptSays(await world.shell(['bash', '-i']), /pushed main/);
    install();
    await world.queue('git branch side && git push origin side');
    await world.ok('git commit -q --allow-empty -m x');
    await until(async () => (await world.remoteRefs())['refs/heads/side']);
    install();
    await world.ok('git push', { in: 'cursorOnline' });
    assert.equal(await world.remoteMain(), await world.plain('git rev-parse HEAD'));
  });
}

test('rw status and rw doctor say to run rw setup for wrappers that know no runner, and nothing else replaces them', async (t) => {
  const world = await World.create(t);
  const current = world.read(`${world.wrappers}/git`);
  world.script(`${world.wrappers}/git`, `PATH='${world.plainPath}' exec git "$@"`);
  world.write(`${world.wrappers}/.start.cjs`, '');
  assert.match((await world.run('rw status')).said, /earlier release.*Run rw setup/);
  assert.match((await world.run('rw doctor')).stdout, /wrappers +WARNING +.*earlier release.*run rw setup/);
  await world.ok('rw setup');
  assert.equal(world.read(`${world.wrappers}/git`), current);
  assert.ok(!world.exists(`${world.wrappers}/.start.cjs`));
  assert.equal((await world.run('rw status')).said, '');
});
