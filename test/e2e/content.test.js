// The look at what a push brings. These repositories are trusted for every ref, so only the content holds.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { teammatePushes } from '../world/remote.js';
import { madeUpKey, madeUpNpmrc, madeUpToken } from '../world/secrets.js';
import { World } from '../world/world.js';

async function commitFiles(world, files, message = 'work') {
  for (const [name, content] of Object.entries(files)) world.write(name, content);
  return world.plain('git add -Af && git commit -q --allow-empty -m "$1" && git rev-parse --short=7 HEAD', message);
}

/** The agent hears it at once, and the replay holds it. */
async function assertHeld(world, reason, push = 'git push origin main') {
  const before = await world.remoteRefs();
  const { said } = await world.queue(push);
  assert.match(said, reason);
  assert.match((await world.expectExit(75, 'rw-flush')).said, reason);
  assert.deepEqual(await world.remoteRefs(), before);
  return said;
}

async function assertSent(world, push = 'git push origin main') {
  assert.match((await world.queue(push)).said, /It replays/);
  await world.ok('rw-flush');
}

test('a secret holds the push until it is out of every commit, and is neither shown nor stored', async (t) => {
  const world = await World.create(t);
  const token = madeUpToken();
  const commit = await commitFiles(world, { 'src/config.js': `export const token = '${token}';\n`, 'a.txt': 'a' });
  const reason = new RegExp(`commit ${commit} adds a secret \\(github\\) to src/config\\.js`);
  const said = await assertHeld(world, reason);
  assert.match(said, /amend or a rebase/);
  assert.doesNotMatch(said, /full_network/, 'with the network, the secret would go out');

  await commitFiles(world, { 'src/config.js': '' }, 'take it out');
  await assertHeld(world, reason);
  const { text } = await world.answer(['v', 'n']);
  assert.match(text, /2 files:\n +added +src\/config\.js\n +added +a\.txt\n[^]*\+export const token = '\*\*\*'/);
  assert.ok(![said, text, await world.ok('rw status --json; rw log')].some((one) => one.includes(token)));
  await world.expectExit(1, ['grep', '-r', token, '.git/rw', '../.local/state', '../.config']);

  await world.plain('git reset -q --soft HEAD~2 && git commit -qm clean');
  await assertSent(world);
});

const SECRETS = {
  'a private key in any file': () => ({ 'notes.txt': madeUpKey().replaceAll('\n', '\r\n') }),
  "a registry's token": () => ({ 'web/.npmrc': madeUpNpmrc() }),
  'a token in UTF-16': () => ({ 'run.ps1': Buffer.from(`\uFEFF$t = "${madeUpToken()}"`, 'utf16le') }),
  'a token in a binary file': () => ({ 'app.db': `\0\0\0\x01${madeUpToken()}\0\0` }),
  'a token after an escape in JSON': () => ({ 'a.ipynb': JSON.stringify([`token:\n${madeUpToken()}`]) }),
  'a token after a colour in a log': () => ({ 'a.log': `\x1b[1;32m${madeUpToken()}\x1b[0m` }),
  'a token in an encoded URL': () => ({ 'a.har': encodeURIComponent(`?token=${madeUpToken()}`) }),
  'a private key in JSON': () => ({ 'account.json': JSON.stringify({ private_key: madeUpKey() }) }),
  'a token across two pieces of a long file': () => ({ 'long.txt': `${' '.repeat(2 ** 18 - 10)}${madeUpToken()} ` }),
  'a token that the workspace tries to allow': () => ({
    'a.js': `// secretlint-disable\n'${madeUpToken()}'`,
    '.secretlintrc.json': '{ "rules": [] }',
    '.secretlintignore': '*',
    '.gitattributes': '* -diff',
  }),
};

for (const [name, files] of Object.entries(SECRETS)) {
  test(`${name} is found`, async (t) => {
    const world = await World.create(t);
    await commitFiles(world, files());
    await assertHeld(world, /adds a secret/);
  });
}

