// Tools that rw does not wrap. Their failures go through rw explain, which reads them as the hooks do.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { toolchains } from '../projects/installed.js';
import { followCacheCure } from '../world/cache-cure.js';
import { World } from '../world/world.js';

const URL = 'http://index.example.test:1';
const crate = (folder, more = '') => ({
  [`${folder}/Cargo.toml`]: `[package]\nname = "${folder}"\nversion = "1.0.0"\n${more}`,
  [`${folder}/src/lib.rs`]: '',
});

/** `fetch` needs the registry. `store` needs the cache, and nothing else. */
const TOOLS = {
  pip: { fetch: 'pip3 download -q --retries 1 a', env: { PIP_INDEX_URL: 'https://index.example.test/simple' } },
  uv: {
    fetch: 'UV_CACHE_DIR=.uv uv pip install --target lib a',
    store: 'uv venv -q',
    env: { UV_DEFAULT_INDEX: `${URL}/simple`, UV_HTTP_RETRIES: '0' },
  },
  cargo: {
    fetch: 'cd remote && cargo fetch',
    store: 'cargo fetch --manifest-path local/Cargo.toml',
    env: { CARGO_NET_RETRY: '0', CARGO_REGISTRIES_OWN_INDEX: `sparse+${URL}/` },
    files: (world) => ({
      ...crate('a'),
      ...crate('remote', '[dependencies]\na = { version = "1", registry = "own" }'),
      ...crate('local', `[dependencies]\na = { git = "file://${encodeURI(world.repo)}" }`),
    }),
  },
  go: {
    fetch: 'go get example.test/a',
    store: 'go build',
    env: { GOPROXY: URL, CGO_ENABLED: '0' },
    files: () => ({ 'go.mod': 'module app\n', 'a.go': 'package app\n' }),
  },
  bun: {
    fetch: 'BUN_INSTALL_CACHE_DIR=.bun bun add b',
    store: 'tar -czf a.tgz package && bun add ./a.tgz',
    files: () => ({
      '../.bun/install/cache/other': '',
      'package.json': '{}',
      'package/package.json': '{ "name": "a", "version": "1.0.0" }',
      'bunfig.toml': `[install]\nregistry = "${URL}"\n`,
    }),
  },
  gradle: {
    // It opens a socket before anything else, so only an open network lets it get as far as a registry.
    fetch: 'GRADLE_USER_HOME=.g gradle --no-daemon help',
    fetchSays: /blocks listening/,
    store: 'gradle --no-daemon -q help',
    env: { JAVA_HOME: join(toolchains, 'lib/jvm'), _JAVA_OPTIONS: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' },
    files: () => ({ 'settings.gradle': '' }),
  },
};

for (const [
  name,
  { fetch, fetchSays = /blocks network access to index\.example\.test/, store, env, files },
] of Object.entries(TOOLS)) {
  test(`${name}: what it lacks is named${store ? ', and the cure that rw prints moves its cache to where git ignores it' : ''}`, async (t) => {
    const world = await World.create(t, { setup: false, init: false });
    // Java takes its home folder from the password file.
    Object.assign(world.env, env, {
      PATH: `${toolchains}/bin:${world.env.PATH}`,
      GRADLE_OPTS: `"-Duser.home=${world.home}"`,
    });
    for (const [file, text] of Object.entries(files?.(world) ?? {})) world.write(file, text);
    await world.plain('git add -A && git commit -q --allow-empty -m files');
    const explain = (command, where) => world.ok(`(${command}) >log 2>&1; rw explain log; cat log`, { in: where });
    assert.match(await explain(fetch, 'cursor'), fetchSays);
    if (!store) return;
    const advice = await explain(store, 'cursorOnline');
    await followCacheCure(world, advice, store, { in: 'cursorOnline' });
  });
}

for (const language of ['de_DE', 'ja_JP']) {
  test(`${language}: a denied write is explained`, async (t) => {
    const world = await World.create(t);
    await world.plain('localedef -i "$1" -f UTF-8 "$TMPDIR/$1.UTF-8"', language);
    world.write('a', 'text');
    const options = { in: 'codex', env: { LOCPATH: world.tmp, LANG: `${language}.UTF-8` } };
    for (const [command, cause] of [
      ['git add a', /git directory/],
      ['git tag -a v1 -m v1', /git directory/],
      ['rw run -- touch "$HOME/a"', /writing to .*dev\/a/],
    ]) {
      const { stderr, said } = await world.run(command, options);
      assert.doesNotMatch(stderr, /Read-only file system/);
      assert.match(said, cause, stderr);
    }
  });
}
