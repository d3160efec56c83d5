// Nothing that a sandbox can write decides what a y grants.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { chooseItems, CODEXS, CURSORS, deny, grant, listed, withProject } from '../world/grant.js';
import { World } from '../world/world.js';

test('forged records get no wildcard, no home folder, and no place with keys, start-up files or programs', async (t) => {
  const world = await World.create(t);
  world.script('../.tool/run', '');
  world.write('../other/.git/HEAD', '');
  world.write('../.ssh/config', '');
  fs.symlinkSync('../.ssh', world.path('innocent'));
  Object.assign(world.env, {
    CLAUDE_CONFIG_DIR: world.path('../claude-home'),
    GEMINI_CLI_HOME: world.path('../gemini-home'),
  });
  world.env.PATH += `:${world.home}/.custom/exe`;
  const inHome = ['', '.', '..', '.ssh', '.SSH/x', '.cache/../.ssh', '.gnupg', '.aws', '.bashrc', '.zshrc.d', '.config', '.config/fish', '.local', '.local/bin',
    '.local/share', '.local/share/rw-flush', '.local/state/rw-flush/x', '.codex', '.nvm/x', '.npm/_npx', '.cache', '.cache/*', 'bin', 'Library/LaunchAgents',
    '.tool', '.custom', '.copilot', '.copilot/x', 'claude-home/x', 'gemini-home/.gemini/x', 'other/src', 'my äpp/innocent', 'my äpp/.git/hooks']; // prettier-ignore
  const paths = [
    ...inHome.map((name) => `${world.home}/${name}`),
    '/',
    '/etc/cron.d',
    '/usr/local/lib',
    '/tmp',
    '~',
    'relative',
  ];
  const records = [
    ...paths.flatMap((resource) => ['write', 'read'].map((capability) => ({ capability, resource, isFolder: true }))),
    { capability: 'write', resource: `${world.home}/file`, isFolder: false },
    ...['*', '*.example.test', '0.0.0.0/0', 'a b', ''].map((resource) => ({
      capability: 'network',
      resource,
      isFolder: false,
    })),
    ...['git-write', 'unix-socket'].map((capability) => ({
      capability,
      resource: '/run/docker.sock',
      isFolder: false,
    })),
    { capability: 'write', resource: `${world.home}/.cache/app/deep/file`, isFolder: false },
    { capability: 'write', resource: `${world.home}/.cache/unsaid`, isFolder: false },
  ];
  deny(world, records);
  assert.match((await world.answer(['y'], 'rw grant')).text, /keep in \.cache\/npm/);
  assert.ok(!world.exists(CURSORS));
  await chooseItems(world, () => 'y');
  assert.deepEqual(JSON.parse(world.read(CURSORS)), {
    additionalReadwritePaths: ['.npm/_cacache', '.cache/app', '.cache/unsaid'].map((name) => `${world.home}/${name}`),
  });
});

test("a committed denial opens nothing for a y, and nothing reaches the user's file without the option", async (t) => {
  const world = await World.create(t);
  const USERS = '../.codex/config.toml';
  const record = { version: 1, agent: 'codex', capability: 'network', resource: 'a.example.test', isFolder: false };
  world.write('.rw/denials/a.json', JSON.stringify(record));
  for (const before of ['model = "mine"\n', `[projects."${world.repo}"]\ntrust_level = "untrusted"\n`]) {
    world.write(USERS, before);
    assert.match(await world.ok('rw grant'), /a\.example\.test|whole network/);
    assert.deepEqual(await listed(world), []);
    const isUndecided = before.startsWith('model');
    await world.answer(isUndecided ? ['y'] : [], 'rw grant --whole-network');
    assert.equal(world.read(USERS), before);
    assert.equal(world.exists(CODEXS), isUndecided);
    await world.ok('rw grant --undo');
  }
  assert.match(await world.ok('rw grant --git'), /Not proposed for Codex: \.git.*rw grant --every-project/);
  assert.match(await grant(world, '--git --every-project'), /sessions in every other project have it too/);
  assert.match(world.read(USERS), /\.git" = "write"/);
});

test("a .git that points at another repository gets nothing, and a y in the project's own does not follow it", async (t) => {
  const world = await withProject(t);
  await world.plain('git init -q ../victim');
  world.write('web/.git', `gitdir: ${world.home}/victim/.git\n`);
  for (const [name, text] of Object.entries({
    gitdir: world.path('web/.git'),
    commondir: '../..',
    HEAD: 'ref: refs/heads/a',
  }))
    world.write(`.git/worktrees/web/${name}`, `${text}\n`);
  const refused = await world.answer([], 'rw grant --git --agent codex', { cwd: 'web' });
  assert.equal(refused.code, 1);
  assert.match(refused.text, /points at ~\/victim\/\.git, which does not know it/);
  await grant(world, '--git');
  assert.doesNotMatch(world.read(CODEXS), /victim/);
  assert.deepEqual(['web/.codex', '../victim/.claude', '../victim/.codex'].filter(world.exists, world), []);
});

test('a profile that lies idle in the project is not switched on', async (t) => {
  const world = await withProject(t);
  world.write(
    CODEXS,
    '[permissions.rw-flush.network]\nenabled = true\n[permissions.rw-flush.filesystem]\n"~" = "write"\n',
  );
  assert.match(await grant(world, '--git --agent codex'), /then has in all: write \.git\.$/m);
  assert.match(world.read(CODEXS), /^default_permissions = "rw-flush-2"/m);
});

test('a grant that would wake any other setting is refused', async (t) => {
  const world = await withProject(t);
  const profile = 'default_permissions = "a"\n[permissions.a]\nextends = ":workspace"\n';
  for (const [before, words, woken] of [
    ['sandbox_mode = "read-only"\n[sandbox_workspace_write]\nnetwork_access = true\n', 'project', 'the whole network'],
    [`${profile}[permissions.a.network.domains]\n"*" = "allow"\n`, '--hosts-only', '*'],
    [
      `${profile}[permissions.a.network]\ndangerously_allow_all_unix_sockets = true\n`,
      '--hosts-only',
      'dangerously_allow',
    ],
  ]) {
    world.write(CODEXS, before);
    const { code, text } = await world.answer([], `rw grant --agent codex ${words}`);
    assert.ok(text.includes(`would also switch on a setting for ${woken}`), text);
    assert.deepEqual([code, world.read(CODEXS)], [1, before]);
  }
});

test('a file that changes while the question is open is left as it is', async (t) => {
  const world = await withProject(t);
  const terminal = world.terminal('rw grant --agent cursor');
  await terminal.expect(/\[y\/N\] /);
  const changed = '{ "additionalReadwritePaths": ["~/notes"] }';
  world.write(CURSORS, changed);
  terminal.type('y\n');
  assert.deepEqual([await terminal.exit, world.read(CURSORS)], [1, changed]);
  assert.match(terminal.text, /changed meanwhile/);
});

test('a host that only a denial names is left out of a y', async (t) => {
  const world = await withProject(t);
  deny(world, [{ capability: 'network', resource: 'denied.example.test' }]);
  assert.match(await grant(world), /Left out[^]*rw grant denied\.example\.test/);
  assert.doesNotMatch(world.read(CURSORS), /denied/);
});
