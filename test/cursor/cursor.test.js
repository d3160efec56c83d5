import assert from 'node:assert/strict';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { testCures } from '../world/cure-table.js';
import { checkout } from '../world/paths.js';
import { addDocumentedRelease, assertReleased } from '../world/release.js';
import { CURSOR, shellLine } from '../world/sandboxes.js';
import { prepareForSilent, SILENT, SOCKET } from '../world/silent-programs.js';
import { World } from '../world/world.js';

const HELPER = join(checkout, 'test/cursor/tools/node_modules/@cursor/sdk-linux-x64/bin/cursorsandbox');
const FILE = '.cursor/sandbox.json';

/** Turns the settings and the permissions into the helper's policy, as Cursor's documentation says that the editor does. */
async function run(world, step) {
  const { command, permissions = [] } = typeof step === 'string' ? { command: step } : step;
  if (permissions.includes('all')) return (await world.run(command, { env: { CURSOR_AGENT: '1' } })).all;
  const settings = world.exists(FILE) ? JSON.parse(world.read(FILE)) : {};
  const paths = (list = []) => list.map((path) => path.replace(/^~/, world.home));
  const hosts = settings.networkPolicy?.allow;
  const always = [
    dirname(dirname(process.execPath)),
    world.path('../.local/bin'),
    world.path('../.gitconfig'),
    world.path('../.npmrc'),
  ];
  const sandbox = {
    type: 'workspace_readwrite',
    cwd: world.repo,
    readBoundary: settings.readBoundary ?? 'system',
    hardcodedReadPaths: [
      '/usr',
      '/bin',
      '/lib',
      '/lib64',
      '/etc',
      '/dev',
      '/proc',
      ...always,
      ...paths(settings.additionalReadPaths),
    ],
    additionalReadonlyPaths: {},
    additionalReadwritePaths: [world.tmp, ...paths(settings.additionalReadwritePaths)],
    networkAccess: permissions.includes('full_network') || Boolean(hosts),
    disableTmpWrite: false,
  };
  // Its proxy refuses a name that resolves to loopback, as every test host does, unless the address is allowed too.
  const networkPolicy = hosts && { version: 1, default: 'deny', allow: [...hosts, '127.0.0.1'] };
  const policy = world.write(join(world.base, 'policy.json'), JSON.stringify({ sandbox, networkPolicy }));
  return (await world.run([HELPER, '--policy', policy, '--', 'bash', '-c', command], { env: CURSOR })).all;
}

testCures(
  'Cursor',
  {
    create: (t) => World.create(t),
    run,
    withParameter: (command, text) => ({ command, permissions: [/\['(\w+)'\]/.exec(text)[1]] }),
  },
  {
    network: ['parameter', 'setting', 'grant'],
    write: ['parameter', 'setting', 'grant'],
    cache: ['setting', 'grant', 'free'],
    config: ['parameter'],
    listen: ['parameter'],
  },
);

test('rw why names what silent programs were denied', async (t) => {
  const world = await World.create(t);
  await prepareForSilent(world);
  for (const [command, cause] of SILENT.filter(([, one]) => one !== SOCKET))
    assert.match(await run(world, shellLine(['rw', 'why', '--', ...command])), cause);
});

test('the release finishes', async (t) => {
  const world = await World.create(t);
  await addDocumentedRelease(world);
  await assertReleased(world, await run(world, 'rw run -- ./release.sh minor'));
});

test('under the read boundary git and npm still run, and rw works after its grant', async (t) => {
  const world = await World.create(t);
  await world.ok('rw agents cursor');
  world.write(FILE, '{ "readBoundary": "workspace" }\n');
  const commit = 'git commit -q --allow-empty -m x && npm --version && git push; echo "status $?"';
  assert.match(await run(world, commit), /status 128/);
  await world.answer(['y'], 'rw grant');
  assert.match(await run(world, commit), /status 75/);
});

test('the stand-in answers as the real sandbox does', async (t) => {
  const world = await World.create(t);
  world.write('.vscode/a', '');
  world.write(FILE, '{}');
  world.write(
    'probe.cjs',
    `const [fs, net] = [require('fs'), require('net')];
const home = process.env.HOME;
const code = (action) => { try { action(); return 'ok'; } catch (error) { return error.code; } };
const socket = (start) => new Promise((resolve) => start(() => resolve('ok')).on('error', ({ code }) => resolve(code)));
Promise.all([
  process.getuid(),
  code(() => fs.accessSync(home, fs.constants.W_OK)),
  ...[home + '/a', 'a', '.git/a', '.git/config', '.git/hooks/a', '.vscode/a', '${FILE}'].map((path) => code(() => fs.appendFileSync(path, ''))),
  socket((done) => net.createServer().listen(0, '127.0.0.1', done)),
  socket((done) => net.connect(80, '127.0.0.1', done)),
  socket((done) => net.createServer().listen(process.pid + '-' + Date.now() + '.sock', done)),
  require('dns').promises.lookup('git.example.test').catch(({ code }) => code),
]).then((all) => (console.log(all.join(' ')), process.exit()));`,
  );
  const real = await run(world, 'node probe.cjs');
  assert.match(real, /^0 ok EACCES ok ok/);
  assert.equal(await world.ok('node probe.cjs', { in: 'cursor' }), real.trim());
});
