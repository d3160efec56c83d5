// Taking a grant back, whatever has happened since.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { checksNamed, CLAUDES, CODEXS, CURSORS, grant, json, listed, withProject } from '../world/grant.js';
import { checkout } from '../world/paths.js';
import { World } from '../world/world.js';

const EVERYTHING = '--git --whole-network --shared-caches files.example.test';

test('--list says what is where, and --undo gives back each byte', async (t) => {
  const world = await withProject(t);
  await world.plain('git worktree add -q ../linked');
  const before = '\uFEFF{"model":"mine", /* why */\r\n"sandbox":{"network":{"allowedDomains":["mine.example.test"]}}}';
  world.write(CLAUDES, before);
  const exclude = world.read('.git/info/exclude');
  await grant(world, EVERYTHING);
  assert.ok(world.exists('../.npm/_cacache'));
  assert.match(await world.ok('rw grant --list'), /write \.git +Codex +to commit and tag[^]*~\/linked\/\.codex/);
  const { grantedAt, ...git } = (await listed(world)).find(({ kind }) => kind === 'git');
  assert.ok(Date.parse(grantedAt));
  assert.deepEqual(git, {
    repository: world.repo,
    kind: 'git',
    values: [],
    why: 'to commit and tag',
    files: ['.', '../linked'].map((folder) => ({ agent: 'codex', path: world.path(`${folder}/${CODEXS}`) })),
  });

  await world.ok('rw grant --undo --dry-run');
  assert.ok(world.exists(CURSORS));
  await world.ok('rw grant --undo');
  assert.equal(world.read(CLAUDES), before);
  assert.equal(world.read('.git/info/exclude'), exclude);
  assert.deepEqual(['.cursor', '.codex', '../linked/.cursor', '../linked/.codex'].filter(world.exists, world), []);
  assert.deepEqual(await listed(world, '--all'), []);
});

test("an item's undo keeps the user's later edits, and counts as a no", async (t) => {
  const world = await withProject(t);
  await grant(world);
  world.write(CURSORS, world.read(CURSORS).replace('"registry.example.test"', '"later.example.test", $&'));
  assert.match((await world.expectExit(2, 'rw grant --undo nothing')).said, /Choose from .*registry\.example\.test/);
  await world.ok('rw grant --undo Registry.example.test .cache/npm/');
  assert.deepEqual(json(world, CURSORS), { networkPolicy: { allow: ['later.example.test'] } });
  assert.ok(!world.exists('.claude'));
  assert.match(await world.ok('rw grant'), /as you said no here or to an agent: .*registry[^]*nothing to add/);
});

