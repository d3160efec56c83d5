import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertAdvice } from '../world/expect.js';
import { realTools } from '../world/paths.js';
import '../world/real.js';
import { World } from '../world/world.js';

const WRITE = `rw run -- node -e 'fs.mkdirSync(process.env.HOME + "/.cache/app/v1", { recursive: true })'`;

for (const sandbox of ['codex', 'claude']) {
  test(`${sandbox}: commands that failed pass with the settings that rw grant wrote`, async (t) => {
    const world = await World.create(t);
    const file = sandbox === 'codex' ? '../.codex/config.toml' : '.claude/settings.local.json';
    // sandbox-runtime wants a test host's loopback address listed too.
    const loopback = JSON.stringify(
      { sandbox: { network: { allowedDomains: [`127.0.0.1:${world.server.port}`] } } },
      null,
      2,
    );
    world.write(file, sandbox === 'codex' ? '# my settings\nmodel = "mine" # keep\n' : loopback);
    const options = () => ({
      in: sandbox,
      settings: sandbox === 'claude' ? JSON.parse(world.read(file)).sandbox : undefined,
    });
    const commit = await world.commit();
    await world.queue(undefined, options());
    assertAdvice(
      await world.expectExit(1, `${WRITE} 2>&1 | grep -v "^rw: [0-9 ]" >&2; exit 1`, options()),
      '.cache/app',
    );

    const { code, text } = await world.answer(
      ['y'],
      `rw grant ~/.cache/app ${sandbox === 'codex' ? '--every-project --whole-network --git' : 'git.example.test'}`,
    );
    assert.equal(code, 0, text);
    // The grant is a profile, which the world's own way into Codex's sandbox would override.
    const granted = (line) =>
      sandbox === 'codex' ? [[join(realTools, 'codex'), 'sandbox', '--', 'sh', '-c', line]] : [line, options()];
    await world.ok(...granted(`${WRITE} && git push`));
    assert.equal(await world.remoteMain(), commit);
    await world.expectExit(1, ...granted('touch "$HOME/.cache/other"'));
  });
}

test('claude: a path that may not be read is named', async (t) => {
  const world = await World.create(t);
  const file = world.write('../.tool/settings', 'text');
  const settings = { filesystem: { denyRead: [world.path('../.tool')] } };
  assertAdvice(
    await world.expectExit(1, ['rw', 'run', '--', 'cat', file], { in: 'claude', settings }),
    `reading ${file}`,
  );
  assert.deepEqual(
    (await world.expectExit(1, ['rw', 'run', '--', 'cat', `${file}-typo`], { in: 'claude' })).advice,
    [],
  );
});
