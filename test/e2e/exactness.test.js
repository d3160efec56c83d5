import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { exactnessScenarios } from '../world/exactness-scenarios.js';
import { CURSOR } from '../world/sandboxes.js';
import { until } from '../world/terminal.js';
import { World } from '../world/world.js';

exactnessScenarios('bash');

test('outside a sandbox, a push that succeeds starts Node only if something is queued', async (t) => {
  const world = await World.create(t);
  await world.queue('git branch side && git push origin side');
  world.repoint(process.execPath, world.script('../spy/node', 'touch "$HOME/node-started"'));
  await world.ok('git push && rm ../node-started && rw drop --all');
  await world.commit();
  await world.ok('git push && cd / && git -C "$HOME/my äpp" push');
  assert.ok(!world.exists('../node-started'));
});

test('output that goes to a file is explained all the same, and earlier lines of the file are not', async (t) => {
  const world = await World.create(t);
  world.write('package.json', JSON.stringify({ scripts: { test: 'mkdir "$HOME/.tool"' } }));
  world.write('log', 'getaddrinfo EAI_AGAIN earlier.example.test\n');
  await world.expectExit(1, 'npm test >>log 2>&1', { in: 'cursor' });
  assert.match(world.read('log'), /^rw: the Cursor sandbox blocks writing to [^;]*\.tool\. /m);
  await world.expectExit(75, 'git push >log 2>&1', { in: 'cursor' });
});

test('on a terminal, where nothing is read, a blocked install and a blocked fetch get advice from the probes', async (t) => {
  const world = await World.create(t);
  for (const [command, denial] of [
    ['npm view dep', /access to registry\.example\.test/],
    ['git fetch', /network access/],
  ]) {
    const { text } = await world.answer([], command, { in: 'cursor' });
    assert.match(text, denial);
    assert.match(text, /could not read the error above/);
  }
  assert.doesNotMatch((await world.answer([], 'git add missing', { in: 'cursor' })).text, /rw: /);
});

test('a push whose terminal closes meanwhile ends as plain git does', async (t) => {
  const world = await World.create(t);
  world.script('.git/hooks/pre-push', 'touch ../started; until [ -e ../go ]; do sleep 0.05; done');
  for (const env of [{}, CURSOR]) {
    await world.plain('rm -f ../started ../go ../status');
    const commit = await world.commit();
    const terminal = world.terminal(`trap '' HUP; git push -q; echo $? >../ended; mv ../ended ../status`, { env });
    await until(() => world.exists('../started'));
    terminal.kill();
    await once(terminal.child, 'exit');
    world.write('../go', '');
    await until(() => world.exists('../status'));
    assert.deepEqual([world.read('../status'), await world.remoteMain()], ['0\n', commit]);
  }
});

test('rw run and rw defer refuse what they could not hand on byte for byte', async (t) => {
  const world = await World.create(t);
  for (const command of ['rw run -- echo "$latin"', 'NAME=$latin rw run -- true', 'rw defer -- echo "$latin"'])
    assert.match((await world.expectExit(2, `latin=$(printf 'caf\\351'); ${command}`)).said, /not UTF-8/);
});
