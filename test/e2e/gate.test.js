// The gate's rules one by one, and what they must still let through. `test/agents/gate.test.js` tries them on everything.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { checkout } from '../world/paths.js';
import { World } from '../world/world.js';

const HIDING = 'echo see http://;cd;touch${IFS}ran;:@docs.example.test';

test('a rule goes through a link to another rule file, and through no other', async (t) => {
  const world = await World.create(t);
  world.write('.claude/settings.json', '{}');
  fs.symlinkSync('.claude/settings.json', world.path('AGENTS.md'));
  assert.match((await world.expectExit(1, 'rw agents codex')).said, /AGENTS\.md is a link.*Replace it/);
  world.write('.gemini/settings.json', '{ "context": { "fileName": ".claude/settings.json" } }');
  assert.match((await world.expectExit(1, 'rw agents gemini')).said, /not a Markdown file/);
  assert.equal(world.read('.claude/settings.json'), '{}');

  await world.plain('echo ours >CLAUDE.md && ln -sf CLAUDE.md AGENTS.md');
  await world.ok('rw agents codex');
  assert.match(world.read('CLAUDE.md'), /^ours\n[^]*rw-flush/);
});

test('the question shows all that a yes runs, and masks a plain password alone', async (t) => {
  const world = await World.create(t);
  await world.queue(['rw', 'defer', '--', 'true']);
  world.forge((entry) => (entry.argv = ['sh', '-c', HIDING, 'https://dev:hunter2@git.example.test']));
  const { text } = await world.answer(['d']);
  assert.ok(text.includes(`'${HIDING}' https://***@git.example.test`), text);

  await world.commit();
  await world.queue();
  world.forge((entry) => (entry.hookPending = true));
  fs.symlinkSync(world.script('hook', HIDING), world.path('.git/hooks/pre-push'));
  await world.plain('git config credential.helper "$1"', '!cd;touch${IFS}ran;:@x');
  const shown = (await world.answer(['n'])).text;
  assert.ok(shown.includes(`| ${HIDING}`) && shown.includes('!cd;touch${IFS}ran;:@x'), shown);

  fs.truncateSync(world.path('hook'), 2 ** 21);
  assert.match((await world.answer([])).text, /pre-push cannot be shown, and so is not run/);
});

test('a huge pointer to a worktree freezes no shell, and no commit', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.queue();
  fs.truncateSync(world.write('.git/worktrees/x/gitdir', ''), 100 * 2 ** 30);
  await world.ok('timeout 60 ~/.local/share/rw-flush/post-commit');
  await (await world.shell()).type('echo "$((6 * 7))"\n').expect(/42/);
});

test("a git file that would keep git waiting is named, and a version manager's own checkout is no project", async (t) => {
  const world = await World.create(t);
  const commit = await world.commit();
  await world.queue();
  await world.plain('mv .git/config config && mkfifo .git/config');
  assert.match((await world.expectExit(1, 'rw-flush')).said, /\.git\/config is not a plain file/);
  await world.plain('mv config .git/config && git init -q ~/.manager');
  world.script('../.manager/bin/git', `echo >>~/used; PATH='${world.plainPath}' exec git "$@"`);
  await world.ok('rw setup && rm -f ~/used && rw-flush', {
    env: { PATH: `${world.home}/.manager/bin:${world.plainPath}` },
  });
  assert.ok(world.exists('../used'));
  assert.equal(await world.remoteMain(), commit);
});

test('a trusted remote or an ssh command in a temporary folder is held', async (t) => {
  const world = await World.create(t);
  await world.plain('git init -q --bare "$1" && git remote add local "$1"', `${world.tmp}/remote.git`);
  await world.ok("rw init --only '*'");
  await world.commit();
  await world.queue();
  const env = { GIT_SSH_COMMAND: `ssh -F ${world.tmp}/config` };
  assert.match((await world.expectExit(75, 'rw-flush', { env })).said, /GIT_SSH_COMMAND names a file/);
  world.forge((entry) => Object.assign(entry, { remote: 'local', url: `${world.tmp}/remote.git` }));
  assert.match((await world.expectExit(75, 'rw-flush')).said, /a sandbox can edit its hooks/);
});

test('on a full disk a hard-linked start-up file stays whole, and nothing is left beside it', async (t) => {
  const world = await World.create(t, { setup: false, init: false });
  const script = `mkdir ~/small && mount -t tmpfs -o size=4k tmpfs ~/small && yes '#' | head -c 4090 >~/small/rc
    ln ~/small/rc ~/small/twin && ln -sf small/rc ~/.bashrc && before=$(cksum <~/.bashrc)
    rw setup; test "$before" = "$(cksum <~/small/twin)" && ls -A ~/small`;
  const { stdout, said } = await world.expectExit(0, ['unshare', '-m', 'sh', '-c', script]);
  assert.match(said, /could not change ~\/\.bashrc/);
  assert.match(stdout, /\nrc\ntwin\n$/);
});

test("a kill while a user's file is written leaves nothing beside that file", async (t) => {
  const world = await World.create(t, { setup: false, init: false });
  const write = `const fs = require('fs'); fs.renameSync = () => process.kill(process.pid, 'SIGKILL');
    require(process.argv[1]).writeUserFile(process.env.HOME + '/.bashrc', Buffer.from('new'))`;
  const before = world.read('../.bashrc');
  const { signal } = await world.run([process.execPath, '-e', write, `${checkout}/build/gate/write.js`]);
  assert.deepEqual([signal, world.read('../.bashrc')], ['SIGKILL', before]);
  await world.ok('rw setup');
  assert.equal(await world.plain('find "$HOME" -name "*.tmp"'), '');
});
