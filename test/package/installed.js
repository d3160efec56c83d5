// Run by .ci/packages, with the folder in which it has installed the package in each way.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { World } from '../world/world.js';

const [folder] = process.argv.slice(2);
const BINS = {
  tarball: 'tarball/bin',
  'a git URL': 'git/bin',
  'a clone': 'clone/bin',
  'a dev dependency': 'project/node_modules/.bin',
};

for (const [way, bin] of Object.entries(BINS)) {
  test(`installed from ${way}, it queues and delivers a push`, async (t) => {
    const world = await World.create(t, { setup: false, init: false });
    world.plainPath = process.env.PATH;
    world.env.PATH = `${folder}/${bin}:${world.plainPath}`;
    await world.ok("rw setup && rw init --only '*'");
    // What a project installs lies where its sandbox can write, so the hooks must not depend on it.
    if (bin.startsWith('project')) rmSync(`${folder}/project`, { recursive: true });
    world.env.PATH = `${world.wrappers}:${world.plainPath}`;
    const commit = await world.commit();
    await world.queue();
    await world.promptSays(await world.shell(), /pushed main/);
    assert.equal(await world.remoteMain(), commit);
  });
}

test('the tarball holds only what runs', () => {
  const names = readFileSync(`${folder}/contents`, 'utf8').trim().split('\n');
  assert.ok(names.includes('package/dist/commands/runner.js'));
  assert.deepEqual(
    names.filter(
      (name) => !/^package\/(bin\/|hooks\/|dist\/.*\.js$|dist\/vendor\/|package\.json$|README\.md$)/.test(name),
    ),
    [],
  );
});
