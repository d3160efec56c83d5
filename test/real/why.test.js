import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNamed, prepareForSilent, SILENT } from '../world/silent-programs.js';
import { World } from '../world/world.js';

async function arrange(t) {
  const world = await World.create(t, { setup: false, init: false });
  await prepareForSilent(world);
  return world;
}

for (const sandbox of ['codex', 'claude']) {
  test(`${sandbox}: rw why names what six silent Node and Python programs were denied`, async (t) => {
    await assertNamed(await arrange(t), SILENT, { in: sandbox });
  });
}

test('codex: of a program that cannot be watched, the URL that it was given is tried', async (t) => {
  const world = await arrange(t);
  const why = async (command) => (await world.run(`rw why -- ${command}`, { in: 'codex' })).said;
  assert.match(await why('curl -s https://api.example.test/'), /blocks network access to api\.example\.test/);
  assert.match(await why('false'), /^rw: only Node and Python programs can be watched here/);
});

test('claude: with strace it sees any program, and tells a refused host from an allowed one', async (t) => {
  const world = await arrange(t);
  const quietly = (command) => ['sh', '-c', `${command} 2>/dev/null || exit 3`];
  const { port } = world.server;
  const settings = { network: { allowedDomains: ['git.example.test', `127.0.0.1:${port}`] } };
  const options = { in: 'claude', settings };
  const programs = [
    [quietly('curl -s https://api.example.test/'), /blocks network access to api\.example\.test\./],
    [quietly('touch ../notes/tool/ä'), /blocks writing to .*notes\/tool\/ä\./],
  ];
  await assertNamed(world, programs, options);
  const { said } = await world.expectExit(0, 'rw why -- git ls-remote origin', options);
  assert.match(said, /^rw: rw saw no denial by the Claude Code sandbox\.$/);
});
