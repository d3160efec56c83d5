import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNamed, prepareForSilent, SILENT, SOCKET } from '../world/silent-programs.js';
import { World } from '../world/world.js';

const bare = (t) => World.create(t, { setup: false, init: false });

test('it names the host and the path of a silent program, and records them for rw grant', async (t) => {
  const world = await bare(t);
  await prepareForSilent(world);
  // Cursor's sandbox allows Unix sockets.
  const denied = SILENT.filter(([, cause]) => cause !== SOCKET);
  await assertNamed(world, denied, { in: 'cursor' });
  assert.match(await world.ok('rw grant --dry-run'), /api\.example\.test/);
});

test('the output, the input and the status are passed on, and harmless denials are left out', async (t) => {
  const world = await bare(t);
  world.write('../library/helper.py', '');
  const script =
    'cat; echo two >&2; npm config get fund; PYTHONPATH=$PYTHONPATH:../library /usr/bin/python3 -c "import helper"; exit 7';
  const { stdout, stderr } = await world.expectExit(7, ['rw', 'why', '--', 'sh', '-c', script], {
    in: 'cursor',
    input: 'one\n',
  });
  assert.equal(stdout, 'one\nfalse\n');
  assert.match(stderr, /^two\nrw: [^\n]*rw saw no denial by the Cursor sandbox\.\n$/);
  assert.equal((await world.run(['rw', 'why', '--', 'sh', '-c', 'kill -USR2 $$'])).signal, 'SIGUSR2');
});

test('a command that hangs is stopped with its children, and what it waited for is named', async (t) => {
  const world = await bare(t);
  const retries =
    'setInterval(() => net.connect(443, "api.example.test").on("error", () => fs.writeFileSync("tried", "")), 50)';
  // The limit grows until the program has had time to try, however slow the machine.
  let said;
  for (let seconds = 2; !world.exists('tried'); seconds *= 2) {
    const command = ['rw', 'why', '--timeout', String(seconds), '--', 'sh', '-c', 'node -e "$0" & wait', retries];
    ({ said } = await world.expectExit(124, command, { in: 'cursor' }));
  }
  assert.match(said, /stopped it after \d+ s.*\n.*blocks network access to api\.example\.test/);
});

test('outside a sandbox nothing is blamed, and bad input gets its cure', async (t) => {
  const world = await bare(t);
  const [[fetches]] = SILENT;
  assert.match(
    (await world.run(['rw', 'why', '--', ...fetches])).said,
    /^rw: there is no sign of a sandbox here[^\n]*$/,
  );
  assert.match((await world.expectExit(2, 'rw why --timeout soon -- true')).said, /--timeout takes seconds/);
  assert.match((await world.expectExit(127, 'rw why -- "npm test"')).said, /no such program.*sh -c/);
});
