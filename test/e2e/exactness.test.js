import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { exactnessScenarios, withMocha } from '../world/exactness-scenarios.js';
import { here } from '../world/paths.js';
import { CURSOR } from '../world/sandboxes.js';
import { until } from '../world/terminal.js';
import { installed, isNearMac, World } from '../world/world.js';

exactnessScenarios(isNearMac ? 'zsh' : 'bash');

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
  // zsh cannot read a file back, and leaves it to the agent's hook.
  assert.equal(/^rw: the Cursor sandbox blocks writing to [^;]*\.tool\. /m.test(world.read('log')), !isNearMac);
  await world.expectExit(75, 'git push >log 2>&1', { in: 'cursor' });
});

test('on a terminal, where nothing is read, a blocked install and a blocked fetch get advice from the probes', async (t) => {
  const world = await World.create(t);
  for (const [command, denial] of [
    ['npm view dep', /access to registry\.example\.test/],
    ['git fetch', /access to git\.example\.test/],
  ]) {
    const { text } = await world.answer([], command, { in: 'cursor' });
    assert.match(text, denial);
    assert.match(text, /could not read the error/);
  }
  for (const command of ['git add missing', 'git fetch --no-such-option'])
    assert.doesNotMatch((await world.answer([], command, { in: 'cursor' })).text, /rw: /);
});

test('a blocked push that may open too few files to be watched says that it is not queued', async (t) => {
  const world = await World.create(t);
  const { said } = await world.expectExit(128, 'ulimit -n 50; git push', { in: 'cursor' });
  assert.match(said, /^rw: off, so a blocked push is NOT queued: ulimit -n is 50\. Raise it to 60/);
});

test('rw run names a limit on open files that is too low for its Node', async (t) => {
  const world = await World.create(t);
  for (const PATH of [world.env.PATH, world.plainPath]) {
    const { stderr } = await world.expectExit(1, 'ulimit -Sn 12; ulimit -Hn 12; rw run -- true', { env: { PATH } });
    // Node raises a soft limit by itself.
    assert.equal(
      await world.ok('ulimit -Sn 12; rw status >/dev/null; rw run -- sh -c "ulimit -Sn"', { env: { PATH } }),
      '12',
    );
    assert.equal(stderr, 'rw: ulimit -n is 12, which is too low for Node. Raise it to 60 or more.\n');
  }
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

test('rw run hands on bytes, descriptors and options as they are, with or without set-up', async (t) => {
  const world = await World.create(t);
  const line = `latin=$(printf 'caf\\351'); trap '' USR1; X=$latin env SHELLOPTS=errexit a:b=c $RUN \
    env bash -c 'echo "$1 $X" >&5; printenv a:b; kill -USR1 $$; false; echo went on' bash "$latin" 5>&1`;
  const { code, bytes } = await world.run(line);
  assert.deepEqual([code, bytes.toString('latin1')], [1, 'caf\xe9 caf\xe9\nc\n']);
  for (const PATH of [world.env.PATH, world.plainPath]) {
    const wrapped = await world.run(line, { env: { PATH, RUN: 'rw run --' } });
    assert.deepEqual([wrapped.code, wrapped.bytes, wrapped.stderr], [code, bytes, '']);
  }
  assert.equal((await world.run(['rw', 'run', 'sh', '-c', 'kill $$'])).signal, 'SIGTERM');
  // Outside a sandbox its wrappers lie where no sandbox can change them.
  const folders = { outside: world.path('../.local/state/rw-flush/runs'), cursor: world.tmp };
  for (const [sandbox, folder] of Object.entries(folders)) {
    assert.ok((await world.ok('rw run -- printenv PATH', { in: sandbox })).startsWith(`${folder}/.rw-`));
    assert.equal(await world.plain('find "$1" -name ".rw-*"', folder), '');
  }
});

test("rw run takes a name that starts with a dash for the program's", async (t) => {
  const world = await World.create(t);
  for (const name of ['-x', '-i', '-']) {
    world.script(`../tools/${name}`, 'echo "ran with $*"');
    const env = { PATH: `${world.env.PATH}:${world.path('../tools')}` };
    assert.equal(await world.ok(['rw', 'run', '--', name, 'echo', 'hi'], { env }), 'ran with echo hi');
  }
});

test('rw run lists what is queued when its script is interrupted, too', async (t) => {
  const world = await World.create(t);
  await world.commit();
  const script = 'git push 2>/dev/null; echo waiting; sleep 60';
  const terminal = world.terminal(['rw', 'run', '--', 'sh', '-c', script], { in: 'cursor' });
  await terminal.expect(/waiting/);
  await terminal.type('\x03').expect(/1 operation has NOT gone out/);
});

test('where an argument must pass through Node, one that is not UTF-8 is refused', async (t) => {
  const world = await World.create(t);
  for (const command of ['node "$1/bin/rw" run -- echo "$latin"', 'rw defer -- echo "$latin"']) {
    const { said } = await world.expectExit(2, `latin=$(printf 'caf\\351'); ${command}`, { args: [installed] });
    assert.match(said, /not UTF-8/);
  }
  assert.equal(await world.ok(['node', `${installed}/bin/rw`, 'run', '--', 'echo', 'ran']), 'ran');
});

test("with no sign of a sandbox a command has its caller's own pipe, and in one that has no marker it is watched", async (t) => {
  const world = await withMocha(await World.create(t));
  world.write('same.js', "const fs = require('fs'); fs.writeSync(1, `${fs.fstatSync(1).ino === fs.fstatSync(3).ino}`)");
  for (const start of ['mocha', 'rw run --']) {
    const line = `${start} node same.js 3>&1 | cat`;
    assert.equal(await world.ok(line), 'true');
    assert.equal(await world.ok(line, { in: 'cursor' }), 'false');
    const unmarked = ['perl', `${here}/cursor.pl`, 'offline', '/', '--', 'sh', '-c', line];
    assert.equal(await world.ok(unmarked), 'false');
  }
});

test('without Perl, a push is still queued, and a socket is left to any other command', async (t) => {
  const world = await withMocha(await World.create(t));
  await world.commit();
  const withoutPerl = (line) => ['unshare', '-m', 'sh', '-c', `mount --bind /dev/null /usr/bin/perl && ${line}`];
  for (const tool of ['git', 'mocha']) world.superviseWith('bash', tool);
  const kinds = `mocha '[ -S /dev/fd/1 ] && echo socket'; mocha 'seq 20000; exit 1' 2>&1 | tail -1`;
  assert.equal(await world.ok(withoutPerl(kinds), { env: CURSOR }), 'socket\n20000');
  await world.expectExit(75, withoutPerl('unshare -n git push'), { env: CURSOR });
});
