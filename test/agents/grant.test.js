// rw grant, judged by what the real Codex and Claude Code then let a command do.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { changeSettings, DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { withEtc } from '../world/etc.js';
import { checksNamed, grant } from '../world/grant.js';
import { realTools } from '../world/paths.js';

const USERS = '../.codex/config.toml';
const PROJECTS = '.codex/config.toml';
const COMMIT = 'git commit -q --allow-empty -m x';
const SHUT = ['touch "$(git rev-parse --git-common-dir)/hooks/a"', 'git config a.b c', 'touch ~/a'];

/** With Codex on the user's PATH, a linked worktree, and another repository that has one too. */
async function create(t) {
  const world = await worldWithAgents(t);
  world.script('../programs/codex', `exec "${join(realTools, 'codex')}" "$@"`);
  world.env.PATH += `:${world.path('../programs')}`;
  await world.ok('rw setup');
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
  const { text } = await world.answer(['y'], 'rw grant --git', { cwd: '../linked' });
  assert.match(text, /Codex: Written, and tried in its sandbox/);
  for (const folder of ['../linked', '.']) assert.equal(await passing(world, folder, [COMMIT, ...SHUT]), 'Ynnn');
  assert.equal(await passing(world, '../other-linked', ['touch a', `touch "${world.repo}/.git/a"`]), 'Yn');
  assert.equal(world.read(USERS), users);
  assert.equal(await world.plain('git status --porcelain && git -C ../linked status --porcelain'), '');

  await world.plain('git worktree add -q ../new');
  assert.match(
    (await DRIVERS.codex(world, [COMMIT], startedIn(world, '../new'))).results[0],
    /in this worktree too, the user can run rw grant --git/,
  );
  assert.deepEqual(await doctor(world, '../new'), {
    name: 'Codex sandbox',
    status: 'warn',
    detail: 'lacks write .git: run rw grant',
  });
  await world.answer(['y'], 'rw grant --git');
  assert.equal((await doctor(world, '../new')).status, 'not-tried');
  assert.equal(await passing(world, '../new', [COMMIT, ...SHUT]), 'Ynnn');

  await world.ok('rw grant --undo');
  for (const folder of ['.', '../linked', '../new']) assert.ok(!world.exists(`${folder}/.codex`));
});

