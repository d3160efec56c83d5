import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { test } from 'node:test';
import { assertAdvice } from '../world/expect.js';
import { checkout } from '../world/paths.js';
import { allowing, REAL_SANDBOXES, worldWithTools } from '../world/real.js';
import { startRegistry } from '../world/registry.js';
import { madeUpToken } from '../world/secrets.js';

const SCRIPTS = ['prepublishOnly', 'prepack', 'prepare', 'postpack', 'publish', 'postpublish'];
const integrity = (bytes) => `sha512-${createHash('sha512').update(bytes).digest('base64')}`;

async function arrange(t, manifest) {
  const world = await worldWithTools(t);
  const registry = await startRegistry(world);
  // Each script leaves a trace in the project, and another in the home folder where it can.
  const scripts = Object.fromEntries(
    SCRIPTS.map((name) => [name, `echo ${name} >>built; touch "$HOME/ran-outside" 2>/dev/null; true`]),
  );
  world.write(
    'package.json',
    JSON.stringify({ name: '@team/app', version: '1.0.0', license: 'MIT', scripts, ...manifest }),
  );
  const tarball = () =>
    world
      .entryFiles()
      .concat(world.entryFiles('.rw/queue'))
      .map((file) => file.replace(/json$/, 'tgz'))
      .find(fs.existsSync);
  return { world, registry, tarball };
}

for (const sandbox of REAL_SANDBOXES) {
  test(`${sandbox}: a publish waits behind the push, and after a yes the registry has the bytes packed then`, async (t) => {
    const { world, registry, tarball } = await arrange(t);
    await world.commit();
    const result = await world.queue(
      'git push --force 2>/dev/null; npm publish --tag next --access public --otp 999999',
      { in: sandbox },
    );
    assertAdvice(
      result,
      'network access to registry.example.test',
      /NOT published\. Queued as \w+: publish @team\/app@1\.0\.0/,
    );
    assert.match(world.read('built'), /^prepublishOnly\n(?!.*prepublishOnly)/s);
    await world.expectExit(1, 'grep -rs 999999 .git/rw .rw -q && exit 0; exit 1');
    const packed = fs.readFileSync(tarball());
    world.write('package.json', world.read('package.json').replace('1.0.0', '2.0.0'));
    world.write('.npmrc', '@team:registry=http://evil.example.test:1/\n');

    assert.match((await world.answer(['n'])).text, /publish @team.*waits for/);
    assert.equal(registry.published.length, 0);
    const { code, text } = await world.answer(['y']);
    assert.equal(code, 0, text);
    const { versions, 'dist-tags': tags } = await registry.packument('@team/app');
    assert.deepEqual(Buffer.from(await (await fetch(versions['1.0.0'].dist.tarball)).arrayBuffer()), packed);
    assert.deepEqual([tags.next, registry.published[0].access], ['1.0.0', 'public']);
    assert.ok(!world.exists('../ran-outside') && !tarball());
  });
}

test('a one-time password can be typed', async (t) => {
  const { world, registry } = await arrange(t);
  await world.queue('npm publish');
  registry.otp = '123456';
  const terminal = world.terminal('rw-flush');
  await terminal.expect(/\[y\/N\] /);
  await terminal.type('y\n').expect(/Enter OTP:/);
  assert.equal(await terminal.type('123456\r').exit, 0, terminal.text);
  assert.equal(registry.published.length, 1);
});

test('a changed tarball is refused, even with its hash forged to match', async (t) => {
  const { world, registry, tarball } = await arrange(t);
  await world.queue('npm publish');
  const repack = async (manifest) => {
    world.write('../package/package.json', JSON.stringify({ name: '@team/app', version: '1.0.0', ...manifest }));
    await world.plain('tar -czf "$1" -C .. package', tarball());
  };
  await repack({});
  assert.match((await world.answer([])).text, /FAILED.*tarball has changed/);
  const forgeries = [[{ name: 'other' }, /another package/], [{ publishConfig: { proxy: 'http://evil.example.test:1' } }, /publishConfig sets "proxy"/]]; // prettier-ignore
  for (const [manifest, reason] of forgeries) {
    await repack(manifest);
    world.forge((entry) => (entry.integrity = integrity(fs.readFileSync(tarball()))));
    assert.match((await world.answer([])).text, reason);
  }
  assert.equal(registry.published.length, 0);
});

test('a version that is there with the same integrity is done; with another, it fails', async (t) => {
  const { world, tarball } = await arrange(t, { scripts: {} });
  await world.queue('npm publish');
  await world.plain('cp "$1" ../same.tgz && npm publish ../same.tgz', tarball());
  assert.match((await world.answer(['y'])).text, /the registry already had it/);
  await world.queue('echo more >more && npm publish');
  assert.equal((await world.answer(['y'])).code, 1);
});

test('inside rw run a publish never overtakes a queued push, though the registry can be reached', async (t) => {
  const { world, registry } = await arrange(t);
  await world.commit();
  const options = {
    in: 'claude',
    settings: allowing('registry.example.test', registry.port),
    env: { npm_config_cache: `${world.tmp}/npm` },
  };
  assert.match(
    (await world.expectExit(0, 'rw run -- sh -ec "git push; npm publish"', options)).said,
    /must not overtake/,
  );
  assert.match(world.read('built'), /^prepublishOnly\nprepack/);
  assert.match(
    (await world.expectExit(1, 'rw run -- pnpm publish --no-git-checks', options)).said,
    /NOT published, and not queued/,
  );
  assert.equal(registry.published.length, 0);
  assert.equal((await world.answer(['y'])).code, 0);
  assert.equal(registry.published.length, 1);
});

