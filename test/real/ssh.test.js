import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertAdvice, assertSilent } from '../world/expect.js';
import { allowing } from '../world/real.js';
import { addSshRemote } from '../world/ssh.js';
import { until } from '../world/terminal.js';
import { assertLikePlainGit } from '../world/twin.js';
import { World } from '../world/world.js';

let nextPort = 2222;

async function arrange(t, { inAgent = false } = {}) {
  const world = await World.create(t, { init: false });
  const port = nextPort++;
  const { key } = await addSshRemote(world, { inAgent, port });
  await until(async () => (await world.run('ssh forge true')).code === 0);
  await world.ok("rw init --only '*'");
  return { world, key, allowed: { in: 'claude', settings: allowing('ssh.example.test', port) } };
}

for (const sandbox of ['bubblewrap', 'codex', 'claude']) {
  test(`${sandbox}: ssh with a host alias and a port leaves what plain git leaves`, async (t) => {
    const { world } = await arrange(t);
    assertAdvice(await world.queue(undefined, { in: sandbox }), 'network access to ssh.example.test');
    await world.ok('rw drop --all');
    assert.ok((await assertLikePlainGit(world, 'git push', { in: sandbox })).hasChanged);
  });
}

test("with the host allowed and the ssh agent's socket denied, the push is queued", async (t) => {
  const { world, allowed } = await arrange(t, { inAgent: true });
  const result = await world.queue(undefined, allowed);
  assert.match(result.stderr, /Permission denied \(publickey\)/);
  assertAdvice(result, "the ssh agent's socket", 'an https remote');
  await world.promptSays(await world.shell(), /pushed main/);
  assert.equal(await world.remoteMain(), await world.plain('git rev-parse HEAD'));
});

test('a key that the server refuses is not blamed on the sandbox', async (t) => {
  const { world, key, allowed } = await arrange(t);
  world.write(key, '');
  for (const options of [{}, allowed]) await assertSilent(world, await world.expectExit(128, 'git push', options));
});

test('a blocked signing agent is named, and signing stays on', async (t) => {
  const { world, key } = await arrange(t, { inAgent: true });
  await world.plain(
    'git config gpg.format ssh && git config user.signingKey "$1" && git commit -qS --allow-empty -m signed',
    key,
  );
  const result = await world.expectExit(128, 'git commit -S --allow-empty -m x', { in: 'claude' });
  assertAdvice(result, "the signing agent's socket");
  assert.doesNotMatch(result.said, /gpgsign|gpg-sign/i);
});

test('a replay does not run an ssh command that the workspace has set, and neither does the doctor', async (t) => {
  const { world } = await arrange(t);
  await world.queue();
  await world.plain('git config core.sshCommand "touch $1; ssh"', join(world.base, 'escaped'));
  assert.match((await world.expectExit(75, 'rw doctor; rw-flush')).said, /core\.sshcommand/);
  assert.ok(!world.exists(join(world.base, 'escaped')));
});

test("a key that is only in an agent, in Cursor's sandbox with the network open, is explained and queued", async (t) => {
  const { world } = await arrange(t, { inAgent: true });
  assertAdvice(await world.queue(undefined, { in: 'cursorOnline' }), 'the ssh agent, and ssh has no other key');
  await world.ok('rw-flush');
  assert.equal(await world.remoteMain(), await world.plain('git rev-parse HEAD'));
});

test('a hidden key, and a hidden ssh configuration, are explained as that and queued', async (t) => {
  const { world, key, allowed } = await arrange(t);
  const config = join(process.env.HOME, '.ssh/config');
  for (const hidden of [key.replace('.pub', ''), config]) {
    const result = await world.queue(undefined, {
      ...allowed,
      settings: { ...allowed.settings, filesystem: { denyRead: [hidden] } },
    });
    assertAdvice(result, `reading ssh's keys or configuration (${hidden})`);
  }
});

test('a hidden signing key is not called a socket, and a gpg agent that cannot start is named', async (t) => {
  const world = await World.create(t);
  const key = world.path('../.keys/signing');
  await world.plain('mkdir ../.keys && ssh-keygen -q -t ed25519 -N "" -f "$1"', key);
  const hiding = { in: 'claude', args: [key], settings: { filesystem: { denyRead: [world.path('../.keys')] } } };
  const bySsh = await world.expectExit(
    128,
    'git -c gpg.format=ssh -c user.signingKey="$1.pub" commit -S --allow-empty -m x',
    hiding,
  );
  assertAdvice(bySsh, 'reading the signing key');
  assert.doesNotMatch(bySsh.said, /socket/);

  world.env.GNUPGHOME = join(world.base, 'g');
  await world.plain(
    'mkdir -m 700 "$GNUPGHOME" && gpg -q --batch --passphrase "" --quick-gen-key "Test <test@example.test>" ed25519 && gpgconf --kill all',
  );
  assertAdvice(await world.expectExit(128, 'git commit -S --allow-empty -m x', { in: 'claude' }), 'the gpg agent');
});
