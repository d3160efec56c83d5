import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { assertLikePlain } from '../world/exactness-scenarios.js';
import { CURSOR } from '../world/sandboxes.js';
import { until } from '../world/terminal.js';
import { installed, World } from '../world/world.js';

// An agent's variable makes the wrapper watch every verb that it ever would.
const MODES = { idle: {}, watching: CURSOR };

for (const [mode, env] of Object.entries(MODES)) {
  test(`${mode}: output and status are those of plain git`, async (t) => {
    const world = await World.create(t);
    await world.plain(
      `git config alias.words '!printf "[%s]"' && git config alias.l 'log -1' && git config alias.loop loop`,
    );
    const commands = [
      'git', 'git --version', 'git status', 'git log', 'git nonsense', 'git l', 'git loop', 'git -C nowhere push', 'git -c', 'git push',
      'git push --bogus', 'git push origin nothing', 'git fetch -v', 'git commit', 'git add missing', 'git branch -d nope',
      'git push -v 2>&1', 'git fetch <&- >&-', `git words "a b" "it's" '"q"' '' '$HOME' '*' ä`,
      'GIT_TRACE_PACKET=7 git ls-remote 7>trace; grep -c refs/heads/main trace; rm trace',
    ]; // prettier-ignore
    for (const command of commands) await assertLikePlain(world, command, { env });
  });

  test(`${mode}: binary input and output arrive whole`, async (t) => {
    const world = await World.create(t);
    await world.plain(`git config alias.copy '!cat'`);
    const input = randomBytes(3e6);
    for (const command of ['git hash-object --stdin', 'git copy', 'git copy 2>&1'])
      await assertLikePlain(world, command, { env, input });
  });

  test(`${mode}: a password prompt, an editor and a pager get the terminal`, async (t) => {
    const world = await World.create(t);
    const interactive = (name, last) =>
      world.script(`../${name}`, `[ -t 1 ] && printf '${name}? ' && read -r word </dev/tty && ${last}`);
    const GIT_EDITOR = `'${interactive('editor', 'echo "$word" >"$1"')}'`;
    const GIT_PAGER = `'${interactive('pager', 'cat')}'`;
    world.server.password = 'hunter2';
    const terminal = world.terminal('git commit --allow-empty && git log -1 && git push', {
      env: { ...env, GIT_EDITOR, GIT_PAGER },
    });
    const dialogue = [[/editor\? /, 'typed in'], [/pager\? /, 'q'], [/typed in[^]*Username.*: /, 'dev'], [/Password.*: /, 'hunter2']]; // prettier-ignore
    for (const [prompt, reply] of dialogue) {
      await terminal.expect(prompt);
      terminal.type(`${reply}\n`);
    }
    assert.equal(await terminal.exit, 0, terminal.text);
    assert.match(terminal.text, /Writing objects: 100%/);
    assert.doesNotMatch(terminal.text, /hunter2/);
    assert.equal(await world.remoteMain(), await world.plain('git rev-parse HEAD'));
  });

  test(`${mode}: Ctrl-C ends a hanging push with 130, and queues nothing`, async (t) => {
    const world = await World.create(t);
    let isConnected = false;
    world.server.intercept = (request) => (
      request.socket.on('close', () => (isConnected = false)),
      (isConnected = true)
    );
    const terminal = await world.shell(undefined, { cwd: world.repo, env });
    terminal.type('git push\n');
    await until(() => isConnected);
    await terminal.type('\x03').expect(/ready> /);
    await terminal.type('echo "status $?"\n').expect(/status 130/);
    await until(() => !isConnected);
    assert.deepEqual(await world.entries(), []);
  });

  test(`${mode}: a closed pipe ends git as it ends plain git`, async (t) => {
    const world = await World.create(t);
    await world.plain(`git config alias.flood '!yes'`);
    const plain = await assertLikePlain(world, ['bash', '-c', 'git flood 2>&1 | head -1; echo "${PIPESTATUS[0]}"'], {
      env,
    });
    assert.equal(plain.stdout, 'y\n141\n');
  });
}

test('a process that git leaves running neither holds the wrapper nor loses its stderr', async (t) => {
  const world = await World.create(t);
  await world.commit();
  world.script(
    '.git/hooks/pre-push',
    '(until [ -e ../go ]; do sleep 0.05; done; echo late >/dev/stderr) >/dev/null </dev/null &',
  );
  assert.match((await world.run('git push -q && touch ../go', { env: CURSOR })).stderr, /late/);
});

// The second is like macOS's sh.
for (const shell of ['sh', 'env BASH_COMPAT=3.2 bash --posix']) {
  test(`under ${shell}, a watched push has the caller's descriptors, and sees its reader go`, async (t) => {
    const world = await World.create(t);
    await world.commit();
    world.script('../front/git', `exec ${shell} '${world.wrappers}/git' "$@"`);
    world.write('../front/.rw-wrappers', '');
    world.env.PATH = `${world.path('../front')}:${world.env.PATH}`;
    world.script('.git/hooks/pre-push', '[ -e /dev/fd/9 ] && echo open >&9; echo "hook: $?" >&2; exit 1');
    assert.match((await assertLikePlain(world, 'git push', { env: CURSOR })).stderr, /hook: 1/);
    assert.match((await assertLikePlain(world, 'git push 9>&1', { env: CURSOR })).stdout, /open/);
    world.script('.git/hooks/pre-push', 'yes >&2; echo $? >../ended; exit 1');
    // Newer versions of git run the hook with SIGPIPE ignored, so there it ends with a write error.
    const { stdout } = await assertLikePlain(world, 'git push 2>&1 | head -1; cat ../ended; rm ../ended', {
      env: CURSOR,
    });
    assert.match(stdout, /^y\n(141|1)\n$/);
  });
}

