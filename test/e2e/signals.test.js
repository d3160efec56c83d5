import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { holdUp } from '../world/hold-up.js';
import { until } from '../world/terminal.js';
import { World } from '../world/world.js';

const SIGNALS = ['HUP', 'INT', 'QUIT', 'TERM'];

const processesIn = (session) =>
  fs.readdirSync('/proc').filter((pid) => {
    try {
      const [state, , , owner] = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
      return Number(owner) === session && state !== 'Z';
    } catch {
      return false;
    }
  });

async function worldWithMocha(t, program) {
  const world = await World.create(t);
  world.write('../tools/mocha', program, 0o755);
  world.env.PATH += `:${world.path('../tools')}`;
  await world.ok('rw setup');
  return world;
}

for (const signal of SIGNALS) {
  test(`SIG${signal} ends the wrapper by that signal, and leaves no child`, async (t) => {
    const world = await World.create(t);
    await world.commit();
    const { release } = holdUp(world, 'git', 'after', 'child_process.spawn');
    world.script(
      '.git/hooks/pre-push',
      'touch ../started; while [ -e ../started ] && kill -0 $PPID; do sleep 0.05; done',
    );
    world.onClose(() => fs.rmSync(world.path('../started'), { force: true }));
    const { child, result } = world.start('ulimit -c 0; exec git push');
    await until(() => world.exists('../started'));
    child.kill(`SIG${signal}`);
    release();
    await until(() => processesIn(child.pid).length === 0);
    assert.equal((await result).signal, `SIG${signal}`);
  });

  test(`where the caller ignores SIG${signal}, so do the wrapper and the tool`, async (t) => {
    const world = await worldWithMocha(t, `#!/bin/sh\nkill -${signal} 0; touch ../released; echo survived`);
    holdUp(world, 'mocha', 'after', 'child_process.spawn');
    assert.equal(await world.ok(`trap '' ${signal}; exec mocha`), 'survived');
  });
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
  const env = { 'npm_config_@odd:registry': 'http://odd.example.test/' };
  assert.equal(await world.ok(['nohup', 'mocha'], { env }), 'http://odd.example.test/');
});

test('nohup protects the command of rw run from inside it', async (t) => {
  const world = await World.create(t);
  assert.equal(await world.ok(['rw', 'run', '--', 'nohup', 'sh', '-c', 'kill -HUP 0; echo survived']), 'survived');
});
