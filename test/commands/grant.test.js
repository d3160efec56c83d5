import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { chooseItems } from '../world/grant.js';
import { World } from '../world/world.js';

const FILE = '.cursor/sandbox.json';
const CLAUDES = '.claude/settings.local.json';
const CODEXS = '.codex/config.toml';

function deny(world, records) {
  for (const [index, record] of records.entries()) {
    const whole = { version: 1, agent: 'cursor', capability: 'write', isFolder: true, ...record };
    world.write(`.git/rw/denials/${index}.json`, JSON.stringify(whole));
  }
}

/** A user with four agents, and an npm project whose lockfile names a host of its own and the git remote's. */
async function withProject(t, options) {
  const world = await World.create(t, options);
  world.write('../.cursor/sandbox.json', '{}');
  world.write('../.claude/settings.json', '{ "sandbox": { "enabled": true } }');
  world.write('../.gemini/settings.json', '{ "security": { "toolSandboxing": true } }');
  world.write('../.codex/config.toml', `[projects."${world.repo}"]\ntrust_level = "trusted"\n`);
  const from = (host) => ({ version: '1.0.0', resolved: `https://${host}/a.tgz` });
  const packages = { 'node_modules/a': from('files.example.test'), 'node_modules/b': from('git.example.test') };
  world.write('package.json', '{ "dependencies": { "a": "1", "b": "1" } }');
  world.write('package-lock.json', JSON.stringify({ lockfileVersion: 3, packages }));
  await world.plain('git add -A && git commit -qm project');
  return world;
}

const json = (world, name) => JSON.parse(world.read(name));
const listed = async (world, more = '') => JSON.parse(await world.ok(`rw grant --list --json ${more}`)).grants;

test('a recorded denial becomes one line in the settings, after a yes from a person', async (t) => {
  const world = await World.create(t);
  const before =
    '{\n  // ours\n  "networkPolicy": {\n    "allow": [\n      "a.example.test"\n    ]\n  },\n  "type": "workspace_readwrite"\n}\n';
  world.write(FILE, before);
  await world.queue('git push');
  assert.match(await world.ok('rw grant --dry-run'), /^\+ +"git\.example\.test"$/m);
  await world.expectExit(1, 'rw grant', { input: 'y\n' });
  assert.equal((await world.answer([], 'rw grant', { env: { CURSOR_AGENT: '1' } })).code, 1);
  await world.answer([''], 'rw grant');
  assert.equal(world.read(FILE), before);
  await world.answer(['y'], 'rw grant');
  assert.equal(world.read(FILE), before.replace('"a.example.test"', '$&,\n      "git.example.test"'));
  assert.match(await world.ok('rw grant'), /nothing to add/);
});

test('a file that cannot be parsed, or that is a link out of the project, is refused', async (t) => {
  const world = await World.create(t);
  await world.queue('git push');
  world.write(FILE, '{\n"networkPolicy": ');
  assert.match(
    (await world.expectExit(1, 'rw grant --dry-run')).said,
    /sandbox\.json: .* on line 2\. It was not changed/,
  );
  fs.rmSync(world.path(FILE));
  fs.symlinkSync('../../.gitconfig', world.path(FILE));
  assert.match((await world.expectExit(1, 'rw grant --dry-run')).said, /is a link/);
});

test('forged records get no wildcard, no home folder, and no place with keys, start-up files or programs', async (t) => {
  const world = await World.create(t);
  world.script('../.tool/run', '');
  world.write('../other/.git/HEAD', '');
  world.write('../.ssh/config', '');
  fs.symlinkSync('../.ssh', world.path('innocent'));
  world.env.PATH += `:${world.home}/.custom/exe`;
  const inHome = ['', '.', '..', '.ssh', '.SSH/x', '.cache/../.ssh', '.gnupg', '.aws', '.bashrc', '.zshrc.d', '.config', '.config/fish', '.local', '.local/bin',
    '.local/share', '.local/share/rw-flush', '.local/state/rw-flush/x', '.codex', '.nvm/x', '.npm/_npx', '.cache', '.cache/*', 'bin', 'Library/LaunchAgents',
    '.tool', '.custom', 'other/src', 'my äpp/innocent', 'my äpp/.git/hooks']; // prettier-ignore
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
  await chooseItems(world, () => 'y');
  assert.deepEqual(JSON.parse(world.read(FILE)), {
    additionalReadwritePaths: ['.npm/_cacache', '.cache/app', '.cache/unsaid'].map((name) => `${world.home}/${name}`),
  });
});

