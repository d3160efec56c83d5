import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../world/terminal.js';
import { World } from '../world/world.js';

test('a deferred command keeps its arguments and folder, no environment, and runs after the push and a yes', async (t) => {
  const world = await World.create(t);
  const commit = await world.commit();
  world.write('deep/.keep', '');
  const script = 'git ls-remote origin main >seen; printf "[%s]" "$@" "$SECRET" >>seen';
  await world.queue();
  await world.queue(['rw', 'defer', '--', 'sh', '-c', script, 'sh', 'a b', '$(touch oops)', '--all'], {
    cwd: 'deep',
    env: { SECRET: 'x' },
  });
  await world.expectExit(75, 'rw-flush');
  assert.deepEqual(
    (await world.entries()).map(({ kind, state }) => [kind, state]),
    [['command', 'held']],
  );
  assert.equal((await world.answer(['y'])).code, 0);
  assert.equal(world.read('deep/seen'), `${commit}\trefs/heads/main\n[a b][$(touch oops)][--all][]`);
});

test('commands run in order, a retry is one entry, and a failure stops those behind it', async (t) => {
  const world = await World.create(t);
  await world.queue(
    'rw defer -- mkdir a; rw defer -- mkdir a; rw defer -- rmdir a; rw defer -- mkdir a; rw defer -- false; rw defer -- mkdir b',
  );
  assert.equal((await world.answer(['y', 'y', 'y', 'y'])).code, 1);
  assert.ok(world.exists('a') && !world.exists('b'));
  assert.deepEqual(
    (await world.entries()).map(({ state }) => state),
    ['failed', 'held'],
  );
  assert.match((await world.answer(['n'])).text, /held: its last try failed \(it exited with 1\)/);
});

test('a command that was cut off is held as such, not repeated', async (t) => {
  const world = await World.create(t);
  await world.queue(['rw', 'defer', '--', 'sh', '-c', 'echo ran >>runs; kill -KILL $FLUSH']);
  await world.answer(['y'], 'FLUSH=$$ exec rw-flush');
  await until(() => world.exists('runs'));
  assert.match((await world.expectExit(75, 'rw-flush')).said, /cut off midway/);
  assert.equal(world.read('runs'), 'ran\n');
});

test("a deferred program is the one that the person's shell would run, and the question says if a sandbox can edit it", async (t) => {
  const world = await World.create(t);
  world.script('bin/true', 'touch ran');
  await world.queue('rw defer -- true');
  const { text } = await world.answer(['y'], 'rw-flush', { env: { PATH: `${world.path('bin')}:${world.env.PATH}` } });
  assert.match(text, /program: .*bin\/true, which a sandbox may have edited/);
  assert.ok(world.exists('ran'));
});

test('a program that only the project has is named as such and runs, and a missing one fails with no question', async (t) => {
  const world = await World.create(t);
  world.script('.venv/bin/twine', 'touch uploaded');
  await world.queue('rw defer -- twine upload');
  assert.match(
    (await world.answer([])).text,
    /FAILED.*twine is not on the PATH\. Next: run rw-flush in a shell that has it/,
  );
  const { text } = await world.answer(['y'], 'PATH="$PWD/.venv/bin:$PATH" rw-flush');
  assert.ok(text.includes(`program: ${world.path('.venv/bin/twine')}, which a sandbox may have edited`), text);
  assert.ok(world.exists('uploaded'));
});
