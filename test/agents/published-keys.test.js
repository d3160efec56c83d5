// A key that rw has not classed may be one that makes a grant useless, or wider. A new version of an agent fails here.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { SANDBOX_KEYS } from '../../build/agents/claude/keys.js';
import { agentTools, checkout, realTools } from '../world/paths.js';
import { World } from '../world/world.js';

const published = (name) => fs.readFileSync(join(agentTools, '..', name), 'utf8');

/** `read` are the keys that the agent's folder must name. The other classes say why it need not. */
function assertClassed(agent, keys, classes) {
  assert.deepEqual(keys.toSorted(), Object.values(classes).flat().sort());
  const folder = join(checkout, 'lib/agents', agent);
  const files = fs.readdirSync(folder).filter((name) => name !== 'keys.ts');
  const source = [...files.map((name) => join(folder, name)), join(checkout, 'lib/diagnose/advice.ts')]
    .map((file) => fs.readFileSync(file, 'utf8'))
    .join();
  assert.deepEqual(
    classes.read.filter((key) => !source.includes(key.split('.').at(-1))),
    [],
  );
}

test("Claude Code's SDK", () => {
  const [block] = /^ {4}sandbox\?: \{[^]*?^ {4}\};/m.exec(published('.published/package/sdk.d.ts'));
  const keys = [];
  let group;
  for (const [, blanks, name] of block.matchAll(/^( {8}| {12})(\w+)\??:/gm))
    keys.push(blanks.length === 8 ? (group = name) : `${group}.${name}`);
  assertClassed(
    'claude',
    keys.filter((key) => !keys.some((other) => other.startsWith(`${key}.`))),
    SANDBOX_KEYS,
  );
});

test("Codex's schema", async (t) => {
  const world = await World.create(t, { setup: false, init: false });
  await world.ok([join(realTools, 'codex'), 'app-server', 'generate-json-schema', '--experimental', '--out', 'schema']);
  const { v2 } = JSON.parse(world.read('schema/codex_app_server_protocol.schemas.json')).definitions;
  const keysOf = (name) => Object.keys(v2[name].properties).map((key) => key.replace(/[A-Z]/g, '_$&').toLowerCase());
  const keys = [
    ...['Config', 'ConfigRequirements'].flatMap(keysOf).filter((key) => /sandbox|permission|network|managed/.test(key)),
    ...keysOf('SandboxWorkspaceWrite'),
    ...keysOf('NetworkRequirements').map((key) => `network.${key}`),
  ];
  const network = (names) => names.split(' ').map((name) => `network.${name}`);
  assertClassed('codex', keys, {
    read: [
      ...['sandbox_mode', 'sandbox_workspace_write', 'default_permissions', 'network', 'allow_managed_hooks_only'],
      ...['allowed_permission_profiles', 'allowed_sandbox_modes'],
      ...['exclude_slash_tmp', 'exclude_tmpdir_env_var', 'network_access', 'writable_roots'],
      ...network('enabled domains allowed_domains denied_domains'),
    ],
    notOnThesePlatforms: ['allowed_windows_sandbox_implementations'],
    rulesOutEveryHostAnyway: network(
      'allow_local_binding allow_unix_sockets allow_upstream_proxy dangerously_allow_all_unix_sockets dangerously_allow_non_loopback_proxy http_port managed_allowed_domains_only review_domains socks_port unix_sockets',
    ),
  });
});

test("Gemini CLI's reference", () => {
  const reference = published('@google/gemini-cli/bundle/docs/reference/configuration.md');
  const keys = [...reference.matchAll(/^- \*\*`(\w+\.[\w.]*sandbox[\w.]*)`/gim)].map(([, key]) => key);
  assertClassed('gemini', keys, {
    read: ['tools.sandbox', 'tools.sandboxAllowedPaths', 'tools.sandboxNetworkAccess', 'security.toolSandboxing'],
    changesNoGrant: ['ui.footer.hideSandboxStatus'],
  });
});