test("a folder that is no known cache is an explicit choice with a warning, and the repositories' folder is none", async (t) => {
  const world = await World.create(t);
  await world.plain('git init -q ../code/app');
  const odd = ['venv/lib/site-packages', 'miniconda3/etc/profile.d', 'work/settings'].map(
    (name) => `${world.home}/${name}`,
  );
  deny(world, [
    ...odd.map((resource) => ({ resource })),
    { resource: `${world.home}/code/report.txt`, isFolder: false },
    { resource: `${world.home}/.cargo/registry/src/index/serde-1.0.0`, detail: 'cache' },
  ]);
  const { text } = await world.answer(['y'], 'rw grant');
  assert.match(text, /Left out unless you choose it.*site-packages.*profile\.d.*work\/settings/);
  assert.match(text, /Not proposed.*report\.txt: it holds a repository/);
  const cargo = json(world, FILE).additionalReadwritePaths;
  assert.ok(cargo.includes(`${world.home}/.cargo/registry`) && cargo.every((path) => path.includes('/.cargo/')), text);

  const chosen = await chooseItems(world, (asked) => (asked.includes('work/settings') ? 'y' : ''));
  assert.match(chosen.text, /Warning: write ~\/work\/settings\. .* out of its sandbox[^]*Grant this/);
  assert.deepEqual(json(world, FILE).additionalReadwritePaths, [...cargo, odd[2]]);
});

test("Cursor's list of readable paths keeps the user's, and the diff shows no token", async (t) => {
  const world = await World.create(t);
  world.write('../.cursor/sandbox.json', '{ "readBoundary": "workspace", "additionalReadPaths": ["/opt/mine"] }');
  world.write(FILE, '{"note":"ghp_s3cret"}');
  const { text } = await world.answer(['d', 'y'], 'rw grant');
  assert.match(text, /^\+.*"…".*"\/opt\/mine",/m);
  assert.doesNotMatch(text + world.read('../.config/rw-flush/grants.json'), /s3cret/);
  assert.deepEqual(json(world, FILE).additionalReadPaths.slice(0, 2), [
    '/opt/mine',
    `${world.home}/.local/share/rw-flush`,
  ]);
  assert.match(await world.ok('rw grant'), /nothing to add/);
});

