import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from '../world/world.js';

test('the hook runs inside the sandbox, with what git would give it, and not again at replay', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.plain('git tag v1 && mkdir deep');
  world.script('.git/hooks/pre-push', '{ echo "$PWD $*"; sort; } >>"$OUT"');
  await world.ok('git push --dry-run origin main v1', { cwd: 'deep', env: { OUT: 'plain' } });
  await world.queue('git push origin main v1', { cwd: 'deep', env: { OUT: 'wrapped' } });
  await world.ok('rw-flush', { env: { OUT: 'wrapped' } });
  assert.equal(world.read('wrapped'), world.read('plain'));
});

test('a refusing hook queues nothing, and --no-verify skips it', async (t) => {
  const world = await World.create(t);
  await world.commit();
  world.script('.git/hooks/pre-push', 'echo "lint failed" >&2; exit 1');
  assert.match(
    (await world.expectExit(128, 'git push', { in: 'cursor' })).stderr,
    /lint failed[^]*not queued: the pre-push hook refused it/,
  );
  assert.deepEqual(await world.entries(), []);
  await world.queue('git push --no-verify');
});

test('a hook that the sandbox broke is shown, and runs after a yes, unless it has changed since', async (t) => {
  const world = await World.create(t);
  const commit = await world.commit();
  const hook = 'git ls-remote "$2" >/dev/null && touch hook-passed';
  world.script('.git/hooks/pre-push', hook);
  assert.match((await world.queue()).said, /held.*pre-push hook/);
  await world.expectExit(75, 'rw-flush');

  const terminal = world.terminal('rw-flush');
  await terminal.expect(/\| git ls-remote[^]*\[y\/N\] /);
  world.script('.git/hooks/pre-push', 'touch hook-passed');
  assert.equal(await terminal.type('y\n').exit, 75);
  assert.ok(!world.exists('hook-passed'));

  world.script('.git/hooks/pre-push', hook);
  assert.equal((await world.answer(['y'])).code, 0);
  assert.ok(world.exists('hook-passed'));
  assert.equal(await world.remoteMain(), commit);
});

test('a hook that ends in `exec git` finds the real git', async (t) => {
  const world = await World.create(t);
  await world.plain('mkdir ../one && ln -s "$(command -v git)" ../one/git');
  world.script('.git/hooks/pre-push', 'exec git --version');
  const { stdout } = await world.queue(`PATH="$HOME/.local/share/rw-flush/bin:$HOME/one" git push`, { in: 'unshare' });
  assert.match(stdout, /^git version/);
});
