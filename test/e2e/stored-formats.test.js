import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { cursorSession } from '../world/cursor-events.js';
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

const hashOf = (text, length = 16) => createHash('sha256').update(text).digest('hex').slice(0, length);

/** The fixtures stand for what users have on disk. Anything new gets a new folder; an old one is never edited. */
async function worldWith(t, fixture) {
  const world = await World.create(t, { setup: false, init: false });
  const samples = `${checkout}/test/fixtures/${fixture}`;
  const key = hashOf(world.path('.git'));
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
      'main (1c9e2ab), tag v1 (2d0f3bc) -> https://git.example.test/app.git',
      'publish @team/app@1.0.0 -> https://registry.example.test/',
      'gh pr create --fill',
    ],
  );
  assert.doesNotMatch(entries[0].reason, /not trusted|no remote of this repository/);
  assert.match(await world.ok('rw config'), /replay +ask.*\nqueuedExitCode +3.*\nautoPush +true/);
  assert.match(await world.ok('rw log'), /replayed +0a1b2c3d +my äpp +main \(0b8d1aa\) -> origin/);
  assert.match(await world.ok('rw grant --dry-run'), /rw grant git\.example\.test/);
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
      'stable (1c9e2ab) -> https://git.example.test/app.git',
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

/** What e913347 left after some work in Cursor, moved to this world and to a minute ago. */
async function worldAfterE913347(t, leftOut = /^$/) {
  const world = await World.create(t);
  const shift = Date.now() - 60_000 - Date.parse('2026-12-29T04:17:41Z');
  const moved = (text) =>
    text
      .replace(/\b17985\d{8}\b/g, (time) => Number(time) + shift)
      .replace(/2026-12-29T[\d:.]+Z/g, (time) => new Date(Date.parse(time) + shift).toISOString())
      .replace('GIT_DIR_KEY', hashOf(world.path('.git')))
      .replace('WORKTREE_KEY', hashOf(world.repo))
      .replace('COPY_KEY', hashOf(`${world.path('.git')}\0${world.url}`))
      .replace('OUTCOME_KEY', hashOf(JSON.stringify(['outcome', world.repo, '[["./check"]]']), 32))
      .replaceAll('http://git.example.test/app.git', world.url)
      .replace('0c4746c6fc04789a', hashOf(world.path('../plain')))
      .replaceAll('/home/dev/app', world.repo)
      .replaceAll('/home/dev', world.home);
  const files = JSON.parse(readFileSync(`${checkout}/test/fixtures/stored-e913347/files.json`, 'utf8'));
  for (const [name, text] of Object.entries(files))
    if (!leftOut.test(name)) world.write(moved(`/home/dev/${name}`), moved(text));
  return world;
}

test('the queue, the copy of a remote and the news of e913347 open whole', async (t) => {
  const world = await worldAfterE913347(t);
  const { entries, problems } = JSON.parse(await world.ok('rw status --json'));
  assert.deepEqual([entries.length, problems], [1, []]);
  assert.match(entries[0].reason, /deny list in Cursor/);
  assert.doesNotMatch(await world.ok('rw status', { in: 'cursor' }), /is done/);
  assert.match((await world.run('git fetch', { in: 'cursor' })).said, /rw has a copy of origin, made (1 min|just)/);
  assert.equal(world.entryFiles().length, 2 + 1, 'the old request is kept beside the new one');

  const unheard = await worldAfterE913347(t, /heard/);
  assert.match(
    await unheard.ok('rw status', { in: 'cursor' }),
    /4479ff96 is done.*\nthe copy of origin .*\n33fd4906 is done/,
  );
  assert.match((await unheard.run('rw-flush')).said, /fetched a copy of origin/);
});