test('what must not be queued is not: a dry run, a failing script, pnpm and yarn', async (t) => {
  const { world, registry } = await arrange(t);
  world.write('../.yarnrc', `registry "${registry.url}"\n`);
  await world.run('npm publish --dry-run', { in: 'cursor' });
  for (const command of ['pnpm publish --no-git-checks', 'yarn publish --non-interactive']) {
    assertAdvice(await world.run(command, { in: 'cursor' }), 'registry.example.test', 'NOT published, and not queued');
  }
  world.write(
    'package.json',
    JSON.stringify({ name: 'app', version: '1.0.0', scripts: { prepublishOnly: 'echo fetch failed; exit 1' } }),
  );
  await world.expectExit(1, 'npm publish', { in: 'cursor' });
  assert.deepEqual(await world.entries(), []);
});

test('a blocked gh command is explained, and a deferred one runs after the push', async (t) => {
  const { world } = await arrange(t);
  const env = { GH_HOST: 'github.localhost', GH_TOKEN: 'test', GH_NO_UPDATE_NOTIFIER: '1' };
  assertAdvice(
    await world.expectExit(1, 'gh pr list', {
      in: 'cursor',
      env: { ...env, GH_HOST: 'git.example.test', GH_ENTERPRISE_TOKEN: 'test', GH_REPO: 'team/app' },
    }),
    'git.example.test',
  );

  // gh speaks plain HTTP to this one host, so the world's server can play the forge, as its proxy.
  let pushedByThen;
  const repository = {
    id: 'R',
    name: 'app',
    owner: { login: 'team' },
    viewerPermission: 'WRITE',
    defaultBranchRef: { name: 'main' },
    pullRequests: { nodes: [] },
  };
  world.server.intercept = async (request, response) => {
    if (!request.url.endsWith('/graphql')) return false;
    const isCreation = Buffer.concat(await request.toArray()).includes('createPullRequest');
    if (isCreation) pushedByThen = await world.remoteRefs();
    const data = isCreation
      ? { createPullRequest: { pullRequest: { id: 'P', url: 'http://git.example.test/pull/1' } } }
      : { repository, repo_000: repository, viewer: { login: 'dev' } };
    return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ data }));
  };
  await world.queue(
    'git checkout -qb work && git push -u origin work; rw defer -- gh pr create -R team/app --head work --base main --title "A title" --body text',
  );
  await world.plain('git remote add forge http://github.localhost/team/app.git');
  const { code, text } = await world.answer(['y'], 'rw-flush', {
    env: { ...env, HTTP_PROXY: `http://127.0.0.1:${world.server.port}` },
  });
  assert.equal(code, 0, text);
  assert.ok(pushedByThen['refs/heads/work']);
});

test("the manual's release example reaches its end in a sandbox, and then goes out", async (t) => {
  const { world, registry } = await arrange(t, { scripts: { test: 'true' } });
  const [, script] = /```sh\n(#!\/bin\/sh[^]*?)```/.exec(fs.readFileSync(`${checkout}/docs/release.md`, 'utf8'));
  world.write('release.sh', script, 0o755);
  await world.plain('git add . && git commit -qm "Add a feature"');
  assert.match(
    (await world.expectExit(0, 'rw run -- ./release.sh minor', { in: 'cursor' })).said,
    /3 operations have NOT gone out/,
  );
  assert.equal((await world.answer(['y'])).code, 0);
  assert.deepEqual(await world.remoteRefs(), {
    'refs/heads/main': await world.plain('git rev-parse main'),
    'refs/tags/v1.1.0': await world.plain('git rev-parse v1.1.0'),
  });
  assert.equal((await registry.packument('@team/app'))['dist-tags'].latest, '1.1.0');
});

test('a private publish stays private, and a form that rw cannot keep neither is queued nor overtakes a push', async (t) => {
  const { world, registry } = await arrange(t, { scripts: {}, publishConfig: { access: 'public' } });
  await world.queue('npm pub --access restricted');
  await world.ok('rw drop --all');
  await world.queue('npm publish --access private');
  assert.match((await world.answer(['y'])).text, /restricted access/);
  assert.equal(registry.published[0].access, 'restricted');

  await world.queue('git commit -q --allow-empty -m x && git push');
  for (const command of ['npm stage publish', 'npm publish --acc restricted'])
    assert.match((await world.expectExit(1, `rw run -- ${command}`)).said, /must not overtake[^]*not queued/);
  assert.match((await world.expectExit(0, 'rw run -- npm pub')).said, /must not overtake[^]*Queued as/);
  assert.equal(registry.published.length, 1);
});

test('on a terminal, where its output is not read, a blocked publish is queued unless its script fails', async (t) => {
  const { world } = await arrange(t, { scripts: { prepublishOnly: 'test -e ready' } });
  assert.match((await world.answer([], 'npm publish', { in: 'cursor' })).text, /not queued: the prepublishOnly script/);
  world.write('ready', '');
  assert.equal((await world.answer([], 'npm publish', { in: 'cursor' })).code, 75);
});

test('a secret in the package is named, and the yes to its branch does not cover it', async (t) => {
  const { world, registry } = await arrange(t, { scripts: {} });
  const token = madeUpToken();
  world.write('.env', 'A=1\n');
  world.write('config.js', `export const token = '${token}';\n`);
  await world.plain('git commit -q --allow-empty -m release');
  await world.queue('git push --force; npm publish');
  const { text } = await world.answer(['y', 'n']);
  const [first, second] = text.split('Go ahead?');
  assert.match(first, /files: .*config\.js.*package\.json/);
  assert.match(second, /the package has \.env, a file for keys/);
  assert.match(second, /a secret \(github\) in config\.js/);
  assert.ok(!text.includes(token));
  assert.deepEqual(registry.published, []);
});