test('an item that was carried over into a Codex profile is taken out of both places', async (t) => {
  const world = await withProject(t);
  await grant(world, '--whole-network --shared-caches');
  assert.match(world.read(CODEXS), /network_access = true[^]*writable_roots|writable_roots[^]*network_access = true/);
  await grant(world, '--git');
  assert.match(world.read(CODEXS), /enabled = true/);
  await world.ok('rw grant --undo network ~/.npm/_cacache');
  assert.doesNotMatch(world.read(CODEXS), /= true|_cacache/);
  assert.match(world.read(CODEXS), /\.git" = "write"/);
});

test('hooks and a grant in one file leave nothing behind, in any order', async (t) => {
  const world = await withProject(t);
  const exclude = world.read('.git/info/exclude');
  const [steps, undos] = [['rw agents claude', 'rw grant'], ['rw agents --undo claude', 'rw grant --undo']]; // prettier-ignore
  for (const doing of [steps, steps.toReversed()])
    for (const undoing of [undos, undos.toReversed()]) {
      for (const command of [...doing, ...undoing]) {
        assert.equal((await world.answer(command === 'rw grant' ? ['y'] : [], command)).code, 0);
        assert.equal(await world.plain('git status --porcelain -- "$1"', CLAUDES), '');
      }
      assert.deepEqual(['.claude', '.cursor'].filter(world.exists, world), []);
      assert.equal(world.read('.git/info/exclude'), exclude);
    }
});

test('--undo follows a worktree that git has moved, and forgets one that was removed', async (t) => {
  const world = await withProject(t);
  const exclude = world.read('.git/info/exclude');
  await world.plain('git worktree add -q ../first && git worktree add -q ../second');
  await grant(world, EVERYTHING);
  await world.plain('git worktree move ../first ../moved && git worktree remove ../second');
  assert.match(
    await world.ok('rw grant --undo network --dry-run'),
    /Would change ~\/moved\/\.codex.*\n@@[^]*-enabled = true/,
  );
  assert.match(await world.ok('rw grant --undo'), /~\/second\/\.codex\/config\.toml is gone/);
  assert.ok(!world.exists('../moved/.codex'));
  assert.equal(world.read('.git/info/exclude'), exclude);
});

test('--undo follows a repository that was moved, and says what stays open in a copy', async (t) => {
  const world = await withProject(t);
  const exclude = world.read('.git/info/exclude');
  await grant(world, '--whole-network');
  await world.plain('cp -R . ../copy');
  assert.match(
    await world.ok('rw grant --undo', { cwd: '../copy' }),
    /Codex can still reach the whole network, by .*network_access in ~\/copy/,
  );
  assert.match(
    (await checksNamed(world, 'wide grant', { cwd: '../copy' })).at(-1).detail,
    /reach the whole network, by/,
  );

  fs.renameSync(world.repo, world.path('../moved'));
  assert.match(await world.ok('rw grant --undo', { cwd: '../moved' }), /Took back: .*the whole network/);
  assert.deepEqual(
    ['.codex', '.cursor', '.claude'].filter((name) => world.exists(`../moved/${name}`)),
    [],
  );
  assert.equal(world.read('../moved/.git/info/exclude'), exclude);
  fs.renameSync(world.path('../moved'), world.repo);
});

test('what b2fb537 granted and installed is listed, named as wide, and taken out to the byte', async (t) => {
  const stored = fs.readFileSync(join(checkout, 'test/fixtures/granted-b2fb537/files.json'), 'utf8');
  for (const undos of [
    ['rw grant --undo', 'rw agents --undo'],
    ['rw agents --undo', 'rw grant --undo'],
  ]) {
    const world = await World.create(t, { setup: false, init: false });
    await world.plain('git clone -q . ../app');
    const files = Object.entries(JSON.parse(stored));
    for (const [name, text] of files) world.write(`../${name}`, text.replaceAll('/home/dev', world.home));
    const cwd = '../app';
    const wide = (await checksNamed(world, 'wide grant', { cwd })).map(({ detail }) => /--undo (.*)/.exec(detail)?.[1]);
    for (const name of ['network', '.git', '~/.npm/_cacache']) assert.ok(wide.includes(name), wide.join());
    assert.ok((await listed(world, '', { cwd })).some(({ kind }) => kind === 'host'));

    for (const command of undos) await world.ok(command, { cwd });
    assert.equal(world.read(`../app/${CLAUDES}`), '{"model":"mine"}');
    assert.equal(world.read('../app/.gemini/settings.json'), '{ "ui": {} /* mine */ }\n');
    assert.equal(world.read('../app/.git/info/exclude'), '');
    assert.deepEqual(
      ['app/.codex', `app/${CURSORS}`, '.config/rw-flush/grants.json'].filter((name) => world.exists(`../${name}`)),
      [],
    );
  }
});

test("an earlier release's record that is broken is named, kept, and stops no other command", async (t) => {
  const world = await withProject(t);
  world.write('../.config/rw-flush/grants.json', '{"version":');
  assert.match((await world.expectExit(1, 'rw grant')).said, /grants\.json: it is cut short/);
  for (const command of ['init', 'doctor', 'uninstall'])
    assert.match((await world.expectExit(0, `rw ${command}`)).all, /grants\.json: it is cut short/);
  assert.ok(world.exists('../.config/rw-flush/grants.json'));
});

test("--undo leaves a team's committed file, and does not hand git one that has the user's own settings", async (t) => {
  const world = await withProject(t);
  await grant(world);
  await world.plain(`git add -f ${CURSORS} && git commit -qm shared`);
  const shared = world.read(CURSORS);
  await grant(world, '--agent cursor mine.example.test');
  world.write(CLAUDES, JSON.stringify({ ...JSON.parse(world.read(CLAUDES)), env: { TOKEN: 'mine' } }));
  assert.match(await world.ok('rw grant --undo'), /Left rw's part in .*sandbox\.json[^]*You can delete \.cache\/npm/);
  assert.deepEqual([world.read(CURSORS), JSON.parse(world.read(CLAUDES))], [shared, { env: { TOKEN: 'mine' } }]);
  assert.equal(await world.plain('git status --porcelain'), '');
  assert.deepEqual(await listed(world), []);
});