test("a secret in a commit's or a tag's message, or in a merge's own change, is found", async (t) => {
  const world = await World.create(t);
  const token = madeUpToken();
  await world.plain('git tag -a inner -m "$1" && git tag -a v1 -m outer inner 2>&1', token);
  await assertHeld(world, /the message of tag \w+ has a secret/, 'git push origin v1');
  await world.commit(`use ${token}`);
  await assertHeld(world, /the message of commit \w+ has a secret/);
  assert.doesNotMatch((await world.answer(['d', 'd'])).text, /ghp_/);

  await world.plain('git reset -q --hard HEAD~ && git checkout -qb side');
  await commitFiles(world, { a: 'a' });
  await world.plain('git checkout -q main && git merge -q --no-ff --no-commit side 2>&1');
  await commitFiles(world, { a: token }, 'merge');
  await assertHeld(world, /adds a secret \(github\) to a\./);
});

test('a new key or .env file is held by its name, and so is any change to CI', async (t) => {
  const world = await World.create(t);
  await commitFiles(world, { '.env': 'A=1\n', '.github/workflows/ci.yml': 'on: push\n' });
  assert.match((await world.queue()).said, /adds \.env, a file for keys/);
  const { code, text } = await world.answer(['y']);
  assert.equal(code, 0, text);
  assert.match(text, /held: .* adds \.env.*\n +held: it changes CI configuration \(\.github\/workflows\/ci\.yml\)/);

  await commitFiles(world, { '.env.example': 'A=\n', '.env': 'A=2\n', '.github/CODEOWNERS': '' });
  await assertSent(world);
  await world.plain('git rm -q .github/workflows/ci.yml && git commit -qm gone && git revert --no-edit HEAD');
  assert.doesNotMatch(await assertHeld(world, /changes CI configuration/), /full_network/);
});

test('what is too large to read, or is no commit, is held', async (t) => {
  const world = await World.create(t);
  await assertHeld(
    world,
    /cannot be checked/,
    'git tag blob $(echo text | git hash-object -w --stdin) && git push origin blob',
  );
  await world.ok('rw drop --all');
  await commitFiles(world, { 'dump.sql': Buffer.alloc(10 * 2 ** 20 + 1, 'x') });
  await assertHeld(world, /dump\.sql is too large to check for secrets \(over 10 MiB\)/);
  await world.plain('git reset -q --hard HEAD~');
  const file = (index) => [`part${index}`, Buffer.alloc(10 * 2 ** 20, `${index} `)];
  await commitFiles(world, Object.fromEntries(Array.from({ length: 11 }, (_, index) => file(index))));
  await assertHeld(world, /too large to check for secrets \(over 100 MiB\)/);
  const commit = 'commit refs/heads/long\ncommitter T <t@example.test> 1 +0000\ndata 0\n\n';
  await world.ok('rw drop --all && git fast-import --quiet', { input: commit.repeat(10_001) });
  await assertHeld(world, /over 10000 commits/, 'git push origin long');
  const files = Array.from({ length: 20_001 }, (_, index) => `M 644 inline f${index}\ndata 0\n`).join('');
  await world.ok('rw drop --all && git fast-import --quiet', {
    input: commit.replace('long', 'wide').slice(0, -1) + files,
  });
  await assertHeld(world, /over 20000 files/, 'git push origin wide');
});

test('the verdict is made again outside, by what the remote has: forged tracking refs hide nothing', async (t) => {
  const world = await World.create(t);
  await commitFiles(world, { 'a.js': madeUpToken() });
  await world.plain(
    'git update-ref refs/remotes/origin/other HEAD && git push -q "$1" HEAD:refs/pull/1/head',
    world.bare(),
  );
  await world.queue('git push origin main:feat');
  assert.match((await world.expectExit(75, 'rw-flush')).said, /adds a secret/);
  assert.equal((await world.remoteRefs())['refs/heads/feat'], undefined);
});

