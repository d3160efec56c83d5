import assert from 'node:assert/strict';
import { test } from 'node:test';
import { installed, World } from '../world/world.js';

const COMMANDS = 'setup init status flush drop log run defer explain doctor grant agents config uninstall'.split(' ');

test('every command has help, and the version is the package’s', async (t) => {
  const world = await World.create(t);
  const overview = await world.ok('rw --help');
  for (const name of COMMANDS) {
    assert.match(overview, new RegExp(`^  ${name} `, 'm'));
    assert.match(await world.ok(`rw ${name} --help`), new RegExp(`^Usage: rw ${name}`));
  }
  const { version } = JSON.parse(world.read(`${installed}/package.json`));
  assert.equal(await world.ok('rw --version && rw-flush --version'), `${version}\n${version}`);
});

const BAD_INPUT = [
  ['rw stauts', 2, /Did you mean status/],
  ['rw status --jsno', 2, /Did you mean --json/],
  ['rw', 2, /Usage: rw/],
  ['rw run', 2, /missing required argument/],
  ['rw run -- no-such-program', 127, /no such command/],
  ["rw run -- 'npm test'", 127, /no such command\. For a line of shell, use rw run -- sh -c LINE/],
  ['rw run -- /usr', 126, /it is a folder/],
  ['rw drop', 2, /ids or --all/],
  ['rw drop ffff', 2, /nothing queued has the id "ffff"/],
  ['rw-flush ffff', 2, /rw status --all/],
  ['rw config colour', 2, /Choose from replay, queuedExitCode, autoPush/],
  ['rw config replay always', 2, /auto, ask or turn/],
  ['rw config queuedExitCode 300', 2, /0 to 255/],
  ['rw setup --wrap node', 2, /never wrapped/],
  ['rw setup --wrap ../x', 2, /not a command name/],
  ['rw setup --wrap absent', 1, /Install it first/],
  ['rw agents clippy', 2, /cursor, codex, claude, gemini/],
  ['rw agents', 2, /no sign of an agent/],
  ['rw grant --agent clippy', 2, /cursor, codex/],
  ['rw defer -- "gh pr create"', 2, /separate words/],
  ['rw explain absent.log', 1, /no such file/],
  ['rw explain .', 1, /is a folder/],
  ['cd / && rw init', 1, /not in a git repository/],
  ['git init -q ~ && cd ~ && rw init', 1, /holds your home folder/],
];

test('bad input names its cause and its cure, with no stack trace', async (t) => {
  const world = await World.create(t);
  for (const [command, code, message] of BAD_INPUT) {
    const { stderr } = await world.expectExit(code, command);
    assert.match(stderr, message, command);
    assert.doesNotMatch(stderr, /^\s+at /m);
  }
});

test('in a sandbox the commands that need the home folder say so', async (t) => {
  const world = await World.create(t);
  for (const command of ['rw setup', 'rw init', 'rw config replay ask', 'rw uninstall']) {
    assert.match((await world.expectExit(1, command, { in: 'cursor' })).said, /read-only here.*shell of your own/);
  }
  await world.queue('git commit -q --allow-empty -m x && git push');
  assert.match((await world.queue('rw-flush')).said, /nothing was replayed/);
  assert.equal(await world.ok('rw config replay', { in: 'cursor' }), 'auto');
});

test('settings that cannot be read are named and kept, and a push is queued all the same', async (t) => {
  const world = await World.create(t);
  for (const [text, message] of [
    ['{"replay": "aut', /config\.json: it is cut short/],
    ['{"version": 2}', /needs a newer rw-flush/],
  ]) {
    const file = world.write('../.config/rw-flush/config.json', text);
    assert.match((await world.expectExit(1, 'rw config autoPush true')).said, message);
    assert.equal(world.read(file), text);
    await world.queue('git push');
  }
});

test('drop takes an id or its start, and the log shows what happened', async (t) => {
  const world = await World.create(t);
  await world.queue(
    'git branch a && git branch b && git branch c; git push origin a; git push origin b; git push origin c',
  );
  const [a, b] = await world.entries();
  await world.ok(`rw drop ${a.id.slice(0, 6)} && rw-flush ${b.id}`, { cwd: '/' });
  await world.ok('rw drop --all');
  assert.deepEqual(Object.keys(await world.remoteRefs()), ['refs/heads/b', 'refs/heads/main']);
  assert.match(await world.ok('rw log'), /dropped +\w+ +my äpp +a .*\n.*replayed .* b .*\n.*dropped .* c /);
});

test('the spinner needs a terminal, and honours NO_COLOR', async (t) => {
  const world = await World.create(t);
  const colour = '\x1b[36m';
  assert.ok((await world.answer([], 'rw doctor')).raw.includes(colour));
  assert.ok(!(await world.answer([], 'rw doctor', { env: { NO_COLOR: '1' } })).raw.includes(colour));
  assert.equal((await world.run('rw doctor')).stderr, '');
});

test('rw doctor notices a bypassed wrapper and a missing hook', async (t) => {
  const world = await World.create(t);
  // The other checks are probes, which a busy machine can make miss their deadline.
  const ofTheSetUp = ['wrappers', 'prompt hook', 'post-commit hook', 'trust'];
  const warnings = async (options) =>
    JSON.parse(await world.ok('rw doctor --json', options))
      .checks.filter(({ name, status }) => status !== 'ok' && ofTheSetUp.includes(name))
      .map(({ name }) => name);
  assert.deepEqual(await warnings(), []);
  assert.deepEqual(await warnings({ env: { PATH: `${world.plainPath}:${world.wrappers}` } }), ['wrappers']);
  await world.plain('git config core.hooksPath elsewhere && git config http.sslVerify false');
  assert.deepEqual(await warnings(), ['post-commit hook', 'trust']);
});

test('settings are read in any letter case, and one that rw does not know stops the replay', async (t) => {
  const world = await World.create(t);
  await world.queue('git branch a && git push origin a');
  const save = (text) => world.write('../.config/rw-flush/config.json', text);
  save('\uFEFF{"Replay": "ASK",\r\n"autopush": "False"}');
  assert.equal(await world.ok('rw config replay'), 'ask');
  await world.ok('rw config REPLAY auto');
  assert.equal(await world.ok('rw config replay'), 'auto');
  for (const [text, message] of [
    ['{"replya": "ask"}', /no setting "replya"/],
    ['{"Replay": "ask", "replay": "auto"}', /twice/],
  ]) {
    save(text);
    await world.promptSays(await world.shell(), message);
    assert.equal(world.entryFiles().length, 1);
  }
});
