import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { assertAdvice } from '../world/expect.js';
import { until } from '../world/terminal.js';
import { installed, World } from '../world/world.js';

const STORE = '.git/rw/fetched';
const INSIDE = { in: 'cursor' };
const addFile = (name) => `echo ${name} >${name} && git add ${name} && git commit -qm ${name}`;

/** Someone else commits a file, from a clone of their own. Resolves to the commit. */
function teammateAdds(world, name, branch = 'main') {
  const script = `cd "$2" && { [ -d theirs ] || git clone -q "$1" theirs; } && cd theirs && git fetch -q &&
    git checkout -qB "$3" "$(git rev-parse -q --verify "origin/$3" || echo origin/main)" &&
    ${addFile(name)} && git push -q origin "$3" && git rev-parse HEAD`;
  return world.plain(script, world.bare(), world.base, branch);
}

const fetches = (world) => world.server.requests.filter((line) => line.includes('upload-pack')).length;
const copies = (world) => (world.exists(STORE) ? fs.readdirSync(world.path(STORE)) : []);
const storedObjects = async (world) =>
  Number(await world.plain(`find "$1" -type f -path '*/objects-*' | wc -l`, world.path(STORE)));

/** The whole trip, by the words that rw gives the agent. */
async function assertRoundTrip(world, { cwd = '.', workspace = cwd, branch = 'main' } = {}) {
  const inside = { ...INSIDE, cwd, workspace };
  const tracked = () => world.plain('git -C "$1" for-each-ref refs/remotes', cwd);
  await world.queue(`${addFile(`mine-${branch}`)} && git push origin ${branch}`, inside);
  const theirs = await teammateAdds(world, `theirs-${Date.now()}`, branch);
  const before = await tracked();
  await world.expectExit(1, 'rw-flush', { cwd });
  assert.equal(await tracked(), before, 'rw moves no tracking ref by itself');
  const [, cure] = /in a sandbox: (.*?); elsewhere/.exec(await world.ok('rw status', inside));
  await world.ok(cure, inside);
  assert.match((await world.queue(`git push origin ${branch}`, inside)).said, /It replays in/);
  await world.ok('rw-flush', { cwd });
  assert.equal(await world.plain('git -C "$1" rev-parse "$2~"', world.bare(), branch), theirs);
  await world.plain('git -C "$1" fsck --no-dangling', cwd);
}

test('a rejected push is rebased with no network, and the store then holds no object', async (t) => {
  const world = await World.create(t);
  await assertRoundTrip(world);
  assert.equal(await storedObjects(world), 0);
  assert.equal(copies(world).length, 1);
  await world.ok('rw uninstall');
  assert.deepEqual(copies(world), []);
});

test('so it is in a linked worktree, a shallow clone and a partial clone, and on a branch that the clone does not track', async (t) => {
  const world = await World.create(t);
  await world.plain('git -C "$1" config uploadpack.allowFilter true', world.bare());
  await world.plain('git worktree add -q -b linked ../linked && git push -q origin linked');
  await assertRoundTrip(world, { cwd: '../linked', workspace: '..', branch: 'linked' });
  for (const [name, option] of Object.entries({ shallow: '--depth=1', partial: '--filter=blob:none' })) {
    await teammateAdds(world, `before-${name}`);
    await world.plain(`git clone -q ${option} "$1" ../${name}`, world.url);
    await world.ok("rw init --only '*'", { cwd: `../${name}` });
    await assertRoundTrip(world, { cwd: `../${name}` }).catch((error) => assert.fail(`${name}: ${error.message}`));
    await world.plain(`cd ../${name} && git rm -q mine-main && git commit -qm tidy && git push -q`);
  }
  await world.plain('cd ../shallow && git checkout -qb side && git push -q origin side');
  await assertRoundTrip(world, { cwd: '../shallow', branch: 'side' });
});

test('a blocked fetch or pull fails as it did, tells of the copy, and asks for a fresh one', async (t) => {
  const world = await World.create(t);
  await world.plain(`head -c 300000 /dev/urandom >big && git add big && git commit -qm big && git push -q`);
  const theirs = await teammateAdds(world, 'one');
  await world.plain('git -C "$1" tag v1 main', world.bare());
  assert.match((await world.expectExit(1, 'rw fetch', INSIDE)).said, /no copy of origin.*git fetch origin asks/);
  assertAdvice(
    await world.expectExit(128, 'git fetch', INSIDE),
    'blocks network access',
    /NOT fetched\. rw has no copy of origin yet\. A fresh one is fetched in the user's next shell/,
  );
  assert.deepEqual(await world.entries(), []);
  await world.promptSays(await world.shell(), /fetched a copy of origin/);
  assert.notEqual(await world.plain('git rev-parse origin/main'), theirs);
  assert.equal(await storedObjects(world), 3, "the teammate's commit, tree and file");
  assert.match(
    await world.ok('rw status', INSIDE),
    /the copy of origin that you asked for is here: run rw fetch origin/,
  );

  assertAdvice(
    await world.expectExit(1, 'git pull --rebase', INSIDE),
    /rw has a copy of origin, made (just now|\d+ min ago)/,
  );
  assert.match(await world.ok('rw fetch', INSIDE), /made .*:\n {2}origin\/main: \w+ -> \w+\n {2}tag v1: new/);
  assert.equal(await world.plain('git rev-parse origin/main'), theirs);

  const newer = await teammateAdds(world, 'two');
  assert.match(await world.ok('rw fetch'), /copy of origin is fresh/);
  assert.deepEqual(world.entryFiles(), []);
  assert.equal(await world.plain('git rev-parse origin/main'), theirs);
  await world.ok('rw fetch origin main', INSIDE);
  // The news of that copy is old by now, and no force is offered over commits that the branch never had.
  const { said } = await world.queue('git push');
  assert.match(said, /will be rejected: .*git rebase origin\/main/);
  assert.doesNotMatch(said, /asked for is here|force/);
  await world.ok('git merge -q origin/main && test -f two', INSIDE);
  assert.equal(await world.plain('git rev-parse HEAD'), newer);
  assert.match((await world.expectExit(1, 'rw fetch origin absent', INSIDE)).said, /has no branch absent/);
  assert.match((await world.expectExit(2, 'rw fetch nowhere')).said, /"nowhere" is no remote.*: origin/);
});