test('NODE_OPTIONS and oddly named variables reach the tool, and do not break rw', async (t) => {
  const world = await World.create(t);
  await world.plain(`git config alias.options '!echo "$NODE_OPTIONS"'`);
  assert.equal(
    await world.ok('git options', { env: { ...CURSOR, NODE_OPTIONS: '--require=missing' } }),
    '--require=missing',
  );
  const env = { 'npm_config_@odd:registry': 'http://odd.example.test/' };
  assert.equal(await world.ok(['npm', 'config', 'get', '@odd:registry'], { env }), 'http://odd.example.test/');
});

const BREAKAGES = {
  'Node is off the PATH': (world) => withoutNode(world),
  'Node is gone': (world) => (world.repoint(process.execPath, '/gone/node'), withoutNode(world)),
  'the package is removed': (world) => world.repoint(installed, '/gone'),
  'the package is corrupt'(world) {
    world.write('../broken/dist/commands/runner.js', 'this is not JavaScript');
    fs.cpSync(join(installed, 'hooks'), world.path('../broken/hooks'), { recursive: true });
    world.repoint(installed, world.path('../broken'));
  },
  'the wrappers are on the PATH twice'(world) {
    fs.cpSync(world.wrappers, world.path('../second'), { recursive: true });
    world.env.PATH = `${world.wrappers}:${world.path('../second')}:${world.env.PATH}`;
  },
  'a shim leads back to the wrapper'(world) {
    world.script('../shims/git', `exec '${world.wrappers}/git' "$@"`);
    world.env.PATH = `${world.wrappers}:${world.path('../shims')}:${world.plainPath}`;
  },
  'no temporary folder exists': (world) => void (world.env.TMPDIR = '/dev/null/tmp'),
};

async function withoutNode(world) {
  const git = await world.plain('command -v git');
  fs.mkdirSync(world.path('../only-git'));
  fs.symlinkSync(git, world.path('../only-git/git'));
  world.env.PATH = `${world.wrappers}:${world.path('../only-git')}`;
}

for (const [name, breakIt] of Object.entries(BREAKAGES)) {
  test(`git still works when ${name}`, async (t) => {
    const world = await World.create(t);
    await breakIt(world);
    const { stderr } = await world.expectExit(0, 'git commit -q --allow-empty -m x && git push -q', { env: CURSOR });
    assert.match(stderr, /is (gone|removed)$/.test(name) ? /^rw: off, .*\n$/ : /^$/);
    assert.equal(await world.remoteMain(), await world.plain('git rev-parse HEAD'));
    await world.expectExit(1, 'git push origin nothing');
  });
}

test('each tool has its own words for a command that only reads', async (t) => {
  const world = await World.create(t);
  for (const tool of ['pytest', 'go']) world.script(`../tools/${tool}`, 'true');
  world.env.PATH += `:${world.path('../tools')}`;
  await world.ok('rw setup --wrap go');
  const watched = ['pytest -v tests/', 'pytest list', 'go get example.test/x', 'npx --no ls', 'npm config-x'];
  for (const command of [...watched, 'pytest --version', 'go version', 'npm -v', 'npm config get registry']) {
    const { stderr } = await world.run(command, { in: 'cursor', env: { RW_DEBUG: '1' } });
    assert.match(stderr, watched.includes(command) ? /: watches / : /unwatched: it only reads/, command);
  }
});

test('RW_DISABLE makes the wrapper and the hooks a pass-through', async (t) => {
  const world = await World.create(t);
  const env = { RW_DISABLE: '1' };
  await world.commit();
  assert.deepEqual((await world.expectExit(128, 'git push', { in: 'cursor', env })).advice, []);
  await world.queue();
  await world.ok('git commit -q --allow-empty -m x', { env });
  await world.shell(undefined, { env });
  assert.equal(world.entryFiles().length, 1);
});

test('a local git command that succeeds starts no Node, in a sandbox or outside', async (t) => {
  const world = await World.create(t);
  const spy = world.script('../spy/node', 'touch "$HOME/node-started"');
  for (const file of [join(world.wrappers, 'git'), join(dirname(world.wrappers), 'launch')]) {
    world.write(file, world.read(file).replace(process.execPath, spy));
  }
  await world.plain('git config alias.st status');
  const reads = ['status', '-C . -c a.b=c log', 'st', '-C . st', 'diff', 'branch', 'branch --show-current', 'tag -l "v*"', 'remote -v',
    'remote get-url origin', 'config user.name', 'config --get user.name', 'stash list', 'worktree list', 'rev-parse HEAD']; // prettier-ignore
  await world.ok(reads.map((read) => `git ${read}`).join(' && '), { env: CURSOR });
  await world.ok('git commit -q --allow-empty -m x');
  const writes = `touch f && git add f && git -C . add -A && git commit -m f && git checkout -b topic && git tag v1 &&
    touch g && git stash -u && git -C . stash pop && git clean -fd && git worktree add "$TMPDIR/w" && git worktree remove "$TMPDIR/w"`;
  await world.ok(`${writes} && git reset --hard >log 2>&1 && git fetch`, {
    in: 'cursorOnline',
  });
  assert.ok(!world.exists('../node-started'));
  await world.run('git tag v1', { env: CURSOR });
  assert.ok(world.exists('../node-started'));
});
