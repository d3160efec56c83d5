// A granted cache lies in the project for a sandboxed command, and for no other.
import assert from 'node:assert/strict';
import { createHash, randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { deny, grant, withProject } from '../world/grant.js';
import { CURSOR } from '../world/sandboxes.js';

const WHERE = 'npm exec --offline -c \'echo "$npm_config_cache"\'';

test("npm's cache moves only in the sandbox of an agent that was granted it, and git does not see it", async (t) => {
  const world = await withProject(t);
  const usual = world.path('../.npm');
  assert.equal(await world.ok(WHERE, { in: 'cursor' }), usual);
  await grant(world, '--agent claude');
  assert.equal(await world.ok(WHERE, { in: 'cursor' }), usual);
  await grant(world);
  assert.equal(await world.ok(WHERE, { in: 'cursor' }), world.path('.cache/npm'));
  assert.equal(await world.plain('git status --porcelain'), '');
  for (const env of [{}, CURSOR]) assert.equal(await world.ok(WHERE, { env }), usual);
  await world.ok('rw grant --undo');
  assert.equal(await world.ok(WHERE, { in: 'cursor' }), usual);
});

test('what the warm cache has still installs with no network', async (t) => {
  const world = await withProject(t);
  world.write('../dep/package.json', '{ "name": "dep", "version": "1.0.0" }');
  await world.plain('cd ../dep && npm pack --silent && npm cache add ./dep-1.0.0.tgz');
  const bytes = Buffer.from(await world.plain('base64 ../dep/dep-1.0.0.tgz'), 'base64');
  const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
  const root = { dependencies: { dep: '1.0.0' } };
  const dep = { version: '1.0.0', resolved: 'http://registry.example.test:1/dep.tgz', integrity };
  world.write('package.json', JSON.stringify(root));
  world.write(
    'package-lock.json',
    JSON.stringify({ lockfileVersion: 3, packages: { '': root, 'node_modules/dep': dep } }, null, 2),
  );
  await grant(world);
  await world.ok('npm ci && test -e node_modules/dep/package.json && test -d .cache/npm/_cacache', { in: 'cursor' });
  assert.ok(!world.exists('.cache/npm/_cacache/index-v5'));
});

test('a tool that rw does not watch gets a wrapper for its cache alone, until that is taken back', async (t) => {
  const world = await withProject(t);
  world.script(
    '../tools/cargo',
    'echo "${CARGO_HOME-usual}"; cat "${CARGO_HOME-}/registry/cache/a/b.crate"; mkdir ~/a',
  );
  world.write('../.cargo/registry/cache/a/b.crate', 'warm');
  world.env.PATH += `:${world.path('../tools')}`;
  deny(world, [{ resource: world.path('../.cargo/registry/cache'), detail: 'cache' }]);
  await grant(world);
  await world.ok('rw setup');
  const { stdout, said } = await world.expectExit(1, 'cargo fetch', { in: 'cursor' });
  assert.deepEqual([stdout, said], [`${world.path('.cache/cargo/node_modules')}\nwarm`, '']);
  await world.ok('rw grant --undo .cache/cargo');
  assert.ok(!world.exists(`${world.wrappers}/cargo`));
});

test('pnpm keeps the store that its packages were installed from', async (t) => {
  const world = await withProject(t);
  world.script('../tools/pnpm', 'echo "${pnpm_config_store_dir-usual}"');
  world.env.PATH += `:${world.path('../tools')}`;
  world.write('package.json', '{ "packageManager": "pnpm@10.0.0" }');
  await grant(world);
  assert.equal(await world.ok('pnpm test', { in: 'cursor' }), world.path('.cache/pnpm'));
  world.write('node_modules/.modules.yaml', `storeDir: ${world.home}/.local/share/pnpm/store/v10\n`);
  assert.equal(await world.ok('pnpm test', { in: 'cursor' }), 'usual');
});

test("pnpm's locks move where their folder is shut, and its scripts still find what is in that", async (t) => {
  const world = await withProject(t);
  world.script('../tools/pnpm', 'mkdir "$XDG_RUNTIME_DIR/pnpm-store-operation-locks-0" && cat "$XDG_RUNTIME_DIR/bus"');
  world.write('../run/bus', 'there');
  world.write('../run/pnpm-store-operation-locks-0/a', '');
  world.env.PATH += `:${world.path('../tools')}`;
  world.write('package.json', '{ "packageManager": "pnpm@12.0.0" }');
  await grant(world);
  assert.equal(await world.ok('pnpm test', { in: 'cursor', env: { XDG_RUNTIME_DIR: world.path('../run') } }), 'there');
});

test('a cache that the sandbox can write to stays where it is', async (t) => {
  const world = await withProject(t);
  await grant(world);
  const env = { npm_config_cache: `${world.tmp}/npm` };
  assert.equal(await world.ok(WHERE, { in: 'cursor', env }), env.npm_config_cache);
});

test("a command outside the sandbox never gets the project's cache, even where its own is read-only", async (t) => {
  const world = await withProject(t);
  await grant(world);
  const env = { ...CURSOR, npm_config_cache: world.path('../shut') };
  const command = `mkdir ~/shut && unshare -m sh -c 'mount -t tmpfs -o ro none ~/shut && "$@"' sh ${WHERE}`;
  assert.equal(await world.ok(command, { env }), env.npm_config_cache);
});

/** A tool that runs this script, with its cache granted. */
async function withTool(t, name, script, cache) {
  const world = await withProject(t);
  world.script(`../tools/${name}`, script);
  world.env.PATH = `${world.wrappers}:${world.path('../tools')}:${world.plainPath}`;
  world.write(`../${cache}/a`, '');
  deny(world, [{ resource: world.path(`../${cache}`), detail: 'cache' }]);
  await grant(world);
  return world;
}

test("no secret and no source of the user's can be reached through a cache in the project", async (t) => {
  const secret = randomUUID();
  const cargo = await withTool(t, 'cargo', 'echo "$CARGO_REGISTRIES_OUR_OWN_TOKEN"', '.cargo/registry');
  cargo.write('../.cargo/credentials.toml', `[registries.our-own]\ntoken = "${secret}"\n`);
  cargo.write('../.cargo/registry/src/a/b-1.0.0/lib.rs', secret);
  assert.equal(await cargo.ok('cargo fetch', { in: 'cursor' }), secret);
  assert.equal(await cargo.ok('cargo publish', { in: 'cursor' }), '');

  const script = 'echo "$ORG_GRADLE_PROJECT_repoPassword"; cat "$GRADLE_USER_HOME/gradle.properties"';
  const gradle = await withTool(t, 'gradle', script, '.gradle/caches');
  gradle.write(
    '../.gradle/gradle.properties',
    `repoPassword = ${secret}\r\nrepoUser=dev\r\nurl=http://a:${secret}@b.test`,
  );
  gradle.write('../.gradle/init.d/a.gradle', `password = '${secret}'`);
  assert.equal(await gradle.ok('gradle build', { in: 'cursor' }), `${secret}\nrepoUser=dev`);
  for (const world of [cargo, gradle]) await world.expectExit(1, ['grep', '-R', secret, '.cache']);
});

test('cargo keeps its home, and so its builds, while that has all that is locked', async (t) => {
  const script = `case $1 in -vV) echo 'host: a-b-c' ;; fetch) test -e warm ;; *) echo "\${CARGO_HOME-usual}" ;; esac`;
  const world = await withTool(t, 'cargo', script, '.cargo/registry');
  const moved = world.path('.cache/cargo/node_modules');
  assert.equal(await world.ok('cargo test', { in: 'cursor' }), moved);
  world.write('warm', '');
  assert.equal(await world.ok('cargo test; cargo add a', { in: 'cursor' }), `usual\n${moved}`);
});

test("the user's test runner passes over a dependency's tests, and go installs no program into the cache", async (t) => {
  const script = `echo 'process.exit(1)' >"$GOMODCACHE/a.test.js"; echo "$GOBIN"`;
  const world = await withTool(t, 'go', script, 'go/pkg/mod');
  assert.equal(await world.ok('go install a', { in: 'cursor' }), world.path('../go/bin'));
  assert.match(await world.plain('find .cache -name a.test.js'), /a\.test\.js/);
  await world.plain('node --test');
});
