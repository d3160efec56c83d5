import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { assertSameFiles, snapshot } from '../world/snapshot.js';
import { World } from '../world/world.js';

const FILES = {
  cursor: '../.cursor/hooks.json',
  codex: '../.codex/hooks.json',
  claude: '../.claude/settings.json',
  gemini: '../.gemini/settings.json',
  copilot: '../.copilot/hooks/rw-flush.json',
};
const bare = (t) => World.create(t, { setup: false, init: false });

test('rw setup finds the agents, and changes their settings only after a yes', async (t) => {
  const world = await bare(t);
  assert.match(await world.ok('rw setup'), /No agent was found[^]*rarely open a terminal: rw config replay turn/);
  world.write(FILES.claude, '{}');
  world.script('../bin/cursor-agent', 'exit 1');
  world.env.PATH = `${world.path('../bin')}:${world.plainPath}`;
  assert.match(await world.ok('rw setup'), /hooks of Cursor, Claude Code, for every repository: rw agents --user/);
  assert.match((await world.answer(['n'], 'rw setup', { cwd: '..' })).text, /rw agents --user/);
  assert.ok(world.read(FILES.claude) === '{}' && !world.exists('../.cursor'));

  const project = snapshot(world.repo);
  const { code, text } = await world.answer(['y', 'n', 'n'], 'rw setup');
  assert.equal(code, 0, text);
  assert.match(
    text,
    /Found Cursor, Claude Code\. [^]*Cursor: added hooks to ~\/\.cursor\/hooks\.json[^]*If you trust ~\/my äpp/,
  );
  assert.match(world.read(FILES.claude), /SessionStart/);
  assert.ok(!world.exists('../.codex'));
  assertSameFiles(snapshot(world.repo), project);
  assert.equal(await world.ok('rw config replay'), 'auto');
  assert.match(
    (await world.answer(['y'], 'rw setup', { cwd: '..' })).text,
    /Claude Code: up to date[^]*end of a turn\?/,
  );
  assert.equal(await world.ok('rw config replay'), 'turn');
  await world.answer([], 'rw setup', { cwd: '..' });
});

test("rw uninstall and --undo give back every byte, beside the user's own hooks and comments", async (t) => {
  const world = await bare(t);
  const theirs = '{ "hooks": [{ "type": "command", "command": "theirs" }] }';
  world.write(FILES.cursor, '\uFEFF{\r\n  "version": 1,\r\n  "hooks": { "stop": [], } // caf\u00e9\r\n}\r\n');
  world.write(FILES.codex, '\n');
  world.write('../dotfiles/claude.json', `{\n\t// mine\n\t"hooks": { "Stop": [${theirs} /* last */] }\n}`, 0o600);
  fs.mkdirSync(world.path('../.claude'));
  fs.symlinkSync('../dotfiles/claude.json', world.path(FILES.claude));
  world.write(FILES.gemini, '{ "ui": {} // no hooks yet\n}');
  const before = snapshot(world.home);
  const install = `rw agents --user ${Object.keys(FILES).join(' ')}`;
  await world.ok(`rw setup && ${install}`, { cwd: '/' });
  for (const file of Object.values(FILES)) assert.match(world.read(file), /rw-flush\/launch/);
  assert.doesNotMatch(await world.ok(install), /added/);

  await world.ok('rw agents --user CLAUDE --undo');
  assert.doesNotMatch(world.read(FILES.claude), /rw-flush/);
  assert.match(world.read(FILES.gemini), /rw-flush/);
  await world.ok(`${install} && rw uninstall`);
  assertSameFiles(snapshot(world.home), before);
});

test('what the user and the agent have written since stays, even inside a group of rw’s', async (t) => {
  const world = await bare(t);
  await world.ok('rw agents --user claude gemini');
  const theirs = { type: 'command', command: 'theirs' };
  const settings = JSON.parse(world.read(FILES.claude));
  settings.hooks.PostToolUse[0].hooks.push(theirs);
  world.write(FILES.claude, JSON.stringify({ ...settings, model: 'new' }, null, 2).replace('"Stop"', '// mine\n$&'));
  world.write(FILES.gemini, JSON.stringify(JSON.parse(world.read(FILES.gemini)), null, 4));
  await world.ok('rw uninstall');
  assert.match(world.read(FILES.claude), /\/\/ mine\n/);
  assert.deepEqual(JSON.parse(world.read(FILES.claude).replace('// mine', '')), {
    hooks: { PostToolUse: [{ matcher: 'Bash', hooks: [theirs] }] },
    model: 'new',
  });
  assert.ok(!world.exists('../.gemini'));
});

test("an agent's moved home is used, and its broken settings stop no other agent", async (t) => {
  const world = await bare(t);
  world.write(FILES.cursor, '{ "hooks": ');
  const env = {
    CODEX_HOME: world.path('../a'),
    CLAUDE_CONFIG_DIR: world.path('../b'),
    COPILOT_HOME: world.path('../c'),
  };
  const { said } = await world.expectExit(1, 'rw agents --user cursor codex claude copilot', { env });
  assert.match(said, /^rw: Cursor: cannot use ~\/\.cursor\/hooks\.json: .* on line 1\. It was not changed/);
  for (const file of ['a/hooks.json', 'b/settings.json', 'c/hooks/rw-flush.json'])
    assert.ok(world.exists(`../${file}`));
  assert.equal(world.read(FILES.cursor), '{ "hooks": ');
});

test('"it replays in the next shell" is said only where rw setup has run', async (t) => {
  const world = await bare(t);
  assert.match(await world.ok("rw agents --user cursor && rw agents cursor && rw init --only '*'"), /run rw setup\.$/);
  world.env.PATH = `${world.wrappers}:${world.plainPath}`;
  await world.commit();
  world.startCursor();
  assert.doesNotMatch((await world.queue()).said + (await world.ok('rw status')), /next (shell|prompt)/);
  await world.ok('rw setup');
  assert.match((await world.queue()).said, /next shell/);
});

test('the hooks are laid out as the rest of the file is', async (t) => {
  const world = await bare(t);
  const theirs = { model: 'x', hooks: { Stop: [{ hooks: [{ type: 'command', command: 'theirs' }] }] } };
  world.write(FILES.claude, JSON.stringify(theirs, null, '\t'));
  world.write(FILES.gemini, JSON.stringify({ ui: { theme: 'x' } }, null, 4));
  await world.ok('rw agents --user claude gemini cursor');
  for (const [file, unit] of [
    [FILES.claude, '\t'],
    [FILES.gemini, 4],
    [FILES.cursor, 2],
  ])
    assert.equal(world.read(file).trimEnd(), JSON.stringify(JSON.parse(world.read(file)), null, unit));
});
