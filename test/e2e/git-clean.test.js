// Where the git directory is read-only, the queue lies in the working tree, and the real git clean takes all of that.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from '../world/world.js';

/** A sandbox in a linked worktree cannot write to the git directory. */
const IN_SANDBOX = { in: 'cursor', cwd: '../linked', workspace: '../linked' };

async function withEntry(t) {
  const world = await World.create(t);
  const commit = await world.commit();
  await world.plain('git worktree add -q -b topic ../linked');
  await world.queue('git push origin topic', IN_SANDBOX);
  assert.equal(world.entryFiles('../linked/.rw/queue').length, 1);
  return { world, commit };
}

async function clean(world) {
  await world.plain('git -C ../linked clean -qffdx');
  assert.ok(!world.exists('../linked/.rw'));
}

const afterCommand = (world) =>
  world.ok('"$HOME/.local/share/rw-flush/launch" agent codex', {
    input: JSON.stringify({ hook_event_name: 'PostToolUse', cwd: world.path('../linked'), tool_name: 'Bash' }),
  });

const LOOKS = {
  'rw status': (world) => world.ok('rw status'),
  'rw doctor': (world) => world.ok('rw doctor'),
  "an agent's hook": afterCommand,
};

for (const [name, look] of Object.entries(LOOKS)) {
  test(`an entry that ${name} has seen outlives it, and goes out once at the next prompt`, async (t) => {
    const { world, commit } = await withEntry(t);
    await look(world);
    await clean(world);
    assert.equal((await world.entries(IN_SANDBOX)).length, 1);
    await world.promptSays(await world.shell(), /pushed topic/);
    assert.equal((await world.remoteRefs())['refs/heads/topic'], commit);
    assert.deepEqual([await world.entries(), world.entryFiles('.git/rw/kept')], [[], []]);
  });
}

test('an entry that was dropped or delivered does not come back', async (t) => {
  const { world } = await withEntry(t);
  await afterCommand(world);
  await world.ok('rw drop --all', IN_SANDBOX);
  assert.deepEqual(await world.entries(IN_SANDBOX), []);
  await afterCommand(world);
  await clean(world);
  assert.deepEqual(await world.entries(), []);

  await world.queue('git push origin topic', IN_SANDBOX);
  await world.ok('rw status && rw-flush');
  await clean(world);
  assert.deepEqual(await world.entries(), []);
});

test('an entry that came with a commit gets no copy', async (t) => {
  const { world } = await withEntry(t);
  await world.plain('cd ../linked && git add -f .rw && git commit -qm planted');
  await world.run('rw status');
  await world.plain('cd ../linked && git rm -qr .rw');
  assert.deepEqual(await world.entries(), []);
});
