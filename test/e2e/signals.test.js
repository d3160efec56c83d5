import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CURSOR } from '../world/sandboxes.js';
import { World } from '../world/world.js';

async function worldWithMocha(t, program) {
  const world = await World.create(t);
  world.write('../tools/mocha', program, 0o755);
  world.env.PATH += `:${world.path('../tools')}`;
  await world.ok('rw setup');
  return world;
}

test('under nohup, a hang-up after git has failed does not lose the push', async (t) => {
  const world = await World.create(t);
  await world.commit();
  world.script('.git/hooks/pre-push', 'kill -HUP 0');
  await world.queue(['nohup', 'git', 'push']);
  assert.equal((await world.entries()).length, 1);
});

test('under nohup, a tool keeps its oddly named variables, and no start-up file is read', async (t) => {
  const world = await worldWithMocha(t, `#!${process.execPath}\nconsole.log(process.env['npm_config_@odd:registry'])`);
  world.write('../.bashrc', 'echo from bashrc');
  const env = { ...CURSOR, 'npm_config_@odd:registry': 'http://odd.example.test/' };
  assert.equal(await world.ok(['nohup', 'mocha'], { env }), 'http://odd.example.test/');
});

test('nohup protects the command of rw run from inside it', async (t) => {
  const world = await World.create(t);
  // bash may lose the status of a command that ends in the instant of a signal. So this one waits for a second to come back.
  const script = `trap 'echo survived; exit 0' USR1; kill -HUP 0; kill -USR1 $PPID; while :; do sleep 0.05; done`;
  assert.equal(await world.ok(['rw', 'run', '--', 'nohup', 'sh', '-c', script]), 'survived');
});
