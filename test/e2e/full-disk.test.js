import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { snapshot } from '../world/snapshot.js';
import { World } from '../world/world.js';

const PAGE = 4096;
const FOLDERS = ['.config/rw-flush', '.local/state/rw-flush'];

/** rw's own folders lie on a small disk, and each store is some pages long. */
async function onSmallDisk(t) {
  const world = await World.create(t);
  const longName = (index) => `../${`${index}`.repeat(200)}/${'x'.repeat(200)}`;
  for (const index of [1, 2, 3, 4]) {
    await world.plain('git clone -q . "$1"', longName(index));
    await world.ok('rw init && rw agents cursor', { cwd: longName(index) });
  }
  const disk = world.path('../disk');
  await world.plain('mkdir "$1" && mount -t tmpfs -o size=256k tmpfs "$1"', disk);
  world.onClose(() => world.plain('umount -l "$1"', disk));
  for (const [index, name] of FOLDERS.entries())
    await world.plain('mv "$1" "$2" && ln -s "$2" "$1"', world.path(`../${name}`), `${disk}/${index}`);
  return { world, disk };
}

function leaveFree(disk, pages) {
  fs.rmSync(`${disk}/filler`, { force: true });
  const { bavail, bsize } = fs.statfsSync(disk);
  fs.writeFileSync(`${disk}/filler`, Buffer.alloc(bavail * bsize - pages * PAGE));
}

const storesOn = (disk) => Object.keys(snapshot(disk)).filter((name) => name.endsWith('.json'));

test('at every size of a full disk, each store is the old one or the new one, and the command says which', async (t) => {
  const { world, disk } = await onSmallDisk(t);
  world.write('../.cursor/sandbox.json', '{}');
  world.write('package.json', '{}');
  const commands = {
    'rw init --only topic </dev/null': [],
    'rw config replay ask': [],
    'rw agents gemini': [],
    'rw grant': ['y'],
    'rw grant --undo registry.example.test': [],
    'git commit -q --allow-empty -m x && unshare -n git push origin HEAD:topic; rw-flush </dev/null': [],
  };
  for (const [command, answers] of Object.entries(commands)) {
    const known = storesOn(disk);
    for (let pages = 0; ; pages++) {
      leaveFree(disk, pages);
      const { code, text } = await world.answer(answers, command);
      const stores = storesOn(disk);
      for (const name of stores)
        assert.doesNotThrow(() => JSON.parse(world.read(`${disk}/${name}`)), `${name}: ${text}`);
      assert.equal(JSON.parse(world.read(`${disk}/0/trust.json`)).repositories.length, 5);
      assert.deepEqual(
        known.filter((name) => name.startsWith('0/') && !/caches/.test(name) && !stores.includes(name)),
        [],
      );
      if (code === 0 || code === 75) break;
      assert.match(text, /the disk is full/);
      assert.ok(pages < 20, text);
    }
  }
  fs.rmSync(`${disk}/filler`);
  assert.match(await world.ok('rw config'), /replay +ask/);
  await world.answer([], 'rw grant --undo');
  await world.ok('rw uninstall');
  assert.equal(await world.plain('git status --porcelain --ignored'), '?? package.json');
});
