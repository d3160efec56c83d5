import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { checkout } from '../world/paths.js';
import { World } from '../world/world.js';

const PLACES = {
  queue: '.git/rw/queue',
  dropped: '.git/rw/dropped',
  denials: '.git/rw/denials',
  config: '../.config/rw-flush',
  state: '../.local/state/rw-flush',
  repositories: '../.local/state/rw-flush/repositories',
};

/** The fixtures stand for what users have on disk. Anything new gets a new folder; an old one is never edited. */
async function worldWith(t, fixture) {
  const world = await World.create(t, { setup: false, init: false });
  const samples = `${checkout}/test/fixtures/${fixture}`;
  const key = createHash('sha256').update(world.path('.git')).digest('hex').slice(0, 16);
  for (const folder of readdirSync(samples)) {
    for (const name of readdirSync(`${samples}/${folder}`)) {
      world.write(
        `${PLACES[folder]}/${name.replace('KEY', key)}`,
        readFileSync(`${samples}/${folder}/${name}`, 'utf8')
          .replaceAll('/home/dev/app', world.repo)
          .replaceAll('/home/dev', world.home),
      );
    }
  }
  return world;
}

test('everything stored in format 1 opens whole', async (t) => {
  const world = await worldWith(t, 'format-1');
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

test('the optional additions to format 1 open whole', async (t) => {
  const world = await worldWith(t, 'format-1-additions');
  const [memoryFile] = readdirSync(world.path(PLACES.repositories));
  const memory = () => JSON.parse(world.read(`${PLACES.repositories}/${memoryFile}`)).memory.push;
  const remembered = memory();
  const { entries, problems } = JSON.parse(await world.ok('rw status --json'));
  assert.deepEqual(problems, []);
  assert.deepEqual(
    entries.map(({ summary }) => summary),
    [
      'stable (1c9e2ab) -> origin',
      'pull request "Ship it" (stable) -> git.example.test/team/app',
      'make deploy',
      'publish @team/app@1.1.0 -> https://registry.example.test/',
    ],
  );
  await world.expectExit(75, 'rw-flush');
  assert.deepEqual(memory(), remembered);
  assert.match(await world.ok('rw log'), /dropped +8e4b0005/);
  assert.match(await world.ok('rw config'), /replay +turn/);

  const [rule, hooks] = JSON.parse(world.read(`${PLACES.config}/installed.json`)).changes.map(({ change }) => change);
  world.write(rule.file, `mine\n\n<!-- >>> rw-flush >>> -->\n${rule.body[0]}\n<!-- <<< rw-flush <<< -->\n`);
  world.write(hooks.file, `{\n  "model": "mine"${hooks.inserted[0]}\n}\n`);
  await world.ok('rw uninstall');
  assert.deepEqual([world.read(rule.file), world.read(hooks.file)], ['mine\n', '{\n  "model": "mine"\n}\n']);
});
