// A grant is written where the agent will read it, or rw says that it cannot be.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checksNamed, CLAUDES, CODEXS, CURSORS, grant, json, withProject } from '../world/grant.js';
import { withEtc } from '../world/etc.js';

const USERS = '../.claude/settings.json';
const sandbox = (more) => JSON.stringify({ sandbox: { enabled: true, ...more } });
const dryRun = async (world, words, files) =>
  (await world.run(withEtc(world, files, `rw grant --dry-run ${words}`))).all;

test("under strictAllowlist a host goes into Claude Code's own settings, and only with --every-project", async (t) => {
  const world = await withProject(t);
  world.write(USERS, sandbox({ network: { strictAllowlist: true } }));
  world.write('.claude/settings.json', sandbox({ network: { allowedDomains: ['registry.example.test'] } }));
  assert.match(await grant(world, '--agent claude'), /registry\.example\.test.*strictAllowlist.*--every-project/);
  assert.ok(!world.exists(CLAUDES));
  await grant(world, '--agent claude --every-project ~/notes/a');
  assert.deepEqual(json(world, USERS).sandbox.network.allowedDomains, ['registry.example.test']);
  assert.deepEqual(json(world, CLAUDES), { sandbox: { filesystem: { allowWrite: ['~/notes/a'] } } });
});

test('managed settings that make Claude Code ignore a grant are named, in each of their places', async (t) => {
  const world = await withProject(t);
  const locked = sandbox({ allowUnsandboxedCommands: false });
  for (const name of ['managed-settings.json', 'managed-settings.d/a.json']) {
    const text = await dryRun(world, '--agent claude ~/notes/a', { [`claude-code/${name}`]: locked });
    assert.match(text, /Not proposed.*notes\/a.*allowUnsandboxedCommands in \/etc\/claude-code.*--every-project/);
    assert.doesNotMatch(text, /^\+/m);
  }
  world.write('../.claude/remote-settings.json', sandbox({ network: { allowManagedDomainsOnly: true } }));
  assert.match(await world.ok('rw grant --dry-run --agent claude --every-project'), /registry.*only an administrator/);

  await world.ok('rw agents --user claude');
  world.write('../.claude/remote-settings.json', '{ "allowManagedHooksOnly": true }');
  assert.match((await checksNamed(world, 'Claude Code'))[0].detail, /allowManagedHooksOnly .* stops rw's hooks/);
});

test("a subfolder's settings count, and so does GEMINI_CLI_HOME", async (t) => {
  const world = await withProject(t);
  world.write(USERS, '{}');
  world.write('web/.claude/settings.json', sandbox({ network: { deniedDomains: ['a.example.test'] } }));
  assert.match(await world.ok('rw grant --dry-run'), /Claude Code's settings have no sandbox on/);
  assert.match(
    await world.ok('rw grant --dry-run a.example.test', { cwd: 'web' }),
    /Claude Code: a\.example\.test: it is on the deny list/,
  );

  world.write('../elsewhere/.gemini/settings.json', '{ "tools": { "sandbox": "docker" } }');
  const env = { GEMINI_CLI_HOME: world.path('../elsewhere') };
  assert.match(await world.ok('rw grant --dry-run --whole-network', { env }), /^\+.*"sandboxNetworkAccess": true/m);
});

test("where the home folder is hidden, a y opens rw's own files, and nothing of another project's", async (t) => {
  const world = await withProject(t);
  world.write('../.cursor/sandbox.json', '{ "readBoundary": "workspace", "additionalReadPaths": ["/opt/mine"] }');
  world.write(USERS, sandbox({ filesystem: { denyRead: ['~/'] } }));
  world.write(CURSORS, '{"note":"ghp_s3cret"}');
  const { text } = await world.answer(['d', 'y'], 'rw grant');
  assert.match(text, /^\+.*"…".*"\/opt\/mine",/m);
  assert.doesNotMatch(text + world.read('../.config/rw-flush/installed.json'), /s3cret/);
  const [mine, ...paths] = json(world, CURSORS).additionalReadPaths;
  assert.equal(mine, '/opt/mine');
  for (const list of [paths, json(world, CLAUDES).sandbox.filesystem.allowRead]) {
    assert.ok(list.some((path) => path.endsWith('/.local/share/rw-flush')));
    const ofState = list.flatMap((path) => /state\/rw-flush(.*)/.exec(path)?.[1].replace(/[0-9a-f]{16}/, 'KEY') ?? []);
    assert.deepEqual(ofState, ['/notes', '/repositories/KEY.json', '/news/KEY']);
  }
  assert.match(await world.ok('rw grant'), /nothing to add/);
  assert.deepEqual(await checksNamed(world, 'wide grant'), []);
});

test("Codex's proxy as a table takes a host in that table, and is no open network", async (t) => {
  const world = await withProject(t);
  const proxy = '[sandbox_workspace_write]\nnetwork_access = true\n[features.network_proxy]\nenabled = true\n';
  world.write(CODEXS, proxy);
  await grant(world, '--agent codex');
  assert.match(world.read(CODEXS), /\[features\.network_proxy\][^]*domains.*"registry\.example\.test" = "allow"/);
  assert.deepEqual(await checksNamed(world, 'wide grant'), []);
});

test("Codex's requirements and managed settings rule a grant out", async (t) => {
  const world = await withProject(t);
  for (const [required, words] of [
    ['[features]\nnetwork_proxy = false', '--hosts-only'],
    ['allowed_sandbox_modes = ["read-only"]', '--whole-network'],
    ['[allowed_permission_profiles]\n":workspace" = true', '--git'],
    ['[experimental_network]\nenabled = false', '--whole-network'],
  ]) {
    const text = await dryRun(world, `--agent codex ${words}`, { 'codex/requirements.toml': required });
    assert.match(text, /in \/etc\/codex\/requirements\.toml, only an administrator/);
    assert.doesNotMatch(text, /^\+/m);
  }
  const managed = { 'codex/managed_config.toml': '[sandbox_workspace_write]\nnetwork_access = false' };
  assert.match(
    await dryRun(world, '--agent codex --whole-network', managed),
    /overrules the grant of the whole network/,
  );
});

test("under --hosts-only the wrappers take a host that is not listed past Codex's proxy, and no other", async (t) => {
  const world = await withProject(t);
  world.script('../tools/gh', 'echo "$no_proxy"');
  world.env.PATH = `${world.wrappers}:${world.path('../tools')}:${world.plainPath}`;
  await world.ok('rw setup');
  await grant(world, '--agent codex --hosts-only api.git.example.test a.example.test');
  await world.plain('git remote add a http://a.example.test/a.git && git remote add b http://b.example.test/b.git');
  const env = { CODEX_THREAD_ID: 'a', CODEX_NETWORK_PROXY_ACTIVE: '1' };
  assert.equal(
    await world.ok('gh pr list', { in: 'unmarked', env }),
    'api.a.example.test,b.example.test,api.b.example.test',
  );
});
