import assert from 'node:assert/strict';
import fs from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { checkout } from '../world/paths.js';
import { assertSameFiles, snapshot } from '../world/snapshot.js';
import { World } from '../world/world.js';

const bare = (t, options) => World.create(t, { setup: false, init: false, ...options });

test('setup twice changes nothing, and uninstall gives back every byte', async (t) => {
  const world = await bare(t, { homeName: `o'hara's $HOME \\ "ä"` });
  world.write('../dotfiles/bashrc', Buffer.from('# caf\xe9\r\n# no last newline', 'latin1'), 0o600);
  fs.rmSync(world.path('../.bashrc'));
  fs.symlinkSync('dotfiles/bashrc', world.path('../.bashrc'));
  world.write('../.bash_profile', '');
  world.write('AGENTS.md', '# Ours\r\n');
  world.write('.claude/settings.local.json', '{\n\t// mine\n\t"model": "x"\n}');
  const before = snapshot(world.home);
  const everything = 'rw setup && rw init --husky && rw agents cursor codex claude gemini';
  assert.match(await world.ok(everything), /need a restart/);
  const once = snapshot(world.home);
  await world.ok(everything);
  assertSameFiles(snapshot(world.home), once);
  assert.equal(fs.readlinkSync(world.path('../.bashrc')), 'dotfiles/bashrc');
  for (const flags of ['-lc', '-ic'])
    assert.equal(
      await world.ok(['bash', flags, 'git --version >/dev/null && command -v git']),
      `${world.wrappers}/git`,
    );
  await world.ok('rw uninstall', { cwd: '/' });
  assertSameFiles(snapshot(world.home), before);
});

test('uninstall lists unpushed work, and keeps it and what the user wrote since', async (t) => {
  const world = await World.create(t);
  const terminal = await world.shell(undefined, { cwd: world.repo });
  await terminal.type('git --version\n').expect(/git version[^]*ready> /);
  await world.queue('git push --force');
  world.write('../.bashrc', `${world.read('../.bashrc')}alias l=ls\n`);
  assert.match(await world.ok('rw uninstall'), /NOT gone out[^]*main \(\w+, forced\)/);
  assert.equal(world.entryFiles().length, 1);
  assert.equal(world.read('../.bashrc'), "PS1='ready> '\nHISTFILE=\nalias l=ls\n");
  await terminal.type('\ngit --version\n').expect(/git version/);
});

test('only installed tools are wrapped, and --wrap adds one that later runs keep', async (t) => {
  const world = await bare(t);
  world.script('../tools/cargo', 'mkdir "$HOME/.cargo"');
  world.env.PATH = `${world.wrappers}:${world.path('../tools')}:${world.plainPath}`;
  await world.ok('rw setup --wrap cargo && rw setup');
  await world.expectExit(127, 'command -v vitest || exit 127');
  assert.match((await world.expectExit(1, 'cargo build', { in: 'cursor' })).said, /blocks writing to .*\.cargo/);
  fs.rmSync(world.path('../tools/cargo'));
  await world.ok('rw setup');
  assert.ok(!world.exists(`${world.wrappers}/cargo`));
});

test('the wrappers and hooks outlive the Node that set them up, and take none from the project', async (t) => {
  const world = await bare(t);
  fs.cpSync(process.execPath, world.path('../old/node'));
  await world.ok("rw setup && rw init --only '*'", {
    env: { PATH: `${world.path('../old')}:${world.plainPath}`, LD_LIBRARY_PATH: `${dirname(process.execPath)}/../lib` },
  });
  fs.rmSync(world.path('../old'), { recursive: true });
  // As after `nvm use`: the global rw is off the PATH too.
  world.env.PATH = `${world.wrappers}:${process.env.PATH}`;
  const commit = await world.commit();
  await world.queue();
  assert.equal((await world.entries()).length, 1);
  for (const folder of ['tools', 'node_modules/.bin']) world.script(`${folder}/node`, 'touch "$HOME/escaped"');
  const PATH = `${world.path('tools')}:node_modules/.bin:${process.env.PATH}`;
  await world.promptSays(await world.shell(undefined, { cwd: world.repo, env: { PATH } }), /pushed main/);
  assert.equal(await world.remoteMain(), commit);
  assert.ok(!world.exists('../escaped'));
});

