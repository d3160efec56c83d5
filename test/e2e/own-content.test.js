// A copy of a remote and an operation's results lie with their project, where its sandbox may change them.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { test } from 'node:test';
import { World } from '../world/world.js';

const STATE = '../.local/state/rw-flush';
const hashOf = (text) => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** A teammate has pushed, rw has a copy of that, and a deferred command has printed a word that its line lacks. */
async function arrange(t) {
  const world = await World.create(t);
  const theirs = await world.plain(
    'git clone -q "$1" ../mate && cd ../mate && git commit -q --allow-empty -m theirs && git push -q && git rev-parse HEAD',
    world.url,
  );
  await world.run('git fetch', { in: 'cursor' });
  await world.queue(['rw', 'defer', '--', 'sh', '-c', 'echo pri""vate']);
  await world.answer(['y']);
  const [name] = fs.readdirSync(world.path('.git/rw/fetched'));
  return { world, theirs, copy: `.git/rw/fetched/${name}` };
}

const inSharedFolders = (world, word) => world.plain('grep -rl "$1" ~/.local ~/.config; true', word);

async function assertOnlyItsOwnSandboxReads({ world, theirs }) {
  assert.equal(await inSharedFolders(world, 'private'), '');
  assert.ok(!world.exists(`${STATE}/fetched`));
  assert.doesNotMatch(
    await world.ok('rw log; rw log --json', { in: 'cursor', cwd: '../mate', workspace: '../mate' }),
    /private/,
  );
  assert.match(await world.ok('rw log', { cwd: '..' }), /\| private/);
  assert.match(await world.ok('rw log', { in: 'cursor' }), /\| private/);
  assert.match(await world.ok('rw status', { in: 'cursor' }), /quoted: "private/);
  assert.equal(
    await world.ok('rw fetch >&2 && git fsck --no-progress && git rev-parse origin/main', { in: 'cursor' }),
    theirs,
  );
}

test("another project's sandbox finds neither in rw's folders, and the copy goes with the trust", async (t) => {
  const setting = await arrange(t);
  await assertOnlyItsOwnSandboxReads(setting);
  await setting.world.ok('rw init --undo');
  assert.ok(!setting.world.exists('.git/rw/fetched'));
});

test('rw setup moves what lies in the shared folders, whole', async (t) => {
  const setting = await arrange(t);
  const { world, copy } = setting;
  const kept = (hash) => JSON.parse(world.read(`.git/rw/results/${hash}.json`)).lines;
  const before = await world.ok('rw log --json');
  const events = JSON.parse(before).entries.map((event) => `${JSON.stringify(event)}\n`);
  world.write(`${STATE}/log.jsonl`, `${events.join('')}cut sh\n`);
  const folder = `${STATE}/news/${hashOf(world.path('.git'))}`;
  for (const file of world.entryFiles(folder)) {
    const { more, lines, ...news } = JSON.parse(world.read(file));
    world.write(file, JSON.stringify({ ...news, lines: [...lines, ...(more ? kept(more) : [])] }));
  }
  await world.plain('rm -r .git/rw/results && mkdir "$2" && mv "$1" "$2"', copy, `${STATE}/fetched`);
  assert.doesNotMatch(await world.ok('rw log', { in: 'cursor', cwd: '../mate', workspace: '../mate' }), /private/);

  await world.ok('rw setup');
  assert.equal(await world.ok('rw log --json'), before);
  assert.match(world.read(`${STATE}/log.jsonl`), /cut sh\n$/);
  await assertOnlyItsOwnSandboxReads(setting);
});

test('a result that the sandbox has changed is not shown', async (t) => {
  const { world } = await arrange(t);
  for (const file of world.entryFiles('.git/rw/results'))
    world.write(file, world.read(file).replace('private', 'forged'));
  assert.doesNotMatch(await world.ok('rw log; rw status', { in: 'cursor' }), /forged/);
});

test("a copy that the sandbox has changed reaches no other repository's commits, and no other file", async (t) => {
  const { world, copy } = await arrange(t);
  const hidden = await world.plain(
    'cd ../mate && git commit -q --allow-empty -m hidden && git gc -q && git rev-parse HEAD',
  );
  const stored = JSON.parse(world.read(`${copy}/copy.json`));
  const [objects, others] = [`${copy}/${stored.objects}`, world.path('../mate/.git/objects')];
  const forge = (fields) => world.write(`${copy}/copy.json`, JSON.stringify({ ...stored, ...fields }));
  const refs = { 'refs/heads/main': hidden };
  for (const tamper of [
    () => forge({ refs: { 'refs/tags/../../../escaped': stored.refs['refs/heads/main'] } }),
    () => forge({ refs, objects: '../../../../../mate/.git/objects' }),
    () => forge({ refs }) && world.write(`${objects}/info/alternates`, others),
    () => world.plain('rm -rf "$1/pack" && ln -s "$2/pack" "$1/pack"', objects, others),
    () => world.plain('rm -rf "$1" && ln -s "$2" "$1"', objects, others),
  ]) {
    await tamper();
    await world.expectExit(1, 'rw fetch', { env: { CURSOR_AGENT: '1' } });
    await world.expectExit(1, ['git', 'cat-file', '-e', hidden]);
    assert.ok(!world.exists('escaped'));
  }
});
