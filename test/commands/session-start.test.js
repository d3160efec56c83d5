// Cursor's editor cannot run here. Its sessionStart event is the one that its documentation gives.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { World } from '../world/world.js';

const wordsIn = (text) => text.split(/\s+/).length;

async function arrange(t) {
  const world = await World.create(t);
  await world.ok('rw agents --user cursor');
  const { hooks } = JSON.parse(world.read('../.cursor/hooks.json'));
  let sessions = 0;
  const eventIn = (folder, name) =>
    JSON.stringify({
      hook_event_name: name,
      cursor_version: '3',
      conversation_id: `c${++sessions}`,
      session_id: `c${sessions}`,
      workspace_roots: [world.path(folder)],
    });
  async function start(folder = '.') {
    const input = eventIn(folder, 'sessionStart');
    const { stdout, stderr } = await world.expectExit(0, hooks.sessionStart[0].command, { input, cwd: '../.cursor' });
    assert.equal(stderr, '');
    return stdout && JSON.parse(stdout).additional_context;
  }
  return { world, hooks, eventIn, start };
}

test('the rule comes in any repository, however the event is passed, and nowhere else', async (t) => {
  const { world, hooks, eventIn, start } = await arrange(t);
  await world.plain('git clone -q "$1" ../clone', world.url);
  assert.match(await start('../clone'), /plain `git push` first[^]*required_permissions: \['full_network'\]/);
  assert.equal(await world.plain('git -C ../clone status --porcelain --ignored'), '');
  const { command } = hooks.sessionStart[0];
  for (const shell of ['sh', 'bash'])
    assert.match(
      await world.ok([shell, '-c', `${command} <<'END'\n${eventIn('.', 'sessionStart')}\nEND`]),
      /Exit code 75/,
    );

  for (const [name, [hook]] of Object.entries(hooks))
    assert.equal((await world.expectExit(0, hook.command, { input: eventIn('..', name) })).all, '');
  world.write('../.cursor/sandbox.json', '{"type": "insecure_none"}');
  assert.equal(await start(), '');
});

test('the news is what waits, with its id, and once what was delivered or rejected', async (t) => {
  const { world, start } = await arrange(t);
  world.script(`${world.bare()}/hooks/update`, '[ "$1" != refs/heads/bad ] || { echo "no bad branches" >&2; exit 1; }');
  await world.queue('git branch good && git push origin good');
  await world.queue('git branch bad && git push origin bad');
  await world.expectExit(1, 'rw-flush');
  const [{ id }] = await world.entries();
  const first = await start();
  assert.match(first, /good \(\w{7}\) to origin/);
  assert.match(first, /no bad branches/);
  assert.ok(wordsIn(first) < 180, first);

  world.write('../.cursor/sandbox.json', '{"type": "insecure_none"}');
  const second = await start();
  assert.match(second, new RegExp(`${id}.* bad`));
  assert.doesNotMatch(second, /good|Exit code 75/);
});

test('the agent is told what goes out unasked', async (t) => {
  const { world, start } = await arrange(t);
  assert.match(await start(), /Sent unasked, to origin: any branch or tag, the default branch too\./);
  await world.ok('rw init --routine');
  assert.match(
    await start(),
    /Sent unasked, to origin: any branch but the default one\. .*secrets.* wait for the user/,
  );
  await world.ok('rw init --undo');
  assert.doesNotMatch(await start(), /Sent unasked/);
});

test('however much waits, it stays under 180 words', async (t) => {
  const { world, start } = await arrange(t);
  await world.queue('for n in 1 2 3 4 5 6 7 8; do git branch b$n && git push --force origin b$n; done');
  const text = await start();
  assert.ok(wordsIn(text) < 180, text);
  assert.match(text, /b1[^]*rw status/);
});

test('of many entries that the remote had already, the last five are told and the others counted', async (t) => {
  const { world } = await arrange(t);
  await world.queue('for n in 1 2 3 4 5 6 7 8; do git branch b$n && git push origin b$n; done');
  await world.plain('git push -q --all');
  await world.ok('rw-flush');
  const folder = world.path('../.local/state/rw-flush/news');
  assert.equal(readdirSync(`${folder}/${readdirSync(folder)}`).length, 5);
  const told = await world.ok('rw status', { in: 'cursor' });
  assert.match(told, /^rw log has 3 earlier results\. These are the latest:\n/);
  assert.deepEqual(told.match(/\bb\d\b/g), ['b4', 'b5', 'b6', 'b7', 'b8']);
});
