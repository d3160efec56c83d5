// rw grant, judged by what the real Codex and Claude Code then let a command do.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { chooseItems } from '../world/grant.js';
import { checkout, realTools } from '../world/paths.js';

const USERS = '../.codex/config.toml';
const PROJECTS = '.codex/config.toml';
const COMMIT = 'git commit -q --allow-empty -m x';
const SHUT = ['touch "$(git rev-parse --git-common-dir)/hooks/a"', 'git config a.b c', 'touch ~/a'];

const released = (name) => fs.readFileSync(join(checkout, 'test/fixtures/granted-08002be', name), 'utf8');

/** With Codex on the user's PATH, a linked worktree, and another repository that has one too. */
async function create(t) {
  const world = await worldWithAgents(t);
  world.script('../programs/codex', `exec "${join(realTools, 'codex')}" "$@"`);
  world.env.PATH += `:${world.path('../programs')}`;
  await world.plain(
    'git worktree add -q ../linked && git clone -q . ../other && git -C ../other worktree add -q ../other-linked',
  );
  return world;
}

const startedIn = (world, folder) => ({ around: (argv) => ['env', '-C', world.path(folder), ...argv] });

/** Which of the commands pass, in a session of the agent that is started in that folder. */
async function passing(world, folder, commands, agent = 'codex') {
  const line = commands.map((command) => `if (${command}) >/dev/null 2>&1; then printf Y; else printf n; fi`);
  const [result] = (await DRIVERS[agent](world, [`printf '<'; ${line.join('; ')}; echo '>'`], startedIn(world, folder)))
    .results;
  return /<([Yn]+)>/.exec(result)?.[1] ?? result;
}

const doctor = async (world, cwd) =>
  JSON.parse(await world.ok('rw doctor --json', { cwd })).checks.find(({ name }) => name === 'Codex sandbox');

test('one grant in a worktree lets Codex commit in each, with hooks and configuration shut, and nowhere else', async (t) => {
  const world = await create(t);
  const users = world.read(USERS);
  const { text } = await world.answer(['y'], 'rw grant', { cwd: '../linked' });
  assert.match(text, /Codex: Written, and tried in its sandbox/);
  for (const folder of ['../linked', '.']) assert.equal(await passing(world, folder, [COMMIT, ...SHUT]), 'Ynnn');
  assert.equal(await passing(world, '../other-linked', ['touch a', `touch "${world.repo}/.git/a"`]), 'Yn');
  assert.equal(world.read(USERS), users);
  assert.equal(await world.plain('git status --porcelain && git -C ../linked status --porcelain'), '');

  await world.plain('git worktree add -q ../new');
  assert.match(
    (await DRIVERS.codex(world, [COMMIT], startedIn(world, '../new'))).results[0],
    /worktree needs a grant of its own/,
  );
  assert.deepEqual(await doctor(world, '../new'), {
    name: 'Codex sandbox',
    status: 'warn',
    detail: 'lacks write .git: run rw grant',
  });
  await world.answer(['y'], 'rw grant');
  assert.equal((await doctor(world, '../new')).status, 'ok');
  assert.equal(await passing(world, '../new', [COMMIT, ...SHUT]), 'Ynnn');

  await world.ok('rw grant --undo');
  for (const folder of ['.', '../linked', '../new']) assert.ok(!world.exists(`${folder}/.codex`));
});

