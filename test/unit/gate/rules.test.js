// Each rule of lib/gate/ by itself. `test/agents/gate.test.js` tries them together, on every command.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { keepToShortList, safeEnv, approvedEnv } from '../../../build/gate/environment.js';
import { expose, isExposed } from '../../../build/gate/exposed.js';
import { installHusky } from '../../../build/gate/husky.js';
import { lookUp } from '../../../build/gate/network/dns.js';
import { askProxy } from '../../../build/gate/network/proxy.js';
import { confineToThisMachine } from '../../../build/gate/network/rule.js';
import { tryConnect } from '../../../build/gate/network/sockets.js';
import { findProgram, noteSettingsRead, safePath } from '../../../build/gate/programs.js';
import { readPlainFile } from '../../../build/gate/read.js';
import { run } from '../../../build/gate/run.js';
import { printable } from '../../../build/gate/show.js';
import { confineWritesTo } from '../../../build/gate/writable.js';
import * as write from '../../../build/gate/write.js';
import { recordShell } from '../../../build/user/record.js';

const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'rw-')));
for (const name of Object.keys(process.env)) if (name.startsWith('XDG_')) delete process.env[name];
process.env.HOME = home;
after(() => fs.rmSync(home, { recursive: true }));

const at = (name) => join(home, name);
function file(name, text = '', mode = 0o644) {
  fs.mkdirSync(dirname(at(name)), { recursive: true });
  fs.writeFileSync(at(name), text, { mode });
  return at(name);
}
const program = (name) => file(name, '#!/bin/sh\necho "$LOAD"\n', 0o755);
function link(target, name) {
  fs.mkdirSync(dirname(at(name)), { recursive: true });
  fs.symlinkSync(at(target), at(name));
  return at(name);
}
expose(at('app'));

test('exposed are the temporary folders, a project, and what a link in one leads to', () => {
  for (const path of ['/tmp/a', '/var/tmp/a', '/dev/shm/a', at('app/a'), link('own', 'app/out'), link('app', 'in')])
    assert.ok(isExposed(path), path);
  fs.mkdirSync(at('dotfiles/.git'), { recursive: true });
  assert.deepEqual(expose(home, at('.local/share'), at('.local/state'), '/usr'), []);
  for (const path of [at('own'), at('dotfiles/bin'), at('.local/share/a'), '/usr/bin/git'])
    assert.ok(!isExposed(path), path);
});

test('a program comes from the recorded PATH, and from no exposed part of it', () => {
  const folders = ['app/bin', 'later/bin', 'env/bin', 'x/node_modules/.bin', 'wrappers', 'linked', 'bin'];
  for (const folder of folders.filter((one) => one !== 'linked')) program(`${folder}/git`);
  for (const name of ['env/pyvenv.cfg', 'env/.git', 'wrappers/.rw-wrappers']) file(name);
  link('app/bin/git', 'linked/git');
  process.env.PATH = ['.', ...folders.map(at)].join(':');
  recordShell();
  expose(at('later'));
  process.env.PATH = dirname(program('moment/tool'));
  assert.equal(safePath()[0], '/usr/bin', "until the agents' settings have been read");
  noteSettingsRead(true);
  assert.deepEqual([findProgram('git'), findProgram('tool'), safePath()[0]], [at('bin/git'), undefined, at('bin')]);
  assert.match(approvedEnv({ givenIn: 'terminal' }, {}).PATH, new RegExp(`^${at('bin')}:.*:${at('moment')}$`));
  for (const wereUsable of [false, true]) noteSettingsRead(wereUsable);
  assert.equal(safePath()[0], '/usr/bin');
  process.env.PATH = '/usr/bin:/bin';
});

test('nothing runs from an exposed place, in one, or with a variable that names one', async () => {
  const own = program('own/say');
  assert.equal((await run([own], { env: { LOAD: at('own/a') } })).stdout, `${at('own/a')}\n`);
  assert.equal((await run([own], { env: { LOAD: at('app/a') } })).stdout, '\n');
  assert.match((await run([own], { cwd: at('app') })).stderr, /runs nothing in/);
  assert.equal((await run([program('app/say')])).exitCode, 127);
  const env = safeEnv({ NODE_OPTIONS: '--require a', TMPDIR: '/elsewhere' });
  assert.deepEqual([env.NODE_OPTIONS, env.TMPDIR, env.NODE_DISABLE_COMPILE_CACHE], [undefined, undefined, '1']);
});

test("unasked work gets a short list of variables, and any socket's", async (t) => {
  const server = createServer().listen(at('app/socket'));
  t.after(() => server.close());
  await once(server, 'listening');
  const kept = { EDITOR_SOCKET: at('app/socket'), https_proxy: 'http://proxy.test', LC_TIME: 'C', GH_TOKEN: 'a' };
  Object.assign(process.env, kept, { RUBYOPT: '-rplanted' });
  keepToShortList();
  const env = safeEnv();
  assert.deepEqual({ ...env, ...kept, RUBYOPT: env.RUBYOPT }, { ...env, RUBYOPT: undefined });
});