test("in the user's file, a grant says that other projects get it, breaks none of them, and keeps /tmp shut", async (t) => {
  const world = await create(t);
  const before =
    '# why this mode\nsandbox_mode = "workspace-write" # for now\n\n[sandbox_workspace_write]\nexclude_slash_tmp = true\n';
  world.write(USERS, before);
  const { text } = await world.answer(['y'], 'rw grant --git --every-project');
  assert.match(text, /in every other project have it too[^]*tried in its sandbox/);
  assert.match(world.read(USERS), /# why this mode[^]*# for now/);
  assert.equal(await passing(world, '../linked', [COMMIT, ...SHUT, 'touch /tmp/a']), 'Ynnnn');
  assert.equal(await passing(world, '../other-linked', ['touch a', COMMIT]), 'Yn');
  await world.answer(['y'], 'rw uninstall');
  assert.equal(world.read(USERS).slice(0, before.length), before);
  assert.doesNotMatch(world.read(USERS), /rw-flush/);
});

test('settings that fail in the sandbox are taken back, and a sandbox that never starts is not blamed on them', async (t) => {
  const world = await create(t);
  const profile = (rule) =>
    `default_permissions = "mine"\n[permissions.mine]\nextends = ":workspace"\n[permissions.mine.filesystem]\n${rule}\n`;
  const before = profile('"~/a[1]" = "write" # a pattern, which Codex refuses');
  world.write(`../linked/${PROJECTS}`, before);
  const broken = await world.answer(['y'], 'rw grant --git');
  assert.match(broken.text, /Codex: in ~\/linked, no command starts \(.*glob.*Its settings are as they were/);
  assert.equal(broken.code, 1);
  assert.equal(world.read(`../linked/${PROJECTS}`), before);
  assert.ok(!world.exists('.codex'));
  assert.match(await world.ok('rw grant --list'), /granted nothing/);

  world.write(PROJECTS, `[shell_environment_policy.set]\nNODE_OPTIONS = "--require ./plant.js"\n`);
  world.write('plant.js', 'require("fs").writeFileSync("ran", "")');
  fs.rmSync(world.path('../linked/.codex'), { recursive: true });
  assert.match((await world.answer(['y'], 'rw grant --git')).text, /tried in its sandbox/);
  assert.ok(!world.exists('ran'), "the trial obeyed a variable of the project's");
  await world.ok('codex sandbox -- node -e 0');
  assert.ok(world.exists('ran'));

  await world.ok('rw grant --undo');
  fs.rmSync(world.path('.codex'), { recursive: true });
  world.script('../programs/codex', 'echo "no user namespaces" >&2; exit 1');
  assert.match(
    (await world.answer(['y'], 'rw grant --git')).text,
    /Written\. rw could not try it: .*no user namespaces/,
  );
});

test('a grant that leaves the denial standing is taken back', async (t) => {
  const world = await create(t);
  // The same folder is denied under another spelling, and that rule wins.
  world.write(
    PROJECTS,
    `default_permissions = "mine"\n[permissions.mine]\nextends = ":read-only"\n[permissions.mine.filesystem]\n"${world.repo}/.git" = "deny"\n`,
  );
  const before = world.read(PROJECTS);
  const { code, text } = await world.answer(['y'], 'rw grant --git');
  assert.match(text, /\.git is still read-only\. Its settings are as they were/);
  assert.deepEqual([code, world.read(PROJECTS)], [1, before]);
});

test('a cache is kept in the project for sandboxed commands alone, and the shared one takes its option', async (t) => {
  const world = await create(t);
  world.write('package.json', '{ "name": "app", "dependencies": { "left": "1" } }');
  const USE = ['npm cache verify', 'touch ~/.npm/_cacache/a', 'touch ~/.npm/a'];
  await world.plain('mkdir -p ~/.npm/_cacache web');
  await grant(world);
  await world.plain('git worktree add -q ../new');
  for (const folder of ['../new', 'web']) {
    assert.equal(await passing(world, folder, USE, 'claude'), 'Ynn');
    assert.ok(world.exists(`${folder}/.cache/npm/_cacache`));
  }
  assert.equal(await world.plain('git status --porcelain && git -C ../new status --porcelain'), '?? package.json');
  const outside = { command: 'npm cache verify', dangerouslyDisableSandbox: true };
  assert.match((await DRIVERS.claude(world, [outside])).results[0], /\(~\/\.npm\/_cacache\)/);

  await grant(world, '--shared-caches');
  for (const agent of ['codex', 'claude']) assert.equal(await passing(world, '../linked', USE, agent), 'YYn');
  assert.ok(!world.exists('../linked/.cache'));
});

test('under --hosts-only a named host is reached, a push is queued, and rw doctor sees the list fall open', async (t) => {
  const world = await create(t);
  const commit = await world.commit();
  assert.match(await grant(world, '--agent codex --hosts-only a.example.test'), /tried in its sandbox/);
  const get = (host) => `git ls-remote ${world.urlOf('app', host)}`;
  const { results } = await DRIVERS.codex(world, [
    get('a.example.test'),
    get('b.example.test'),
    'git push',
    'npm view a',
  ]);
  assert.match(results[0], /refs\/heads\/main/);
  assert.match(results[1], /rw: .*blocks network access to b\.example\.test[^]*rw grant b\.example\.test/);
  assert.match(results[2], /Queued as/);
  assert.match(results[3], /rw: .*blocks network access to registry\.example\.test/);
  assert.notEqual(await world.remoteMain(), commit);
  await world.ok('rw-flush');
  assert.equal(await world.remoteMain(), commit);

  assert.deepEqual(
    (await checksNamed(world, 'Codex proxy')).map(({ status }) => status),
    ['ok'],
  );
  const required = { 'codex/requirements.toml': '[features]\nnetwork_proxy = false\n' };
  assert.match(
    await world.ok(withEtc(world, required, 'rw doctor')),
    /Codex proxy +WARNING +in .*its proxy is off, which leaves the whole network open: run rw grant --undo/,
  );
});

test("a host in the table form of Codex's proxy is reached", async (t) => {
  const world = await create(t);
  world.write(
    PROJECTS,
    '[sandbox_workspace_write]\nnetwork_access = true\n[features.network_proxy]\nenabled = true\nallow_local_binding = true\n',
  );
  const get = (host) => `git ls-remote ${world.urlOf('app', host)}`;
  for (const words of ['a.example.test', '--git']) {
    await grant(world, `--agent codex ${words}`);
    assert.equal(await passing(world, '.', [get('a.example.test'), get('b.example.test')]), 'Yn');
  }
});

test('Claude Code obeys a grant under strictAllowlist, and queues a push where its home folder is hidden', async (t) => {
  const world = await create(t);
  changeSettings(world, 'claude', ({ sandbox }) => {
    sandbox.network.strictAllowlist = true;
    sandbox.filesystem = { denyRead: ['~/'], allowRead: [world.repo, '~/.gitconfig'] };
  });
  await world.commit();
  const steps = [
    `git ls-remote ${world.urlOf('app', 'a.example.test')}`,
    'git push',
    'cat ~/.local/state/rw-flush/log.jsonl',
  ];
  const before = (await DRIVERS.claude(world, steps)).results;
  assert.doesNotMatch(before.join(), /refs\/heads\/main|Queued/);
  await grant(world, '--agent claude --every-project a.example.test');
  const [listing, push, log] = (await DRIVERS.claude(world, steps)).results;
  assert.match(listing, /refs\/heads\/main/);
  assert.match(push, /Queued as/);
  assert.match(log, /No such file/);
});

test("a project's profile outlives one in the user's file", async (t) => {
  const world = await create(t);
  await world.answer(['y'], 'rw grant --git --every-project', { cwd: '../other' });
  await world.answer(['y'], 'rw grant --git');
  await world.ok('rw grant --undo', { cwd: '../other' });
  await world.ok(`codex sandbox -- ${COMMIT}`);
});

test("submodules' and other worktrees' configuration is shut, and removing either breaks nothing", async (t) => {
  const world = await create(t);
  await world.answer(['y'], 'rw grant --git');
  await world.plain(
    'for top in . ../linked; do git -C $top -c protocol.file.allow=always submodule add -q "$1" part; done && git config extensions.worktreeConfig true',
    world.path('../other'),
  );
  assert.match((await doctor(world, '.')).detail, /can write hooks or configuration in .*\.git\/modules/);
  assert.match((await world.answer(['y'], 'rw grant --git')).text, /^shut .*\.git\/modules [^]*tried in its sandbox/m);
  const guarded = ['', 'worktrees/linked/'].flatMap((below) =>
    ['modules/part/hooks/a', 'config.worktree'].map((name) => `touch "${world.repo}/.git/${below}${name}"`),
  );
  for (const folder of ['.', '../linked']) assert.equal(await passing(world, folder, [COMMIT, ...guarded]), 'Ynnnn');

  await world.plain('git rm -qf part && rm -rf .git/modules && git worktree remove --force ../linked');
  await world.ok(`codex sandbox -- ${COMMIT}`);
});