test('one yes gives every agent what the project needs, in every worktree, and --undo gives back each byte', async (t) => {
  const world = await withProject(t);
  await world.plain('git worktree add -q ../linked');
  const before = '\uFEFF{"model":"mine", /* why */\r\n"sandbox":{"network":{"allowedDomains":["mine.example.test"]}}}';
  world.write(CLAUDES, before);
  const exclude = world.read('.git/info/exclude');

  const { code, text } = await world.answer(['y'], 'rw grant');
  assert.equal(code, 0, text);
  assert.match(text, /^registry\.example\.test +Cursor, Claude Code +npm's registry \(~\/\.npmrc\)$/m);
  assert.match(text, /^files\.example\.test \(!\) +Cursor, Claude Code +.*\(package-lock\.json\)$/m);
  assert.match(text, /^the whole network +Codex /m);
  assert.match(text, /^write ~\/\.npm\/_cacache +Cursor, Codex, Claude Code /m);
  assert.match(text, /code that you later run outside/);
  assert.match(text, /git\.example\.test .* only after a denial/);
  assert.match(text, /Gemini CLI: .*no setting for it/);
  assert.match(text, /Cursor: Written\. rw could not try it/);
  for (const folder of ['.', '../linked']) {
    assert.deepEqual(json(world, `${folder}/${FILE}`).networkPolicy.allow.sort(), [
      'files.example.test',
      'registry.example.test',
    ]);
    assert.match(world.read(`${folder}/${CODEXS}`), /^"~\/\.npm\/_cacache" = "write"$/m);
  }
  assert.match(world.read(CLAUDES), /"~\/\.npm\/_cacache"/);
  assert.ok(world.exists('../.npm/_cacache'));
  assert.equal(await world.plain('git status --porcelain && git -C ../linked status --porcelain'), '');
  assert.match(await world.ok('rw grant', { cwd: '../linked' }), /nothing to add/);

  assert.match(await world.ok('rw grant --list'), /write \.git +Codex +to commit and tag[^]*~\/linked\/\.codex/);
  const { grantedAt, ...git } = (await listed(world)).find(({ kind }) => kind === 'git');
  assert.ok(Date.parse(grantedAt));
  assert.deepEqual(git, {
    repository: world.repo,
    kind: 'git',
    values: [],
    why: 'to commit and tag',
    files: ['.', '../linked'].map((folder) => ({ agent: 'codex', path: world.path(`${folder}/${CODEXS}`) })),
  });

  await world.ok('rw grant --undo --dry-run');
  assert.ok(world.exists(FILE));
  await world.ok('rw grant --undo');
  assert.equal(world.read(CLAUDES), before);
  assert.equal(world.read('.git/info/exclude'), exclude);
  assert.deepEqual(['.cursor', '.codex', '../linked/.cursor', '../linked/.codex'].filter(world.exists, world), []);
  assert.deepEqual(await listed(world, '--all'), []);
});

test("a no to an item is remembered, and so is an item's undo, which keeps the user's later edits", async (t) => {
  const world = await withProject(t);
  const terminal = world.terminal('rw grant');
  await terminal.expect(/\[y\/N\] /);
  terminal.type('c\n');
  for (let asked = ''; !asked.includes('Grant this?');) {
    asked = await terminal.expect(/\[[yY]\/[nN](\/p)?\] /);
    terminal.type(/^files\.example\.test, for /m.test(asked) ? 'n\n' : '\n');
  }
  await terminal.exit;
  assert.ok(!world.exists(FILE));

  assert.match(
    (await world.answer(['y'], 'rw grant')).text,
    /Left out, as you said no here or to an agent: files\.example\.test/,
  );
  assert.deepEqual(json(world, FILE).networkPolicy.allow, ['registry.example.test']);

  world.write(FILE, world.read(FILE).replace('"registry.example.test"', '"later.example.test", $&'));
  assert.match((await world.expectExit(2, 'rw grant --undo nothing')).said, /Choose from .*registry\.example\.test/);
  await world.ok('rw grant --undo Registry.example.test ~/.npm/_cacache/');
  assert.deepEqual(json(world, FILE), { networkPolicy: { allow: ['later.example.test'] } });
  assert.ok(!world.exists('.claude'));
  assert.doesNotMatch(world.read(CODEXS), /_cacache/);
  assert.deepEqual((await listed(world)).map(({ kind }) => kind).sort(), ['git', 'network']);
  assert.match(
    await world.ok('rw grant'),
    /Left out, as you said no here or to an agent: .*registry[^]*nothing to add/,
  );

  await chooseItems(world, (asked) => (/^files\.example/m.test(asked) ? 'y' : ''));
  assert.deepEqual(json(world, FILE).networkPolicy.allow, ['later.example.test', 'files.example.test']);
});

test('a file that names no path of this machine may be committed, and one that the team has says when it must not', async (t) => {
  const world = await World.create(t);
  await world.queue('git push');
  assert.match((await world.answer(['y'], 'rw grant')).text, /git\.example\.test +Cursor +the git remote, denied/);
  await world.plain(`git add ${FILE} && git commit -qm shared`);
  deny(world, [{ resource: `${world.home}/.cache/app` }]);
  assert.match(await world.ok('rw grant --dry-run'), /Do not commit the change to \.cursor\/sandbox\.json/);
});

test("until Codex trusts the project, a proposal stays out of the user's file", async (t) => {
  const world = await World.create(t);
  world.write('../.codex/config.toml', 'model = "mine"\n');
  assert.match((await world.answer(['y'], 'rw grant')).text, /takes effect once you trust the project/);
  assert.equal(world.read('../.codex/config.toml'), 'model = "mine"\n');
  assert.match(await world.ok('rw doctor'), /Codex sandbox +WARNING .*start Codex here, and trust it/);
  assert.match(world.read(CODEXS), /\.git" = "write"/);
});

test('rw init offers the grant, rw doctor says what is lacking, and rw uninstall offers to take it back', async (t) => {
  const world = await withProject(t, { init: false });
  const cursorCheck = async () =>
    JSON.parse(await world.ok('rw doctor --json')).checks.find(({ name }) => name === 'Cursor sandbox');
  assert.match(await world.ok('rw init'), /Next: rw grant/);
  assert.match((await cursorCheck()).detail, /^lacks .*registry\.example\.test.*npm's cache: run rw grant$/);
  await world.answer(['y', 'y'], 'rw init');
  assert.match((await cursorCheck()).detail, /^has .*npm's cache/);
  assert.doesNotMatch((await world.answer(['n'], 'rw init')).text, /rw grant/);

  assert.match(await world.ok('rw uninstall'), /They stay/);
  assert.ok(world.exists(FILE));
  assert.equal(await world.plain('git status --porcelain'), '');
  await world.answer(['y'], 'rw uninstall');
  assert.deepEqual(['.cursor', '.codex', '.claude', '../.config/rw-flush/grants.json'].filter(world.exists, world), []);
});

test('options that do not go together are refused', async (t) => {
  const world = await World.create(t, { setup: false, init: false });
  for (const words of ['a.example.test', '--json', '--all', '--list --undo', '--undo --choose'])
    assert.match((await world.expectExit(2, `rw grant ${words}`)).said, /^rw: .*--/);
});

test('an item that was carried over into a Codex profile is taken out of both places', async (t) => {
  const world = await withProject(t);
  await chooseItems(world, (asked) => (asked.includes('write .git') ? 'n' : ''));
  assert.match(world.read(CODEXS), /network_access = true[^]*writable_roots/);
  await chooseItems(world, () => 'y');
  assert.match(world.read(CODEXS), /enabled = true/);
  await world.ok('rw grant --undo network ~/.npm/_cacache');
  assert.doesNotMatch(world.read(CODEXS), /= true|_cacache/);
  assert.match(world.read(CODEXS), /\.git" = "write"/);
});

test('a broken record of grants is named, and stops no other command', async (t) => {
  const world = await withProject(t);
  world.write('../.config/rw-flush/grants.json', '{"version":');
  assert.match((await world.expectExit(1, 'rw grant')).said, /grants\.json: it is cut short/);
  for (const command of ['init', 'doctor', 'uninstall'])
    assert.match((await world.expectExit(0, `rw ${command}`)).all, /grants\.json: it is cut short/);
});

test('--undo follows a worktree that git has moved, and forgets one that was removed', async (t) => {
  const world = await withProject(t);
  const exclude = world.read('.git/info/exclude');
  await world.plain('git worktree add -q ../first && git worktree add -q ../second');
  await world.answer(['y'], 'rw grant');
  await world.plain('git worktree move ../first ../moved && git worktree remove ../second');
  assert.match(
    await world.ok('rw grant --undo network --dry-run'),
    /Would change ~\/moved\/\.codex.*\n@@[^]*-enabled = true/,
  );
  assert.match(await world.ok('rw grant --undo'), /~\/second\/\.codex\/config\.toml is gone/);
  assert.deepEqual(['../moved/.codex', '../.config/rw-flush/grants.json'].filter(world.exists, world), []);
  assert.equal(world.read('.git/info/exclude'), exclude);
});
