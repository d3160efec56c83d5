import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { checkout } from '../world/paths.js';
import { World } from '../world/world.js';

// These files stand for what users have on disk. A new format gets a new folder; this one is never edited.
const FORMAT_1 = `${checkout}/test/fixtures/format-1`;
const PLACES = {
  queue: '.git/rw/queue',
  denials: '.git/rw/denials',
  config: '../.config/rw-flush',
  state: '../.local/state/rw-flush',
};

test('everything stored in format 1 opens whole', async (t) => {
  const world = await World.create(t, { setup: false, init: false });
  for (const [folder, place] of Object.entries(PLACES)) {
    for (const name of readdirSync(`${FORMAT_1}/${folder}`)) {
      world.write(
        `${place}/${name}`,
        readFileSync(`${FORMAT_1}/${folder}/${name}`, 'utf8')
          .replaceAll('/home/dev/app', world.repo)
          .replaceAll('/home/dev', world.home),
      );
    }
  }
  const { entries, problems } = JSON.parse(await world.ok('rw status --json'));
  assert.deepEqual(problems, []);
  assert.deepEqual(
    entries.map(({ summary }) => summary),
    [
      'main (1c9e2ab), tag v1 (2d0f3bc) -> origin',
      'publish @team/app@1.0.0 -> https://registry.example.test/',
      'gh pr create --fill',
    ],
  );
  assert.doesNotMatch(entries[0].reason, /not trusted|not a push URL/);
  assert.match(await world.ok('rw config'), /replay +ask.*\nqueuedExitCode +3.*\nautoPush +true/);
  assert.match(await world.ok('rw log'), /replayed +0a1b2c3d +my äpp +main \(0b8d1aa\) -> origin/);
  assert.match(await world.ok('rw grant --dry-run'), /"git\.example\.test"/);
  const file = "'/home/dev/.local/share/rw-flush/shell.sh'";
  world.write('../.bashrc', `mine\n\n# >>> rw-flush >>>\n[ ! -r ${file} ] || . ${file}\n# <<< rw-flush <<<\n`);
  await world.ok('rw uninstall');
  assert.equal(world.read('../.bashrc'), 'mine\n');
});