test("in the user's file, a grant says that other projects get it, breaks none of them, and keeps /tmp shut", async (t) => {
  const world = await create(t);
  const before =
    '# why this mode\nsandbox_mode = "workspace-write" # for now\n\n[sandbox_workspace_write]\nexclude_slash_tmp = true\n';
  world.write(USERS, before);
  const { text } = await world.answer(['y'], 'rw grant --agent codex');
  assert.match(text, /in every other project too, this repository's \.git included[^]*tried in its sandbox/);
  assert.match(world.read(USERS), /# why this mode[^]*# for now/);
  assert.equal(await passing(world, '../linked', [COMMIT, ...SHUT, 'touch /tmp/a']), 'Ynnnn');
  assert.equal(await passing(world, '../other-linked', ['touch a', COMMIT]), 'Yn');
  await world.answer(['y'], 'rw uninstall');
  assert.equal(world.read(USERS).slice(0, before.length), before);
  assert.doesNotMatch(world.read(USERS), /rw-flush/);
});

test('the profile that 08002be wrote is found by rw doctor, and mended by rw grant', async (t) => {
  const world = await create(t);
  world.write(USERS, `${released('user-config.toml')}\n[projects."${world.repo}"]\ntrust_level = "trusted"\n`);
  for (const folder of ['.', '../linked']) world.write(`${folder}/${PROJECTS}`, released('project-config.toml'));
  assert.notEqual((await world.run('codex sandbox -- true', { cwd: '../other-linked' })).code, 0);
  for (const cwd of ['.', '..'])
    assert.match((await doctor(world, cwd)).detail, /linked worktree crash: run rw grant$/);

  const { text } = await world.answer(['y'], 'rw grant');
  assert.match(text, /mend ~\/\.codex\/config\.toml[^]*tried in its sandbox/);
  assert.equal((await doctor(world, '.')).status, 'ok');
  assert.equal(await passing(world, '../linked', [COMMIT, ...SHUT, 'touch /tmp/a']), 'Ynnnn');
  assert.equal(await passing(world, '../other-linked', ['touch a']), 'Y');
  await world.ok('rw grant --undo');
  await world.ok('codex sandbox -- true', { cwd: '../linked' });
});

test('settings that fail in the sandbox are taken back, and a sandbox that never starts is not blamed on them', async (t) => {
  const world = await create(t);
  const profile = (rule) =>
    `default_permissions = "mine"\n[permissions.mine]\nextends = ":workspace"\n[permissions.mine.filesystem]\n${rule}\n`;
  const before = profile('"~/a[1]" = "write" # a pattern, which Codex refuses');
  world.write(`../linked/${PROJECTS}`, before);
  const broken = await world.answer(['y'], 'rw grant');
  assert.match(broken.text, /Codex: in ~\/linked, no command starts \(.*glob.*Its settings are as they were/);
  assert.equal(broken.code, 1);
  assert.equal(world.read(`../linked/${PROJECTS}`), before);
  assert.ok(!world.exists('.codex'));
  assert.match(await world.ok('rw grant --list'), /granted nothing/);

  world.write(PROJECTS, `[shell_environment_policy.set]\nNODE_OPTIONS = "--require ./plant.js"\n`);
  world.write('plant.js', 'require("fs").writeFileSync("ran", "")');
  fs.rmSync(world.path('../linked/.codex'), { recursive: true });
  assert.match((await world.answer(['y'], 'rw grant')).text, /tried in its sandbox/);
  assert.ok(!world.exists('ran'), "the trial obeyed a variable of the project's");
  await world.ok('codex sandbox -- node -e 0');
  assert.ok(world.exists('ran'));

  await world.ok('rw grant --undo');
  fs.rmSync(world.path('.codex'), { recursive: true });
  world.script('../programs/codex', 'echo "no user namespaces" >&2; exit 1');
  assert.match((await world.answer(['y'], 'rw grant')).text, /Written\. rw could not try it: .*no user namespaces/);
});

test('a grant that leaves the denial standing is taken back', async (t) => {
  const world = await create(t);
  // The same folder is denied under another spelling, and that rule wins.
  world.write(
    PROJECTS,
    `default_permissions = "mine"\n[permissions.mine]\nextends = ":read-only"\n[permissions.mine.filesystem]\n"${world.repo}/.git" = "deny"\n`,
  );
  const before = world.read(PROJECTS);
  const { code, text } = await world.answer(['y'], 'rw grant');
  assert.match(text, /\.git is still read-only\. Its settings are as they were/);
  assert.deepEqual([code, world.read(PROJECTS)], [1, before]);
});

test('a cache is granted to both agents in every worktree, or is kept in the project', async (t) => {
  const world = await create(t);
  world.write('package.json', '{ "name": "app", "dependencies": { "left": "1" } }');
  const USE = ['npm cache verify', 'touch ~/.npm/a'];
  await world.answer(['y'], 'rw grant');
  await world.plain('git worktree add -q ../new');
  assert.equal(await passing(world, '../new', USE, 'claude'), 'Yn');
  assert.equal(await passing(world, '../linked', USE), 'Yn');

  await world.ok('rw grant --undo');
  const { text } = await chooseItems(world, (asked) => (asked.endsWith('/p] ') ? 'p' : ''));
  assert.match(text, /set npm_config_cache=[^]*tried in its sandbox/);
  for (const agent of ['codex', 'claude'])
    assert.equal(await passing(world, '../linked', [USE[0], 'touch ~/.npm/_cacache/a'], agent), 'Yn');
  assert.equal(await world.plain('git status --porcelain && git -C ../linked status --porcelain'), '?? package.json');
});

test("a project's profile outlives one in the user's file", async (t) => {
  const world = await create(t);
  await world.answer(['y'], 'rw grant --agent codex', { cwd: '../other' });
  await world.answer(['y'], 'rw grant');
  await world.ok('rw grant --undo', { cwd: '../other' });
  await world.ok(`codex sandbox -- ${COMMIT}`);
});

test("submodules' and other worktrees' configuration is shut, and removing either breaks nothing", async (t) => {
  const world = await create(t);
  await world.answer(['y'], 'rw grant');
  await world.plain(
    'for top in . ../linked; do git -C $top -c protocol.file.allow=always submodule add -q "$1" part; done && git config extensions.worktreeConfig true',
    world.path('../other'),
  );
  assert.match((await doctor(world, '.')).detail, /can write hooks or configuration in .*\.git\/modules/);
  assert.match((await world.answer(['y'], 'rw grant')).text, /^shut .*\.git\/modules [^]*tried in its sandbox/m);
  const guarded = ['', 'worktrees/linked/'].flatMap((below) =>
    ['modules/part/hooks/a', 'config.worktree'].map((name) => `touch "${world.repo}/.git/${below}${name}"`),
  );
  for (const folder of ['.', '../linked']) assert.equal(await passing(world, folder, [COMMIT, ...guarded]), 'Ynnnn');

  await world.plain('git rm -qf part && rm -rf .git/modules && git worktree remove --force ../linked');
  await world.ok(`codex sandbox -- ${COMMIT}`);
});
