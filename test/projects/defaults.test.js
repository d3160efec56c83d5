// rw holds no registry's name. What it learns from each installed tool must be what that tool says itself, offline.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { World } from '../world/world.js';
import { javaVariables, projectModules, realModules, toolchains } from './installed.js';

const hostsIn = (text) => [...new Set([...text.matchAll(/https:\/\/([\w.-]+)/g)].map(([, host]) => host))].sort();

const TOOLS = {
  npm: { files: { 'package.json': '{}' }, says: 'npm config get registry' },
  Yarn: {
    files: { 'package.json': '{}', '.yarnrc.yml': '' },
    says: `${projectModules}/.bin/yarn config get npmRegistryServer`,
  },
  pip: {
    files: { 'requirements.txt': '' },
    says: `python3 -c 'from pip._internal.models.index import PyPI; print("https://" + PyPI.file_storage_domain)'
      COLUMNS=999 python3 -m pip install --help | grep -e '--index-url <url>'`,
  },
  go: { files: { 'go.mod': '' }, says: 'go env GOPROXY; echo "https://$(go env GOSUMDB)"' },
  cargo: {
    files: { 'Cargo.toml': '[package]\nname = "a"\nversion = "1.0.0"\n[dependencies]\nb = "1"\n', 'src/lib.rs': '' },
    says: `CARGO_LOG=debug cargo generate-lockfile --offline 2>&1 | sed -n 's|.*/registry/index/\\([^/]*\\)-[0-9a-f]*/.*|https://\\1|p'`,
    note: /the host of its crates is not known/,
  },
  Gradle: {
    files: {
      'build.gradle':
        'repositories { mavenCentral(); google(); gradlePluginPortal() }\nrepositories.each { println it.url }\n',
    },
    says: 'gradle --offline --no-daemon -q help | grep ^https',
  },
  Playwright: {
    files: { 'package.json': '{ "devDependencies": { "playwright-core": "1" } }' },
    prepare: `mkdir node_modules && cp -R ${projectModules}/playwright-core node_modules/`,
    says: 'node node_modules/playwright-core/cli.js install --dry-run',
    isUnfamiliar: true,
  },
};

for (const [name, { files, prepare = ':', says, note, isUnfamiliar = false }] of Object.entries(TOOLS)) {
  test(`${name}'s default hosts are learned from the installed tool`, async (t) => {
    const world = await World.create(t, { setup: false, init: false });
    world.write('../.npmrc', 'update-notifier=false\n');
    world.script('../.local/bin/yarn', `exec ${join(realModules, '.bin/yarn')} "$@"`);
    const PATH = `${world.home}/.local/bin:${toolchains}/bin:${world.env.PATH}`;
    Object.assign(world.env, {
      PATH,
      ...javaVariables(world),
      YARN_ENABLE_TELEMETRY: '0',
    });
    for (const [file, text] of Object.entries(files)) world.write(file, text);
    await world.ok(prepare);
    const proposal = await world.ok('rw grant --dry-run --agent cursor');
    const rows = [...proposal.matchAll(/^( *)([a-z][\w-]*\.[\w.-]+) +Cursor +(.*)/gm)].filter(([row]) =>
      isUnfamiliar ? row.includes('rw grant') : row.includes(name),
    );
    assert.notDeepEqual(rows, [], proposal);
    assert.deepEqual(rows.map(([, , host]) => host).sort(), hostsIn(await world.ok(says)), proposal);
    if (note) assert.match(proposal, note);
  });
}
