import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../world/terminal.js';
import { World } from '../world/world.js';

/** Each ref that the remote takes is one line of this file. */
function countArrivals(world) {
  world.script(`${world.bare()}/hooks/post-receive`, 'cut -d " " -f 3 >>../arrivals');
  return () => world.read(`${world.remotes}/arrivals`).trim().split('\n').sort();
}

const branches = (prefix, amount) => Array.from({ length: amount }, (_, index) => `${prefix}${index}`);
const full = (names) => names.map((name) => `refs/heads/${name}`).sort();
const create = (world, names) =>
  world.plain('for name; do echo "create refs/heads/$name HEAD"; done | git update-ref --stdin', ...names);

async function duration(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** SIGKILL to the command's whole process group. */
async function killAfter(ms, { child, result }) {
  await Promise.race([sleep(ms), result]);
  if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
  return result;
}

test('killing the wrapper at 100 spread moments loses nothing that was reported as queued', async (t) => {
  const world = await World.create(t);
  const arrivals = countArrivals(world);
  const names = branches('k', 100);
  const late = branches('late', 10);
  await create(world, [...names, ...late, 'whole']);
  const whole = await duration(() => world.queue('git push origin whole', { in: 'unshare' }));
  const reported = ['whole'];
  for (const [index, name] of names.entries()) {
    const { said } = await killAfter(
      (whole * 1.3 * index) / names.length,
      world.start(['git', 'push', 'origin', name], { in: 'unshare' }),
    );
    if (said.includes('Queued')) reported.push(name);
  }
  assert.ok(reported.length < names.length, 'some kill came early enough');
  // These land the moment that "Queued" is printed, however slow the machine.
  for (const name of late) {
    const { child, result } = world.start(['sh', '-c', 'git push origin "$0"; sleep 60', name], { in: 'unshare' });
    child.stderr.on('data', (chunk) => String(chunk).includes('Queued') && process.kill(-child.pid, 'SIGKILL'));
    const { signal, said } = await result;
    assert.deepEqual([signal, said.includes('Queued')], ['SIGKILL', true]);
    reported.push(name);
  }
  await world.ok('rw-flush');
  assert.deepEqual(
    full(reported).filter((ref) => !arrivals().includes(ref)),
    [],
  );
  assert.equal(new Set(arrivals()).size, arrivals().length);
  assert.equal(await world.plain('git status --porcelain'), '');
});

test('killing the flush at 100 spread moments loses nothing, repeats nothing and leaves no lock', async (t) => {
  const world = await World.create(t);
  const arrivals = countArrivals(world);
  const names = branches('k', 101);
  await create(world, names);
  await world.queue('git push -u origin k0', { in: 'unshare' });
  const template = world.read(world.entryFiles()[0]);
  let whole = await duration(() => world.ok(['rw-flush']));
  let cutOff = 0;
  for (const [index, name] of names.slice(1).entries()) {
    const id = String(index).padStart(8, '0');
    world.write(
      `.git/rw/queue/${id}.json`,
      JSON.stringify({ ...JSON.parse(template.replaceAll('/k0', `/${name}`)), id }),
    );
    // Stepping by 37 visits every hundredth of a flush, and lets some finish in between so that the queue stays short.
    const flush = world.start(['rw-flush']);
    const took = await duration(() => killAfter((whole * 1.3 * ((index * 37) % 100)) / 100, flush));
    // Each flush that finishes is the measure for the next, so that one slow sample cannot make every kill late.
    if (flush.child.signalCode === 'SIGKILL') cutOff++;
    else whole = took;
  }
  assert.ok(cutOff >= 30, `only ${cutOff} flushes were cut off`);
  await world.ok('rw-flush');
  await until(() => arrivals().length >= names.length);
  assert.deepEqual(arrivals(), full(names));
  assert.deepEqual(world.entryFiles(), []);
  assert.equal(await world.plain('find .git -name "*.lock"; find ../.local/state/rw-flush/locks -type f'), '');
});

test('50 pushes queued in parallel and 10 racing flushes deliver each once', async (t) => {
  const world = await World.create(t);
  const arrivals = countArrivals(world);
  const names = branches('p', 50);
  await create(world, names);
  await Promise.all(names.map((name) => world.queue(['git', 'push', 'origin', name], { in: 'unshare' })));
  const before = world.server.pushes();
  await Promise.all(branches('', 10).map(() => world.ok('rw-flush')));
  assert.deepEqual(arrivals(), full(names));
  assert.equal(world.server.pushes() - before, 50);
  assert.equal(JSON.parse(await world.ok('rw log --json')).entries.length, 50);
});

test('a full disk queues nothing, says so, and harms no earlier entry', async (t) => {
  const world = await World.create(t);
  await world.plain(
    'mv "$PWD" ../moved && mkdir "$PWD" && mount -t tmpfs -o size=1m tmpfs "$PWD" && cp -a ../moved/. "$PWD"',
  );
  world.onClose(() => world.plain('umount -l "$PWD"'));
  const commit = await world.commit();
  await world.queue('git branch late && git push origin main');
  await world.run('cat /dev/zero >filler');
  assert.match(
    (await world.expectExit(128, 'git push origin late', { in: 'cursor' })).said,
    /not queued: the disk is full.*git push origin late/,
  );
  assert.match((await world.expectExit(0, 'rw-flush')).said, /pushed main[^]*tracking ref was not updated/);
  assert.deepEqual(await world.remoteRefs(), { 'refs/heads/main': commit });
});

for (const moment of ['before', 'after']) {
  test(`a connection dropped ${moment} the remote takes the push loses and repeats nothing`, async (t) => {
    const world = await World.create(t);
    const arrivals = countArrivals(world);
    await world.commit();
    await world.queue();
    world.server.intercept = async (request, _, serve) => {
      if (!request.url.endsWith('/git-receive-pack')) return false;
      if (moment === 'after') await serve();
      return request.socket.destroy();
    };
    assert.match((await world.expectExit(75, 'rw-flush')).said, /cannot be reached/);
    assert.equal((await world.entries())[0].state, 'ready');
    world.server.intercept = undefined;
    await world.ok('rw-flush');
    assert.deepEqual(arrivals(), ['refs/heads/main']);
  });
}

test('unusable entries are reported by name, are kept, and do not stop the rest', async (t) => {
  const world = await World.create(t);
  const commit = await world.commit();
  await world.queue();
  const good = world.read(world.entryFiles()[0]);
  const at = (name) => `.git/rw/queue/${name}.json`;
  world.write(at('cut'), good.slice(0, 100));
  world.write(at('huge'), good.padEnd(8 * 2 ** 20 + 1));
  world.write(at('newer'), good.replace('"version":1', '"version":2'));
  world.write(at('copy'), good);
  await world.plain('mkfifo "$1" && mkdir "$2" && ln -s /dev/zero "$3"', at('fifo'), at('folder'), at('link'));
  const { said } = await world.expectExit(75, 'rw-flush');
  const reasons = {
    cut: 'cut short',
    huge: 'limit of 8 MiB',
    newer: 'needs a newer rw-flush',
    copy: 'not its id',
    fifo: 'not a plain file',
    folder: 'not a plain file',
    link: 'not a plain file',
  };
  for (const [name, reason] of Object.entries(reasons)) assert.match(said, new RegExp(`/${name}\\.json": .*${reason}`));
  assert.equal(await world.remoteMain(), commit);
  assert.equal(JSON.parse(await world.ok('rw status --json')).problems.length, 7);
  await world.ok('rw drop cut link');
  assert.equal(fs.readdirSync(world.path('.git/rw/queue')).length, 5);
});

test('a push that succeeds does not retire what was committed and queued while it ran', async (t) => {
  const world = await World.create(t);
  const first = await world.commit();
  await world.queue();
  let second;
  world.server.intercept = async (request) => {
    if (request.method !== 'POST' || second) return false;
    second = await world.commit();
    await world.queue();
  };
  await world.ok('git push');
  assert.equal(await world.remoteMain(), first);
  await world.ok('rw-flush');
  assert.equal(await world.remoteMain(), second);
});

test('--follow-tags does not retire a queued tag that it passed over', async (t) => {
  const world = await World.create(t);
  await world.plain('git push -q origin main:refs/tags/v1 && git commit -q --allow-empty -m x && git tag -a v1 -m v1');
  await world.queue('git push origin v1');
  await world.ok('git push --follow-tags');
  assert.match((await world.expectExit(1, 'rw-flush')).said, /already exists/);
});
