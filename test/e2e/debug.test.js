import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from '../world/world.js';

const env = { RW_DEBUG: '1' };

test('RW_DEBUG shows what the wrapper and the hooks decided, and what went wrong, with no secret', async (t) => {
  const world = await World.create(t);
  assert.match((await world.run('git status', { env })).stderr, /^rw debug: git: runs \S+ unwatched: it only reads$/m);
  assert.match((await world.run('git commit --allow-empty -m x', { env })).stderr, /post-commit: nothing is queued/);

  world.write('../.config/rw-flush/config.json', '{"token": hunter2');
  const { stderr } = await world.queue(`git push ${world.url.replace('//', '//dev:hunter2@')} main`, { env });
  assert.match(stderr, /rw debug: probed git\.example\.test:\d+: blocked/);
  assert.match(stderr, /rw debug: carried on after .*config\.json/);
  assert.doesNotMatch(stderr, /hunter2/);

  world.write('../.config/rw-flush/config.json', '{}');
  await world.promptSays(await world.shell(undefined, { env }), /prompt: replay[^]*rw debug: \w{8} is done/);
});