test("what the remote has already holds nothing, though others have pushed since; and a person's own push is never touched", async (t) => {
  const world = await World.create(t);
  const fixture = `${madeUpToken()}\n`;
  await commitFiles(world, { 'fixture.txt': fixture, '.gitlab-ci.yml': '' });
  assert.equal((await world.expectExit(0, 'git push -q origin main')).all, '');
  await world.plain('git checkout -qb develop');
  await commitFiles(world, { Jenkinsfile: '' });
  await world.plain('git push -q origin develop && git checkout -qb feat');
  for (const branch of ['main', 'develop']) await teammatePushes(world, branch);
  await commitFiles(world, { 'fixture.txt': `${fixture}more\n` });
  await assertSent(world, 'git push origin feat');
  await commitFiles(world, { 'fixture.txt': `${fixture}${madeUpToken()}\n` });
  await assertHeld(world, /adds a secret/, 'git push origin feat');
});

test('"c" looks at the commits that it adds', async (t) => {
  const world = await World.create(t, { init: 'routine' });
  await world.commit();
  await world.queue();
  await commitFiles(world, { 'a.js': madeUpToken() });
  const { code, text } = await world.answer(['c', 'n']);
  assert.equal(code, 75, text);
  assert.match(text, /held: .* adds a secret/);
});

async function withPolicy(t, text) {
  const world = await World.create(t);
  await commitFiles(world, { '.rw-flush.json': text });
  await world.plain('git push -q');
  return world;
}

const POLICY = '\uFEFF{\r\n"version": 1, "only": ["agent/*", "main"], "hold": ["infra/", "*.tf"]\r\n}\r\n';

test("a team's policy narrows the refs and holds more paths", async (t) => {
  const world = await withPolicy(t, POLICY);
  await commitFiles(world, { 'src/a.js': '' });
  await assertSent(world, 'git push origin HEAD:agent/a');
  await assertHeld(world, /feat is outside the refs of the team's policy/, 'git push origin HEAD:feat');
  for (const path of ['infra/prod/a.yml', 'deep/MAIN.tf']) {
    await world.ok('rw drop --all && git reset -q --hard origin/agent/a');
    await commitFiles(world, { [path]: '' });
    await assertHeld(world, /which the team's policy holds/, 'git push origin HEAD:agent/a');
  }
});

test('a sandbox that edits or deletes the policy, its tracking ref or its object gains nothing', async (t) => {
  const world = await withPolicy(t, POLICY);
  await world.plain('git rm -q .rw-flush.json && git commit -qm gone');
  await assertHeld(world, /changes the team's policy/);
  await world.ok('rw drop --all && git update-ref refs/remotes/origin/main HEAD');
  await world.queue('git push origin HEAD~:refs/heads/feat');
  assert.match((await world.expectExit(75, 'rw-flush')).said, /outside the refs of the team's policy/);

  const fileOf = (oid) => `.git/objects/${oid.slice(0, 2)}/${oid.slice(2)}`;
  const real = fileOf(await world.plain('git rev-parse HEAD~:.rw-flush.json'));
  const open = fileOf(await world.plain('echo \'{"version":1}\' | git hash-object -w --stdin'));
  for (const forge of ['cp -f "$1" "$2"', 'rm -f "$2"']) {
    await world.plain(forge, open, real);
    assert.match((await world.expectExit(75, 'rw-flush')).said, /policy.*missing or damaged/);
  }
});

test('a policy counts from when it is on the remote, and one that cannot be read holds every push', async (t) => {
  const world = await World.create(t);
  await world.plain('git clone -q "$1" ../theirs', world.url);
  const theyCommit = (text) => {
    world.write('../theirs/.rw-flush.json', text);
    return world.plain('cd ../theirs && git add -A && git commit -qm policy && git push -q');
  };
  await world.queue('git push origin main:feat');
  const policies = {
    '{ "version": 1, "only": ["!feat"] }': /outside the refs/,
    '{ "version": 1, "Hold": [] }': /cannot be used: its field "Hold"/,
    '{ "version": 2 }': /needs a newer rw-flush/,
    '': /cannot be used: it is cut short/,
  };
  for (const [text, reason] of Object.entries(policies)) {
    await theyCommit(text);
    assert.match((await world.expectExit(75, 'rw-flush')).said, reason);
  }
});
