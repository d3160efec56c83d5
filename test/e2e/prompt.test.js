import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shellScenarios } from '../world/shell-scenarios.js';
import { until } from '../world/terminal.js';
import { World } from '../world/world.js';

shellScenarios('bash');

const PROMPT_COMMANDS = {
  "a shell at 3.2's compatibility level": `BASH_COMPAT=3.2; PROMPT_COMMAND='echo "theirs $?"'`,
  'a string with a comment': 'PROMPT_COMMAND=\'echo "theirs $?" # note\'',
  'an array': 'PROMPT_COMMAND=(: \'echo "theirs $?"\')',
  'strict options': 'set -fuC; shopt -s failglob; PROMPT_COMMAND=\'echo "theirs $?";\'',
};

for (const [name, line] of Object.entries(PROMPT_COMMANDS)) {
  test(`bash: the hook joins ${name}, once`, async (t) => {
    const world = await World.create(t, { setup: false });
    world.write('../.bashrc', `${world.read('../.bashrc')}${line}\n`);
    await world.ok('rw setup');
    await world.commit();
    await world.queue('bash -lc "git push"');
    const terminal = await world.shell(['bash', '-i']);
    await world.promptSays(terminal, /pushed main/);
    await terminal.type('. ~/.local/share/rw-flush/shell.sh; (exit 7)\n').expect(/theirs 7/);
    await terminal.type('declare -p PROMPT_COMMAND | grep -o _rw_prompt | wc -l\n').expect(/^1$/m);
    assert.doesNotMatch(terminal.text, /bash: /);
  });
}

test('a push that needs a password gets one notice, and the prompt asks for nothing', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.queue();
  world.server.password = 'hunter2';
  const terminal = await world.shell();
  await world.promptSays(terminal, /needs a password.*rw-flush/);
  await terminal.type('echo still $((1 + 1))\n').expect(/still 2[^]*ready> /);
  assert.equal(terminal.text.match(/needs a password|Username/g).length, 1);
});

test('an unreachable remote is tried again when the retry is due', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.queue();
  world.server.intercept = (request) => request.socket.destroy();
  const terminal = await world.shell();
  await world.promptSays(terminal, /cannot be reached/);
  world.server.intercept = undefined;
  await terminal.type('echo $((1 + 1))\n').expect(/2\n[^]*ready> /);
  assert.equal(world.entryFiles().length, 1);
  await world.promptSays(terminal.type('SECONDS=1000\n'), /pushed main/);
});

test('a shell whose folder has been deleted still replays', async (t) => {
  const world = await World.create(t);
  const terminal = await world.shell();
  await terminal.type('mkdir gone && cd gone && rmdir ../gone\n').expect(/\n[^]*ready> /);
  await world.queue('git commit -q --allow-empty -m x && git push');
  await world.promptSays(terminal, /pushed main/);
});

test('rw-flush reports what a slow replay has sent meanwhile, before it says that nothing is left', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.queue();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  world.server.intercept = () => released.then(() => false);
  const shell = await world.shell(undefined, { cwd: '.' });
  release();
  await until(() => world.entryFiles('../.local/state/rw-flush/reports').length > 0);
  assert.match(
    await shell.type('rw-flush\n').expect(/ready> /),
    /pushed main.*\nrw: nothing more is queued\.\nready> $/,
  );
});
