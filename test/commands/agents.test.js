import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { snapshot } from '../world/snapshot.js';
import { World } from '../world/world.js';

test("the agents in use are found, and each gets the rule in its own words beside the user's text", async (t) => {
  const world = await World.create(t);
  world.write('.cursorrules', 'Use tabs.');
  world.write('GEMINI.md', '# Notes\n');
  const before = snapshot(world.repo);
  await world.ok('rw agents');
  assert.match(
    world.read('.cursor/rules/rw-flush.mdc'),
    /^---\ndescription: .*\nalwaysApply: true\n---\n[^]*required_permissions: \['network'\]/,
  );
  assert.match(world.read('.cursorrules'), /^Use tabs\.\n\n[^]*Exit code 75 means queued, and NOT pushed/);
  assert.match(
    world.read('GEMINI.md'),
    /^# Notes\n[^]*additional_permissions: \{network: true\}[^]*no reason to rewrite/,
  );
  assert.ok(!world.exists('AGENTS.md') && !world.exists('CLAUDE.md'));
  await world.ok('rw agents --undo');
  assert.deepEqual(snapshot(world.repo), before);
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
  await world.ok('rw agents claude');
  assert.match(world.read('AGENTS.md'), /rw-flush/);
  assert.match((await world.expectExit(1, 'rw agents gemini')).said, /GEMINI\.md is a link/);
  assert.doesNotMatch(world.read('../.gitconfig'), /rw-flush/);
});