test("the grants, choices and hooks' notes of e913347 open whole", async (t) => {
  const world = await worldAfterE913347(t, /queue|news/);
  assert.match(await world.ok('rw grant --list'), /git\.example\.test +Cursor/);
  assert.match(await world.ok('rw grant --dry-run'), /you said no .*: other\.example\.test/);
  await world.answer([], 'rw grant --undo');
  assert.equal(
    world.read('.cursor/sandbox.json'),
    '{\n  // ours\n  "networkPolicy": { "deny": ["ruled-out.example.test"] }\n}\n',
  );

  await world.ok('rw agents cursor');
  assert.match(await cursorSession(world).report('./check', 'no device\n'), /then passed outside it/);

  world.script('../plain/bin/git', 'touch "$HOME/ran"');
  await world.queue('git push origin main:topic');
  await world.ok('rw setup && rw-flush', { env: { PATH: `${world.path('../plain/bin')}:${world.plainPath}` } });
  assert.ok(!world.exists('../ran'), 'a folder in which an agent was started stays exposed');
});

async function worldAfter(release, t) {
  const world = await World.create(t, { init: false });
  const files = JSON.parse(readFileSync(`${checkout}/test/fixtures/stored-${release}/files.json`, 'utf8'));
  const moved = (text) =>
    text
      .replace('GIT_DIR_KEY', hashOf(world.path('.git')))
      .replace('OBJECTS_DIGEST', hashOf(world.path('.git/objects'), 64))
      .replaceAll('http://git.example.test/app.git', world.url)
      .replaceAll('/home/dev/app', world.repo);
  const digest = hashOf(moved(files['app/.git/rw/queue/057c9634.json'] ?? ''), 64);
  for (const [name, text] of Object.entries(files))
    world.write(moved(`/home/dev/${name}`).replace('/home/dev', '..'), moved(text).replace('FAILED_DIGEST', digest));
  world.startCursor();
  return world;
}

test('the verdicts of b2fb537 open whole, and its trust gets the routine default', async (t) => {
  const world = await worldAfter('b2fb537', t);
  const entries = await world.entries();
  assert.deepEqual(
    entries.map(({ state }) => state),
    ['failed', 'held', 'held'],
  );
  assert.match(entries[0].reason, /no bad branches/);
  await world.ok('rw drop --all');
  await world.commit();
  await world.queue('git push origin main; git push origin main:topic');
  assert.match((await world.expectExit(75, 'rw-flush')).said, /default branch/);
  assert.deepEqual(Object.keys(await world.remoteRefs()), ['refs/heads/main', 'refs/heads/topic']);
  assert.equal((await world.entries()).length, 1);
});

test('trust that b2fb537 gave to several remotes sends to none, until rw init picks one', async (t) => {
  const world = await worldAfter('b2fb537', t);
  const [file, production] = [`${PLACES.config}/trust.json`, await world.addRemote('production')];
  await world.plain('git remote add production "$1"', production);
  world.write(file, world.read(file).replace('"urls": [', `"urls": [${JSON.stringify(production)},`));
  await world.ok('rw drop --all');
  await world.queue('git push production main:a; git push origin main:a');
  assert.match((await world.expectExit(75, 'rw-flush')).said, /rw init/);
  assert.equal((await world.entries()).length, 2);
  await world.ok('rw drop --all && rw init');
  await world.queue('git push origin main:a');
  await world.ok('rw-flush');
});

test('a download, a login, results and news that a7876ee stored open whole', async (t) => {
  const world = await worldAfter('a7876ee', t);
  const { entries, problems } = JSON.parse(await world.ok('rw status --json'));
  assert.deepEqual([entries.map(({ kind }) => kind).sort(), problems], [['download', 'push'], []]);
  const log = JSON.parse(await world.ok('rw log --json')).entries;
  assert.deepEqual(log.at(-1).results, ['the result', '(exit status 0)']);
  assert.match((await world.run('rw status', { in: 'cursor' })).stdout, /the result of 3ff63e06, quoted/);
  assert.match(await world.ok('rw doctor'), /programs +ok +runs \/usr\/bin\/git/);
});
