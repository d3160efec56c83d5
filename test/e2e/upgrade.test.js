import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { checkout } from '../world/paths.js';
import { installed, World } from '../world/world.js';

// What the first release's `rw setup` installed. A global upgrade replaces the package under these files.
const FILES = {
  'bin/git': 'wrapper.sh',
  'bin/npm': 'wrapper.sh',
  'bin/.start.cjs': 'start.cjs',
  launch: 'launch.sh',
  'post-commit': 'post-commit.sh',
  'shell.sh': 'shell.sh',
  'prompt.sh': 'prompt.sh',
  'prompt.bash': 'prompt.bash',
};

async function upgraded(t) {
  const world = await World.create(t);
  const data = dirname(world.wrappers);
  const paths = { NODE: process.execPath, ROOT: installed, DATA: data, STATE: world.path('../.local/state/rw-flush') };
  await world.plain('rm "$1"/*.sh', data);
  for (const [name, source] of Object.entries(FILES)) {
    const text = readFileSync(`${checkout}/test/fixtures/installed-0.1/${source}`, 'utf8');
    const filled = text
      .replace('@AGENT_VARIABLES@', '${CURSOR_AGENT-}')
      .replace(/@([A-Z]+)@/g, (_, key) => `'${paths[key]}'`);
    world.write(`${data}/${name}`, filled, 0o755);
  }
  return world;
}

test("the first release's wrappers and hooks still queue, explain and deliver", async (t) => {
  const world = await upgraded(t);
  await world.commit();
  assert.match((await world.queue()).said, /Cursor sandbox blocks network access/);
  await world.promptSays(await world.shell(), /pushed main/);
  await world.queue('git branch side && git push origin side');
  assert.match((await world.expectExit(0, 'git commit -q --allow-empty -m x')).said, /pushed side/);
  await world.ok('git push', { in: 'cursorOnline' });
  assert.match((await world.expectExit(1, 'npm view dep', { in: 'cursor' })).said, /registry\.example\.test/);
});
