// Runs only in the near-Mac world: npm run test:mac
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { installed, World } from '../world/world.js';

test('this world is what it claims to be: zsh, EPERM, and no /proc for rw', async (t) => {
  const world = await World.create(t);
  assert.match(await world.ok('echo "$ZSH_VERSION"'), /^\d/);
  assert.match(world.read(`${world.wrappers}/git`), /rw_shell='\S*zsh'/);
  for (const sandbox of ['cursor', 'unmarked'])
    assert.match((await world.run('mkdir ~/x', { in: sandbox })).stderr, /Operation not permitted/);
  const look = "console.log(['/proc/self/stat', '/dev/fd/1'].map(require('fs').existsSync).join())";
  assert.equal(await world.ok(['node', '-e', look]), 'true,true');
  assert.equal(await world.ok(['node', '-e', look, `${installed}/bin/rw`]), 'false,false');
});

test("no wrapper starts with bash --posix, in which the Mac's bash 3.2 drops an exported SHELLOPTS", async (t) => {
  const world = await World.create(t);
  for (const name of ['git', 'npm', 'rw']) assert.match(world.read(`${world.wrappers}/${name}`), /^#!\/bin\/sh\n/);
});

test('a repository that is entered in another letter case is the same repository', async (t) => {
  const world = await World.create(t, { repoName: 'any-case/My App' });
  const otherCase = (command) => `cd "$HOME/any-case/my app" && ${command}`;
  const commit = await world.commit();
  await world.queue(`cd / && git -C "$HOME/any-case/MY APP" push`);
  const { said } = await world.queue(otherCase('git push'));
  assert.match(said, /It replays in the user's next shell/);
  assert.equal((await world.entries()).length, 1);
  await world.ok(otherCase("rw init --only '*'"));
  assert.doesNotMatch(world.read('../../.config/rw-flush/trust.json'), /my app|MY APP/);
  const terminal = await world.shell();
  terminal.type(`${otherCase('true')}\n`);
  await world.promptSays(terminal, /pushed main/);
  assert.equal(await world.remoteMain(), commit);
  assert.doesNotMatch(terminal.text, /rw init|trust/);
});
