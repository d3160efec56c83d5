// rw in `codex sandbox`, which is Seatbelt on macOS. It takes a throwaway home and a git server on loopback, and no more.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLikePlain, ENDINGS, ON_ANY_SYSTEM, withMocha } from '../world/exactness-scenarios.js';
import { assertAdvice, assertSilent, PERMISSION } from '../world/expect.js';
import '../world/real.js';
import { World } from '../world/world.js';

const create = (t) => World.create(t, { host: '127.0.0.1' });

test('a blocked push is queued, whether its output is a pipe or a file, and is delivered from outside', async (t) => {
  const world = await create(t);
  const commit = await world.commit();
  await world.plain('git tag v1');
  assertAdvice(await world.queue('git push', { in: 'codex' }), /NOT pushed\. Queued as/, PERMISSION.codex);
  await world.queue('git push origin v1 >"$TMPDIR/log" 2>&1', { in: 'codex' });
  assert.match(world.read(`${world.tmp}/log`), /^fatal: unable to access[^]*^rw: NOT pushed\. Queued as/m);
  await world.ok('rw-flush');
  assert.deepEqual(await world.remoteRefs(), { 'refs/heads/main': commit, 'refs/tags/v1': commit });
  assert.deepEqual(await world.entries(), []);
});

test("a denied write is named, and a command's own fault is not blamed on the sandbox", async (t) => {
  const world = await withMocha(await create(t));
  for (const command of ['mocha "mkdir ~/.tool"', 'rw run -- mkdir ~/.tool'])
    assertAdvice(await world.expectExit(1, command, { in: 'codex' }), /Codex sandbox blocks writing to .*\.tool/);
  world.write('file', '');
  assertAdvice(await world.expectExit(128, 'git add file', { in: 'codex' }), /Codex sandbox blocks/);
  await assertSilent(world, await world.expectExit(1, 'git push origin nothing', { in: 'codex' }));
});

test('bytes, descriptors, options, signals and statuses are those of the plain command', async (t) => {
  const world = await withMocha(await create(t));
  const endings = ENDINGS.map((ending) => `(ulimit -c 0; exec mocha '${ending}'); echo $?`);
  const script = [...ON_ANY_SYSTEM.map((command) => `(${command}); echo $?`), `{ ${endings.join('; ')}; } 2>/dev/null`];
  for (const sandbox of ['outside', 'codex']) {
    const { stdout } = await assertLikePlain(world, script.join('\n'), { in: sandbox });
    assert.match(stdout, /^143$/m);
  }
});