test('an old copy takes back nothing that a later push or fetch has shown, and prunes as git is set to', async (t) => {
  const world = await World.create(t);
  await world.plain(
    'git push -q origin main:a main:b && git -C "$1" branch -qD b && git config fetch.prune true',
    world.bare(),
  );
  await world.ok('rw fetch');
  await world.plain(`${addFile('later')} && git push -q origin main :a main:c`);
  await world.ok('rw fetch', INSIDE);
  const head = await world.plain('git rev-parse HEAD');
  assert.equal(
    await world.plain('git for-each-ref --format="%(refname:short) %(objectname)" refs/remotes'),
    `origin/c ${head}\norigin/main ${head}`,
  );
});

test('a stale remote-tracking branch in the way of a new one stops no other', async (t) => {
  const world = await World.create(t);
  await world.plain('git push -q origin main:a && git -C "$1" branch -m a a/b', world.bare());
  const theirs = await teammateAdds(world, 'theirs');
  await world.ok('rw fetch --all');
  assert.match(await world.ok('rw fetch', INSIDE), /origin\/a\/b: NOT added, until origin\/a is deleted here/);
  assert.equal(await world.plain('git rev-parse origin/main'), theirs);
});

test('nothing is fetched without trust, from another URL or a refused host, under replay ask, or with fetch off', async (t) => {
  const world = await World.create(t, { init: false });
  async function assertNoFetch(pattern, { flush = true } = {}) {
    const before = fetches(world);
    assert.match((await world.expectExit(128, 'git fetch', INSIDE)).said, pattern);
    // The background half of the prompt hook, which has ended when this returns.
    await world.ok('node "$1" prompt 1 "$PWD"', { args: [`${installed}/dist/commands/worker.js`] });
    if (flush) await world.run('rw-flush; rw fetch');
    assert.deepEqual([fetches(world), copies(world)], [before, []]);
  }
  await assertNoFetch(/will not fetch one: this repository is not trusted .*rw init/);
  await world.ok("rw drop --all && rw init --only '*'");

  await world.plain('git remote set-url origin "$1"', await world.addRemote('other'));
  await assertNoFetch(/will not fetch one: .*other\.git was no remote of this repository at rw init/);
  await world.plain('git remote set-url origin "$1"', world.url);
  await world.ok('rw drop --all');

  world.write('.cursor/sandbox.json', '{ "networkPolicy": { "deny": ["git.example.test"] } }');
  await assertNoFetch(/will not fetch one: the host is on the deny list/);
  await world.ok('rw drop --all');
  await world.queue('git push origin main:refused');
  fs.rmSync(world.path('.cursor/sandbox.json'));
  await assertNoFetch(/will not fetch one: the host is on the deny list/);
  await world.ok('rw drop --all');

  await world.ok('rw config replay ask');
  await assertNoFetch(/fresh one is fetched when the user runs rw-flush/, { flush: false });
  assert.match(
    (await world.run('rw status; rw-flush --dry-run')).stdout,
    /(asked for a copy of origin\. rw-flush[^]*){2}/,
  );
  await world.promptSays(await world.shell(), /an agent has asked for a copy of origin\. Next: rw-flush/);
  assert.match((await world.expectExit(0, 'rw-flush')).said, /fetched a copy of origin/);

  await world.ok('rw config replay auto && rw config fetch false');
  await world.queue(`${addFile('mine')} && git push`);
  await teammateAdds(world, 'theirs');
  assert.match(
    (await world.expectExit(1, 'rw-flush')).said,
    /fetch and rebase main \(git pull --rebase origin main, which needs the network\)/,
  );
  await world.ok('rw drop --all');
  await assertNoFetch(/^(?![^]*copy)[^]*blocks network access/);
});

test('a fetch that hangs holds up no prompt and no push', async (t) => {
  const world = await World.create(t);
  const theirs = await teammateAdds(world, 'theirs');
  let release;
  const released = new Promise((resolve) => (release = resolve));
  let isHanging = false;
  world.server.intercept = async ({ url }) => {
    if (isHanging || !url.includes('upload-pack')) return false;
    isHanging = true;
    return released;
  };
  await world.expectExit(128, 'git fetch', INSIDE);
  const terminal = await world.shell();
  await until(() => isHanging);
  await world.queue('git push origin main:side');
  await world.promptSays(terminal, /pushed side/);
  release(false);
  await world.promptSays(terminal, /fetched a copy of origin/);
  assert.equal(await world.ok('rw fetch >&2 && git rev-parse origin/main', INSIDE), theirs);
});
