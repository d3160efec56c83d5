import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { assertSameFiles, snapshot } from '../world/snapshot.js';
import { World } from '../world/world.js';

test("the agents in use are found, and each gets the rule in its own words beside the user's text", async (t) => {
  const world = await World.create(t);
  world.write('.cursorrules', 'Use tabs.');
  world.write('GEMINI.md', '# Notes\n');
  const before = snapshot(world.repo);
  await world.ok('rw agents');
  assert.match(
    world.read('.cursor/rules/rw-flush.mdc'),
    /^---\ndescription: .*\nalwaysApply: true\n---\n[^]*required_permissions: \['full_network'\][^]*plain `git push` first/,
  );
  assert.match(world.read('.cursorrules'), /^Use tabs\.\n\n[^]*Exit code 75 means queued, and NOT pushed/);
  assert.match(
    world.read('GEMINI.md'),
    /^# Notes\n[^]*no reason to rewrite[^]*additional_permissions: \{network: true\}/,
  );
  assert.ok(!world.exists('AGENTS.md') && !world.exists('CLAUDE.md'));
  await world.ok('rw agents --undo');
  assertSameFiles(snapshot(world.repo), before);
});

test("Claude Code's hook puts the wrappers on the PATH, replays nothing, and comes out of a rewritten file", async (t) => {
  const world = await World.create(t, { setup: false });
  const file = '.claude/settings.local.json';
  const theirs = { hooks: [{ type: 'command', command: 'echo theirs' }] };
  world.write(file, JSON.stringify({ hooks: { SessionStart: [theirs] } }));
  await world.ok('rw agents claude');
  const settings = JSON.parse(world.read(file));
  const session = `${settings.hooks.SessionStart[1].hooks[0].command}; . "$CLAUDE_ENV_FILE"; git push`;
  const env = { CLAUDE_ENV_FILE: `${world.tmp}/env` };
  await world.commit();
  await world.queue(session, { env });
  assert.equal(await world.ok(session.replace('git push', 'true'), { env }), '');
  assert.equal(world.entryFiles().length, 1);

  world.write(file, JSON.stringify({ ...settings, model: 'new' }, null, 2));
  await world.ok('rw agents claude --undo');
  assert.deepEqual(JSON.parse(world.read(file)), { hooks: { SessionStart: [theirs] }, model: 'new' });
});

test('a link inside the project is followed, and one that leads out is refused', async (t) => {
  const world = await World.create(t);
  world.write('AGENTS.md', '');
  fs.symlinkSync('AGENTS.md', world.path('CLAUDE.md'));
  fs.symlinkSync('../.gitconfig', world.path('GEMINI.md'));
  fs.symlinkSync('CLAUDE.md', world.path('AGENTS.override.md'));
  await world.ok('rw agents codex');
  assert.match(world.read('AGENTS.md'), /rw-flush/);
  assert.match((await world.expectExit(1, 'rw agents gemini')).said, /GEMINI\.md is a link/);
  assert.doesNotMatch(world.read('../.gitconfig'), /rw-flush/);
});

test('agents that share a file through a link share one rule, and an override file gets it', async (t) => {
  const world = await World.create(t);
  world.write('AGENTS.md', 'Ours.\n');
  fs.symlinkSync('AGENTS.md', world.path('GEMINI.md'));
  await world.ok('rw agents codex gemini');
  assert.match(world.read('AGENTS.md'), /^Ours\.\n[^]*In Codex: .*\n.*In Gemini CLI: /);
  assert.doesNotMatch(await world.ok('rw agents codex gemini'), /wrote|took/);
  world.write('AGENTS.override.md', 'Mine.\n');
  await world.ok('rw agents codex');
  assert.match(world.read('AGENTS.override.md'), /^Mine\.\n[^]*In Codex: /);
  assert.match(world.read('AGENTS.md'), /In Gemini CLI: /);
});

for (const undo of ['rw agents --undo', 'rw uninstall']) {
  test(`hooks go beside the user's own, and ${undo} takes them out`, async (t) => {
    const world = await World.create(t, { init: false });
    const files = ['.claude/settings.local.json', '.codex/hooks.json', '.gemini/settings.json', '.cursor/hooks.json'];
    const theirs = '\uFEFF{\r\n  "hooks": { "Stop": [{ "command": "theirs" }], "stop": [] }\r\n}\r\n';
    for (const file of files) world.write(file, theirs);
    const before = snapshot(world.repo);
    assert.match(await world.ok('rw agents'), /Codex does not trust this project/);
    for (const file of files) assert.match(world.read(file), /theirs[^]*launch\\" agent/);
    await world.ok(undo);
    assertSameFiles(snapshot(world.repo), before);
  });
}
