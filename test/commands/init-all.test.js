import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { World } from '../world/world.js';

const trusted = (world) =>
  JSON.parse(world.read('../.config/rw-flush/trust.json'))
    .repositories.map(({ worktree }) => worktree.replace(`${world.home}/`, ''))
    .sort();

test('rw init --all trusts and lists the repositories below a folder, and none that a sandbox could have made', async (t) => {
  const world = await World.create(t, { init: false });
  await world.plain(
    `cd .. && for name in code/a 'code/team/b ü' code/a/made code/spoilt/made code/.cache/c code/node_modules/d; do
       git clone -q "$1" "$name"; done
     git -C code/a worktree add -q ../a-topic && git init -q code/a-topic/made && git init -q --bare code/mirror.git
     mkdir code/pointer code/spoilt/.git && echo "gitdir: $2/.git" >code/pointer/.git`,
    world.url,
    world.repo,
  );
  fs.symlinkSync(world.repo, world.path('../code/link'));
  const listing = await world.ok('rw init --all ~/code', { cwd: '/' });
  assert.deepEqual(trusted(world), ['code/a', 'code/team/b ü']);
  assert.ok(
    listing.startsWith(`Trusted ~/code/a\n  Goes out unasked, to origin (${world.url}): any branch but`),
    listing,
  );
  assert.match(listing, /a-topic: it is a worktree of ~\/code\/a,[^]*pointer: its git directory lies elsewhere/);

  const cwd = '../code/a-topic';
  await world.queue('git push origin a-topic', { cwd, workspace: '../code' });
  await world.promptSays(await world.shell(), /pushed a-topic/);

  // A second run does not bless what has changed meanwhile.
  await world.plain('git -C ../code/a remote set-url origin "$1"', world.urlOf('other'));
  assert.match(
    await world.ok("rw init --all ../code --only 'agent/*'"),
    /^Passed over ~\/code\/a: its remotes[^]*agent\/\*/,
  );
  assert.doesNotMatch(world.read('../.config/rw-flush/trust.json'), /other/);

  await world.ok('rw init --all ../code --undo');
  assert.deepEqual(trusted(world), []);
  assert.ok(!world.exists('../code/a/.git/hooks/post-commit'));
});

test('a folder inside a repository, an empty one and a missing one are refused', async (t) => {
  const world = await World.create(t, { init: false });
  await world.plain('git init -q vendor/made && mkdir ../empty');
  for (const [folder, why] of [
    ['vendor', /lies inside the repository ~\/my äpp/],
    ['../empty', /there is no repository below ~\/empty/],
    ['../missing', /"..\/missing" is not a folder/],
  ])
    assert.match((await world.expectExit(1, ['rw', 'init', '--all', folder])).said, why);
  // The home folder's own repository hides nothing, and is not trusted.
  await world.ok('git init -q ~ && rw init --all ~');
  assert.deepEqual(trusted(world), ['my äpp']);
});

test("a folder that points at another checkout's git directory is refused, and one of its own elsewhere is not", async (t) => {
  const world = await World.create(t, { init: false });
  world.write('../other/.git', `gitdir: ${world.repo}/.git\n`);
  for (const command of ['rw init', 'rw agents claude'])
    assert.match((await world.expectExit(1, command, { cwd: '../other' })).said, /git directory of ~\/my äpp/);
  assert.equal((await world.answer([], 'rw setup', { cwd: '../other' })).code, 0);
  assert.ok(!world.exists('.git/hooks/post-commit'));
  await world.ok('git init -q --separate-git-dir ../store ../apart && cd ../apart && rw init');
  assert.deepEqual(trusted(world), ['apart']);
});

test('where the folder of hooks is a link, the repository is trusted without the hook, and the cure works', async (t) => {
  const world = await World.create(t, { init: false });
  await world.plain('mv .git/hooks hooks && ln -s ../hooks .git/hooks');
  assert.match(await world.ok('rw init'), /^Trusted [^]*No post-commit hook: .*core\.hooksPath/);
  assert.ok(!world.exists('hooks/post-commit'));
  assert.match(await world.ok('git config core.hooksPath hooks && rw init'), /hook: hooks\/post-commit/);
  assert.match(await world.ok('rw init --undo'), /Removed .*hooks\/post-commit/);
});

test('it says that the queue stays held, and what became of a hook, which comes back even after a move', async (t) => {
  const world = await World.create(t, { init: false });
  const theirs = '#!/usr/bin/env python3\nprint()\n';
  world.write('.git/hooks/post-commit', theirs, 0o755);
  await world.commit();
  await world.queue();
  assert.match(await world.ok('rw doctor'), /queue +ok +readable, and not empty/);
  assert.match(
    await world.ok('rw init --all ..'),
    /No push that was queued before[^]*your own, which is now .*before-rw/,
  );

  fs.renameSync(world.repo, world.path('../moved'));
  world.repo = world.path('../moved');
  const { stdout, said } = await world.expectExit(0, 'rw uninstall');
  assert.doesNotMatch(stdout, /post-commit/);
  assert.match(said, /my äpp\/\.git is gone\. If it was moved, run rw init --undo there/);
  await world.ok('rw init --undo');
  assert.equal(world.read('.git/hooks/post-commit'), theirs);
});
