// What rw grant gives for a y, what it gives only on purpose, and how it asks.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import {
  checksNamed,
  chooseItems,
  CLAUDES,
  CODEXS,
  CURSORS,
  grant,
  json,
  listed,
  withProject,
} from '../world/grant.js';
import { World } from '../world/world.js';

const kinds = async (world) => (await listed(world)).map(({ kind, values }) => [kind, ...values].join(' ')).sort();

test("a y gives the user's own registry and a cache in the project, in every worktree, and nothing else", async (t) => {
  const world = await withProject(t);
  await world.plain('git worktree add -q ../linked');
  const text = await grant(world);
  assert.deepEqual(await kinds(world), ['cache npm', 'host registry.example.test']);
  for (const folder of ['.', '../linked']) {
    assert.deepEqual(json(world, `${folder}/${CURSORS}`), { networkPolicy: { allow: ['registry.example.test'] } });
    assert.ok(!world.exists(`${folder}/.codex`));
  }
  assert.deepEqual(json(world, CLAUDES), { sandbox: { network: { allowedDomains: ['registry.example.test'] } } });
  assert.match(text, /^registry\.example\.test +Cursor, Claude Code +npm's registry \(~\/\.npmrc\)$/m);
  for (const words of ['files.example.test', 'git.example.test', '--whole-network', '--shared-caches', '--git'])
    assert.match(text, new RegExp(`Left out[^]* rw grant ${words}`));
  assert.match(text, /Gemini CLI: .*no setting for it/);
  assert.equal(await world.plain('git status --porcelain && git -C ../linked status --porcelain'), '');
  assert.match(await world.ok('rw grant', { cwd: '../linked' }), /nothing to add/);
  assert.deepEqual(await checksNamed(world, 'wide grant'), []);
});

test('each wide grant takes its own words, says what it opens, and is named by rw doctor with its undo', async (t) => {
  const world = await withProject(t);
  await grant(world);
  const before = await kinds(world);
  for (const [words, kind, opens] of [
    ['--git', 'git', /your next git command runs/],
    ['--whole-network', 'network', /force pushes/],
    ['--shared-caches', `write ${world.home}/.npm/_cacache`, /code that you run outside/],
    ['FILES.example.test', 'host files.example.test', /None of your own settings names/],
    ['git.example.test', 'host git.example.test', /pushes then go straight out/],
    ['~/notes/tool', `write ${world.home}/notes/tool`, /out of its sandbox/],
    ['--agent claude --read ~/notes', `read ${world.home}/notes`, /can then read all/],
  ]) {
    assert.match(await grant(world, words), new RegExp(`Warning: .*${opens.source}[^]*Grant this`));
    assert.deepEqual(await kinds(world), [...before, kind].sort());
    const [{ status, detail }, ...more] = await checksNamed(world, 'wide grant');
    assert.deepEqual([status, more], ['warn', []]);
    await world.ok(/rw grant --undo .*/.exec(detail)[0]);
    assert.deepEqual(await kinds(world), before);
  }
});

test('--hosts-only gives Codex the safe hosts and the named ones, and says that it can fall open', async (t) => {
  const world = await withProject(t);
  assert.match(await grant(world, '--agent codex --hosts-only'), /the same settings open the whole network/);
  assert.deepEqual(world.read(CODEXS).match(/^.* = "allow"/gm), ['"registry.example.test" = "allow"']);
  await grant(world, '--agent codex files.example.test');
  assert.equal(world.read(CODEXS).match(/"allow"/g).length, 2);
  assert.match((await checksNamed(world, 'Codex proxy'))[0].detail, /^not tried/);

  world.write(CODEXS, world.read(CODEXS).replace('network_proxy = true', 'network_proxy = false'));
  const [{ detail }] = await checksNamed(world, 'Codex proxy');
  await world.ok(/whole network open: run (.*)/.exec(detail)[1]);
  assert.doesNotMatch(world.read(CODEXS), /enabled = true/);
});

test('a registry that the user is logged in to, or that is a remote of a trusted repository, takes more than a y', async (t) => {
  const world = await withProject(t);
  const npmrc = world.read('../.npmrc');
  world.write('../.npmrc', `${npmrc}//registry.example.test:1/:_authToken=${'a'.repeat(9)}\n`);
  await grant(world);
  assert.deepEqual(await kinds(world), ['cache npm']);
  assert.match(await world.ok('rw grant --dry-run registry.example.test'), /publish in your name/);

  world.write('../.npmrc', npmrc);
  await world.ok(
    'git init -q ../other && cd ../other && git remote add origin http://registry.example.test/a && rw init',
  );
  assert.match(await world.ok('rw grant'), /nothing to add/);
});

test('only a person says yes, and the change is one line', async (t) => {
  const world = await World.create(t);
  const before =
    '{\n  // ours\n  "networkPolicy": {\n    "allow": [\n      "a.example.test"\n    ]\n  },\n  "type": "workspace_readwrite"\n}\n';
  world.write(CURSORS, before);
  const command = 'rw grant b.example.test';
  assert.match(
    await world.ok(`${command} --dry-run`),
    /then has in all: a\.example\.test, b\.example\.test\.[^]*^\+ +"b\.example\.test"$/m,
  );
  await world.expectExit(1, command, { input: 'y\n' });
  assert.equal((await world.answer([], command, { env: { CURSOR_AGENT: '1' } })).code, 1);
  await world.answer([''], command);
  assert.equal(world.read(CURSORS), before);
  await world.answer(['y'], command);
  assert.equal(world.read(CURSORS), before.replace('"a.example.test"', '$&,\n      "b.example.test"'));
  assert.match(await world.ok(command), /nothing to add/);

  await world.plain(`git add -f ${CURSORS} && git commit -qm shared`);
  assert.match(
    await world.ok('rw grant c.example.test --dry-run'),
    /Do not commit the change to \.cursor\/sandbox\.json/,
  );
});

test('a file with a missing comma is named by rw grant and rw doctor, and a link is refused', async (t) => {
  const world = await withProject(t);
  world.write('../.claude/settings.json', '{\n"model": "a"\n"sandbox": { "enabled": true } }');
  const { all } = await world.expectExit(1, 'rw grant --dry-run');
  assert.match(all, /\.claude\/settings\.json: it is not valid JSON on line 3/);
  assert.doesNotMatch(all, /no sandbox on/);
  assert.match((await checksNamed(world, 'Claude Code sandbox'))[0].detail, /not valid JSON on line 3/);

  fs.mkdirSync(world.path('.cursor'));
  fs.symlinkSync('../../.cursor/sandbox.json', world.path(CURSORS));
  assert.match((await world.expectExit(1, 'rw grant --dry-run --agent cursor')).said, /is a link/);
});

test('c includes what was left out, and remembers a no', async (t) => {
  const world = await withProject(t);
  const answers = { 'files.example.test': 'y', 'registry.example.test': 'n' };
  const { text } = await chooseItems(world, (asked) => answers[/^(\S+), for /m.exec(asked)?.[1]] ?? '');
  assert.match(text, /write \.git, for Codex.*\s+The sandbox can then leave code in \.git/);
  assert.deepEqual(json(world, CURSORS).networkPolicy.allow, ['files.example.test']);
  assert.match(await world.ok('rw grant'), /as you said no here or to an agent: registry[^]*nothing to add/);
});

test('a new worktree gets for a y what was asked for in this repository', async (t) => {
  const world = await withProject(t);
  await grant(world, '--git');
  await grant(world, '--agent cursor files.example.test');
  await world.plain('git worktree add -q ../new');
  assert.match((await checksNamed(world, 'Codex sandbox'))[0].detail, /another worktree lacks write \.git/);
  await grant(world);
  assert.match(world.read(`../new/${CODEXS}`), /worktrees\/new" = "write"/);
  assert.match(world.read(`../new/${CURSORS}`), /files\.example/);
  assert.doesNotMatch(world.read(CLAUDES), /files\.example/);
});

test('rw init offers the grant, rw doctor says what is lacking, and rw uninstall offers to take it back', async (t) => {
  const world = await withProject(t, { init: false });
  const detail = async () => (await checksNamed(world, 'Cursor sandbox'))[0].detail;
  assert.match(await world.ok('rw init'), /Next: rw grant/);
  assert.equal(await detail(), 'lacks registry.example.test, .cache/npm: run rw grant');
  await world.answer(['y', 'y'], 'rw init');
  assert.match(await detail(), /^shut unless you ask rw grant for it: files\.example\.test/);
  assert.doesNotMatch((await world.answer(['n'], 'rw init')).text, /rw grant/);

  assert.match(await world.ok('rw uninstall'), /They stay/);
  assert.ok(world.exists(CURSORS));
  assert.equal(await world.plain('git status --porcelain'), '');
  await world.answer(['y'], 'rw uninstall');
  assert.deepEqual(['.cursor', '.claude', '../.config/rw-flush'].filter(world.exists, world), []);
});

test('options that do not go together, and words that name nothing, are refused', async (t) => {
  const world = await World.create(t, { setup: false, init: false });
  for (const words of [
    '--json',
    '--all',
    '--list --undo',
    '--undo --git',
    '--hosts-only --whole-network',
    '.git',
    'network',
  ])
    assert.match((await world.expectExit(2, `rw grant ${words}`)).said, /^rw: .*--/);
  assert.match((await world.expectExit(2, "rw grant '*.test'")).said, /no single host/);
  assert.match(await world.ok('rw grant --agent cursor ~/.ssh'), /Not proposed.*holds keys[^]*nothing to add/);
});

test('after a later login, a registry that a y opened still takes a yes for each change, and rw doctor names it', async (t) => {
  const world = await withProject(t);
  await grant(world);
  world.write('../.npmrc', `${world.read('../.npmrc')}\n//registry.example.test:1/:_authToken=\${UNSET}\n`);
  world.write('package.json', '{ "name": "app", "version": "1.0.0", "dependencies": { "a": "1" } }');
  const online = { in: 'cursorOnline' };
  assert.match((await world.expectExit(75, 'npm publish', online)).said, /for installing[^]*NOT published\. Queued/);
  for (const words of ['unpublish app@1.0.0', 'dist-tag add app@1.0.0 next', 'owner rm dev app'])
    assert.match((await world.expectExit(1, `npm ${words}`, online)).said, /for installing[^]*NOT run.*rw defer/);
  await world.ok('npm publish --dry-run --offline', online);
  const [{ detail }] = await checksNamed(world, 'wide grant');
  assert.match(detail, /rw grant --undo registry\.example\.test/);
});

test("a token in a package's own .npmrc is a login too", async (t) => {
  const world = await withProject(t);
  world.write('lib/package.json', '{}');
  world.write('lib/.npmrc', '//registry.example.test:1/:_authToken=a');
  assert.match(await world.ok('rw grant --dry-run'), /Left out[^]*rw grant registry\.example\.test/);
});

test('npm packs no file of a grant', async (t) => {
  const world = await withProject(t);
  world.write('package.json', '{ "name": "app", "version": "1.0.0", "dependencies": { "a": "1" } }');
  await grant(world);
  assert.doesNotMatch(await world.plain('npm pack --dry-run --json'), /\.cursor|\.claude/);
  await world.ok('rw grant --undo');
  assert.ok(!world.exists('.cursor') && !world.exists('.claude'));
});
