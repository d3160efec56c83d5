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
    if (sandbox === 'codex') world.write('../.codex/config.toml', '# my settings\nmodel = "mine" # keep\n');
    const commit = await world.commit();
    await world.queue(undefined, { in: sandbox });
    assertAdvice(
      await world.expectExit(1, `${WRITE} 2>&1 | grep -v "^rw: [0-9 ]" >&2; exit 1`, { in: sandbox }),
      '.cache/app',
    );

    const { code, text } = await world.answer(
      ['y'],
      `rw grant --every-project ~/.cache/app ${sandbox === 'codex' ? '--whole-network --git' : 'git.example.test'}`,
    );
    assert.equal(code, 0, text);
    const sandboxIn = (file) => JSON.parse(world.read(file)).sandbox;
    const settings =
      sandbox === 'claude'
        ? { ...sandboxIn('../.claude/settings.json'), ...sandboxIn('.claude/settings.local.json') }
        : undefined;
    // sandbox-runtime wants a test host's loopback address listed too.
    settings?.network.allowedDomains.push(`127.0.0.1:${world.server.port}`);
    // The grant is a profile, which the world's own way into Codex's sandbox would override.
    const granted = (line) =>
      sandbox === 'codex'
        ? [[join(realTools, 'codex'), 'sandbox', '--', 'sh', '-c', line]]
        : [line, { in: sandbox, settings }];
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