test("only a plain file is read, up to a limit, and behind no link but the user's own", () => {
  file('own/secret', 'text');
  execFileSync('mkfifo', [at('app/fifo')]);
  assert.equal(readPlainFile(link('own/secret', 'own/link'), 4).toString(), 'text');
  assert.throws(() => readPlainFile(at('own/secret'), 3), /larger than/);
  assert.throws(() => readPlainFile(at('app/fifo'), 4), /not a plain file/);
  assert.throws(() => readPlainFile(link('own/secret', 'app/secret'), 4), /not a plain file/);
  assert.throws(() => readPlainFile(at('app/out/secret'), 4), /behind a link/);
});

const CHANGES = {
  append: (path) => write.append(path, 'new'),
  writeQuickly: (path) => write.writeQuickly(path, 'new'),
  writeUserFile: (path) => write.writeUserFile(path, Buffer.from('new')),
  writeAtomically: (path) => write.writeAtomically(path, 'new'),
  writeAtomicallyWithoutSync: (path) => write.writeAtomically(path, 'new', { sync: false }),
  copyOut: (path) => write.copyOut(at('own/say'), path),
  makeFolder: (path) => write.makeFolder(`${path}-folder/below`),
  makeLink: (path) => write.makeLink('a', `${path}-link`),
  rename: (path) => write.rename(path, `${path}-moved`),
  removeFile: write.removeFile,
  remove: write.remove,
};

function assertUntouched(folder, what) {
  assert.deepEqual(fs.readdirSync(at(folder)), ['file'], what);
  assert.equal(fs.readFileSync(at(`${folder}/file`), 'utf8'), 'old', what);
}

test('nothing is changed through a link, or in place under a second name', async () => {
  fs.linkSync(file('victim/file', 'old'), at('app/hard'));
  link('victim', 'app/folder');
  for (const [name, change] of Object.entries(CHANGES))
    assert.throws(() => change(at('app/folder/file')), /is a link/, name);
  for (const name of ['append', 'writeQuickly', 'writeUserFile'])
    assert.throws(() => CHANGES[name](at('app/hard')), /second name/);
  link('victim', 'app/.husky');
  await assert.rejects(installHusky(at('app'), at('app/.git/config')), /is a link/);
  assertUntouched('victim');
});

test('a link that comes just after the look at its path does not become the path', (t) => {
  file('app/late/file');
  file('victim/file', 'old');
  const { lstatSync } = fs;
  t.mock.method(fs, 'lstatSync', (path, options) => {
    if (
      path === at('app/late/new') &&
      fs.existsSync(at('app/late/file')) &&
      !lstatSync(at('app/late')).isSymbolicLink()
    ) {
      fs.rmSync(at('app/late'), { recursive: true });
      link('victim', 'app/late');
    }
    return lstatSync(path, options);
  });
  assert.throws(() => write.append(at('app/late/new'), ''), /is a link|EEXIST/);
  assertUntouched('victim');
});

const SWAP = `const [target, path] = process.argv.slice(1);
  const quietly = (step) => { try { step(); } catch {} };
  const pause = () => { for (const end = performance.now() + Math.random() / 3; performance.now() < end;); };
  console.log('ready');
  for (;;) {
    quietly(() => fs.mkdirSync(path));
    quietly(() => fs.writeFileSync(path + '/file', ''));
    pause();
    quietly(() => fs.renameSync(path, path + Math.random()));
    quietly(() => fs.symlinkSync(target, path));
    pause();
    for (let tries = 0; tries < 9; tries++) quietly(() => fs.unlinkSync(path));
  }`;

test('a loop that swaps a folder for a link wins against no kind of change', async (t) => {
  file('raced/file', 'old');
  fs.mkdirSync(at('app/race'));
  const loop = spawn(process.execPath, ['-e', SWAP, at('raced'), at('app/race/folder')]);
  t.after(() => loop.kill() && once(loop, 'exit'));
  await once(loop.stdout, 'data');
  for (const [name, change] of Object.entries(CHANGES)) {
    for (let round = 0; round < 400; round++) {
      try {
        change(at('app/race/folder/file'));
      } catch {
        // A refusal is as good as a write in the right place.
      }
    }
    assertUntouched('raced', name);
  }
});

test('control characters are shown escaped', () => {
  assert.equal(printable('a\x1b[2K\u202e'), 'a\\u001b[2K\\u202e');
});

test("an agent's hook writes only to its session's folders and rw's state, and reaches no host", async () => {
  confineWritesTo([at('app')]);
  for (const name of ['app/new', '.local/state/rw-flush/new']) write.writeAtomically(at(name), '', { sync: false });
  assert.throws(() => write.writeAtomically(at('own/new'), '', { sync: false }), /not in this session/);
  confineToThisMachine();
  assert.deepEqual(await lookUp('localhost', 100), { address: '127.0.0.1' });
  const endpoint = { host: 'data.example.test', port: 1 };
  await assert.rejects(lookUp(endpoint.host, 100), /contacts no host/);
  await assert.rejects(askProxy(new URL('http://127.0.0.1:1'), '127.0.0.1', endpoint, 100), /contacts no host/);
  assert.throws(() => tryConnect(endpoint, 100), /contacts no host/);
});