test('set up from a checkout, the hooks run a copy that no sandbox can edit', async (t) => {
  const world = await bare(t);
  await world.ok(['sh', '-c', '"$0" setup && "$0" init --only "*"', `${checkout}/bin/rw`]);
  const data = dirname(world.wrappers);
  for (const file of ['launch', 'bin/git'])
    assert.ok(world.read(`${data}/${file}`).includes(`rw_root='${data}/package'`));
  world.env.PATH = `${world.wrappers}:${process.env.PATH}`;
  await world.commit();
  await world.queue();
  assert.equal((await world.answer([], 'rw config autoPush false && rw grant --dry-run && rw-flush')).code, 0);
});

test("with its end marker gone, setup and uninstall keep the user's own lines", async (t) => {
  const world = await World.create(t);
  world.write('../.bashrc', `${world.read('../.bashrc').replace(/# <<<.*\n/, '')}alias l=ls\n`);
  await world.ok('rw setup && rw setup');
  assert.match(world.read('../.bashrc'), /^[^#]*# >>> rw-flush >>>\n.*\n# <<< rw-flush <<<\nalias l=ls\n$/);
  await world.ok('rw uninstall');
  assert.equal(world.read('../.bashrc'), "PS1='ready> '\nHISTFILE=\nalias l=ls\n");
});

test('dotfiles that two machines share switch rw on in both, and an absolute line of another machine is mended', async (t) => {
  const [first, second] = [await World.create(t), await World.create(t, { homeName: 'other home' })];
  const files = ['.bashrc', '.profile', '.zshrc', '.zprofile', '.config/fish/config.fish'].map((name) => `../${name}`);
  for (const name of files) second.write(name, first.read(name));
  for (const shell of ['bash', 'zsh', 'fish'])
    assert.equal(await second.plain('"$1" -lc "command -v git"', shell), `${second.wrappers}/git`);

  second.write('../.bashrc', first.read('../.bashrc').replace(/~(\S+)/g, `'${first.home}$1'`));
  assert.match(await second.ok('rw doctor'), /prompt hook +WARNING +missing from ~\/\.bashrc: run rw setup/);
  await second.ok('rw setup');
  assert.equal(second.read('../.bashrc'), first.read('../.bashrc'));
});

test('with read-only dotfiles, set-up is complete once the user has pasted its line', async (t) => {
  const world = await bare(t);
  const store = world.write('../store/bashrc', '').replace(/\/bashrc$/, '');
  fs.rmSync(world.path('../.bashrc'));
  fs.symlinkSync('store/bashrc', world.path('../.bashrc'));
  const readOnly = (command) => ['unshare', '-m', 'sh', '-c', `mount -o bind,ro "$0" "$0" && ${command}`, store];
  const { said } = await world.expectExit(1, readOnly('rw setup'));
  world.write('../store/bashrc', `${/add this line at its end yourself: (.*)/.exec(said)[1]}\n`);
  assert.doesNotMatch((await world.expectExit(0, readOnly('rw setup'))).all, /rw: /);
  assert.match(await world.ok(['bash', '-ic', 'rw doctor']), /prompt hook +ok/);
  assert.match(await world.ok(readOnly('rw uninstall')), /Take rw's line out of ~\/\.bashrc yourself/);
});

test('rw uninstall leaves what a team has committed, and takes out the rest', async (t) => {
  const world = await World.create(t);
  await world.ok('rw init --husky && rw agents cursor codex claude');
  await world.plain('git add -A && git commit -qm team');
  await world.ok('rw agents gemini');
  assert.match(await world.ok('rw uninstall'), /Left rw's part in .*\.cursor\/hooks\.json/);
  assert.equal(await world.plain('git status --porcelain --ignored'), '');
});
