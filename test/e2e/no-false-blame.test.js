import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { test } from 'node:test';
import { ownResolver } from '../world/dns.js';
import { assertAdvice, assertSilent } from '../world/expect.js';
import { World } from '../world/world.js';

const FAULTS = {
  'a mistyped host': (world) => `git push ${world.urlOf('app', 'git.exmaple.test')} main`,
  'a closed port': () => 'git push http://git.example.test:1/app.git main',
  'an unknown remote': () => 'git push orgin main',
  'an unknown branch': () => 'git push origin mian',
  'a real 403': (world) => ((world.server.intercept = (_, response) => response.writeHead(403).end()), 'git push'),
  'a bad password': (world) => (
    (world.server.password = 'right'),
    `git push ${world.url.replace('//', '//dev:wrong@')} main`
  ),
  'a rejected push': (world) => (
    world.script(`${world.bare()}/hooks/pre-receive`, 'echo "Permission denied"; exit 1'),
    'git push'
  ),
};

for (const [name, arrange] of Object.entries(FAULTS)) {
  test(`${name} gets no advice and no entry, outside or with the network granted`, async (t) => {
    const world = await World.create(t);
    await world.commit();
    const command = arrange(world);
    const { code } = await world.run(command, { env: { PATH: world.plainPath } });
    assert.notEqual(code, 0);
    for (const sandbox of ['outside', 'cursorOnline'])
      await assertSilent(world, await world.expectExit(code, command, { in: sandbox }));
  });
}

test("a command's own fault gets no advice where the network is blocked too", async (t) => {
  const world = await World.create(t);
  for (const command of ['git push orgin main', 'git push origin mian', 'git checkout -qb new && git push']) {
    const result = await world.run(command, { in: 'cursor' });
    assert.ok([1, 128].includes(result.code), result.all);
    await assertSilent(world, result);
  }
});

test('a resolver that never answers counts as unreachable, and only the host itself is looked up', async (t) => {
  const world = await World.create(t);
  const resolver = await ownResolver(world);
  const result = await world.expectExit(75, resolver.around('git push http://one.silent.test/app.git main'));
  assertAdvice(result, 'the network is unreachable from here (one.silent.test)', 'if this is a sandbox');
  assert.deepEqual([...resolver.names], ['one.silent.test']);
});

const PROXIES = {
  'names itself in a header': ['HTTP/1.1 403 Forbidden\r\nX-Proxy-Error: blocked-by-allowlist\r\n\r\n', 75],
  'names itself in the body': [
    'HTTP/1.1 403 Forbidden\r\nContent-Length: 33\r\n\r\nBlocked by sandbox network policy',
    75,
  ],
  "is a company's own": ['HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n', 128],
  'cannot find the host': ['HTTP/1.1 502 Bad Gateway\r\n\r\n', 128],
};

for (const [name, [reply, code]] of Object.entries(PROXIES)) {
  test(`behind a proxy that ${name}, a push exits ${code}`, async (t) => {
    const world = await World.create(t);
    const proxy = createServer((socket) => socket.on('error', () => {}).once('data', () => socket.end(reply)));
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    world.onClose(() => proxy.close());
    const env = { http_proxy: `http://agent:hunter2@127.0.0.1:${proxy.address().port}` };
    const result = await world.expectExit(code, 'git push', { env });
    if (code === 75) assertAdvice(result, 'a sandbox blocks network access to git.example.test');
    else await assertSilent(world, result);
    assert.doesNotMatch(result.said, /hunter2/);
  });
}

test('a command that Codex has escalated is not told to escalate, on a machine that is offline', async (t) => {
  const world = await World.create(t);
  await world.commit();
  const env = { CODEX_SANDBOX_NETWORK_DISABLED: '1', CODEX_THREAD_ID: 'one' };
  for (const command of ['git ls-remote origin', 'git push origin main']) {
    const { said } = await world.run(command, { in: 'unshare', env });
    assert.match(said, /the network is unreachable/);
    assert.doesNotMatch(said, /escalat|Codex sandbox/);
  }
});

test('in a sandbox, the git that rw starts keeps a temporary folder that it can write to', async (t) => {
  const world = await World.create(t, { setup: false });
  const git = await world.plain('command -v git');
  world.script('../bin/git', `[ -z "$GIT_DIR" ] || mktemp >>'${world.tmp}/made' 2>&1; exec '${git}' "$@"`);
  world.env.PATH = world.plainPath = `${world.path('../bin')}:${world.plainPath}`;
  await world.ok('rw setup && git commit -q --allow-empty -m new');
  world.env.PATH = `${world.wrappers}:${world.plainPath}`;
  await world.queue();
  assert.match(world.read(`${world.tmp}/made`), /^(\/.*\n)+$/);
});
