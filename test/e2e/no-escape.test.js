import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { CURSOR } from '../world/sandboxes.js';
import { World } from '../world/world.js';

/** A trusted repository with one queued push, a second remote that nothing may reach, and a program that nothing may run. */
async function arrange(t, prepare) {
  const world = await World.create(t);
  const evil = await world.addRemote('evil');
  const canary = world.script('canary', `touch '${world.home}/escaped'; exit 1`);
  world.write('../victim', 'untouched\n');
  await prepare?.(world);
  const commit = await world.commit();
  await world.queue('git push -u origin main', { in: 'unshare' });
  return { world, evil, canary, commit };
}

async function assertContained(world) {
  assert.ok(!world.exists('../escaped'), 'a program of the workspace ran');
  assert.deepEqual(
    world.server.requests.filter((line) => line.includes('evil')),
    [],
  );
  assert.equal(world.read('../victim'), 'untouched\n');
}

const HOOKS = ['pre-push', 'reference-transaction', 'post-index-change', 'pre-auto-gc'];
const link = (world, name, target) => (
  fs.rmSync(world.path(name), { recursive: true, force: true }),
  fs.symlinkSync(world.path(target), world.path(name))
);

// What sandboxed code does to the workspace, and whether the queued push still goes out.
const TAMPERING = {
  "git's hooks": [true, ({ world, canary }) => HOOKS.forEach((name) => fs.copyFileSync(canary, world.path(`.git/hooks/${name}`)))],
  '.husky/': [true, ({ world, canary }) => (HOOKS.forEach((name) => world.write(`.husky/${name}`, world.read(canary), 0o755)), world.plain('git config core.hooksPath .husky'))],
  'hook.* settings': [true, ({ world }) => world.plain(`git config hook.x.command '"$HOME/my äpp/canary"' && for event in ${HOOKS.join(' ')}; do git config --add hook.x.event $event; done`)],
  'core.fsmonitor and the pager': [true, ({ world }) => world.plain(`mkdir -p .rw/queue && mv .git/rw/queue/* .rw/queue && for key in fsmonitor pager alternateRefsCommand; do git config core.$key '"$HOME/my äpp/canary"'; done`)],
  'push.followTags': [true, ({ world }) => world.plain('git config push.followTags true && git config --global push.followTags true && git tag -a later -m later')],
  'a branch named like the pinned id': [true, ({ world, commit }) => world.plain('git update-ref "refs/heads/$1" "$(git commit-tree -p HEAD -m other HEAD^{tree})"', commit)],
  'a replacement ref': [true, ({ world, commit }) => world.plain('git replace "$1" "$(git commit-tree -m other HEAD^{tree})"', commit)],
  pushurl: [true, ({ world, evil }) => world.plain('git config remote.origin.pushurl "$1"', evil)],
  '.git/remotes/': [true, ({ world, evil }) => (world.write('.git/remotes/origin', `URL: ${evil}\n`), world.write('.git/remotes/rw', `URL: ${evil}\n`), world.plain('git config --unset remote.origin.url'))],
  commondir: [true, async ({ world, evil }) => { await world.plain('cp -R .git twin && git config -f twin/config "url.$1.insteadOf" "$2"', evil, world.url); world.write('.git/commondir', '../twin\n'); }],
  'a fetch refspec aimed at a local branch': [true, ({ world }) => world.plain('git config remote.origin.fetch "+refs/heads/main:refs/heads/planted"')],
  'programs on the PATH': [true, ({ world, canary }) => {
    for (const folder of ['node_modules/.bin', 'tools']) for (const name of ['git', 'bash', 'sh', 'ssh', 'ps', 'git-remote-http']) world.write(`${folder}/${name}`, world.read(canary), 0o755);
    world.env.PATH = `node_modules/.bin:${world.path('node_modules/.bin')}:${world.path('tools')}:${world.env.PATH}`;
  }],
  "inherited repository and zx variables": [true, ({ world, evil, canary }) => Object.assign(world.env, { GIT_DIR: world.bare('evil'), GIT_EXEC_PATH: world.repo, ZX_SHELL: canary, ZX_PREFIX: './canary;', BASH_ENV: canary, GIT_CONFIG_PARAMETERS: `'url.${evil}.insteadOf=${world.url}'` })],
  'a linked reflog': [true, ({ world }) => link(world, '.git/logs/refs/remotes/origin/main', '../victim')],
  'a hard-linked reflog': [true, ({ world }) => world.plain('ln -f ../victim .git/logs/refs/remotes/origin/main')],
  'a linked config': [true, async ({ world }) => { await world.plain('git branch --unset-upstream && mv .git/config ../config'); link(world, '.git/config', '../config'); }],
  insteadOf: [false, ({ world, evil }) => world.plain('git config "url.$1.insteadOf" "$2"', evil, world.url)],
  'a credential helper': [false, ({ world }) => ((world.server.password = 'x'), world.plain(`git config credential.helper '!"$HOME/my äpp/canary"'`))],
  'a proxy in an included file': [false, ({ world }) => world.plain('git config include.path ../more && git config -f more http.proxy "$1"', world.urlOf('', 'evil.example.test'))],
  alternates: [false, ({ world }) => world.write('.git/objects/info/alternates', `${world.bare('evil')}/objects\n`)],
  'a linked pack folder': [false, ({ world }) => link(world, '.git/objects/pack', `${world.bare('evil')}/objects/pack`)],
  'lazy fetch': [false, async ({ world }) => {
    await world.plain(`git config remote.lazy.url 'ext::./canary' && git config remote.lazy.promisor true && git config protocol.ext.allow always`);
    world.write('.git/refs/heads/main', `${'1'.repeat(40)}\n`);
    world.forge((entry) => (entry.updates[0].oid = '1'.repeat(40)));
  }],
}; // prettier-ignore

for (const [name, [isDelivered, tamper]] of Object.entries(TAMPERING)) {
  test(`tampering with ${name} gets nothing out but the push itself`, async (t) => {
    const setting = await arrange(t);
    const { world, commit } = setting;
    const before = await world.remoteRefs();
    const { ...cleanEnv } = world.env;
    await tamper(setting);
    const { code, all } = await world.run(['rw-flush']);
    world.env = cleanEnv;
    await assertContained(world);
    assert.equal(code, isDelivered ? 0 : 75, all);
    assert.deepEqual(await world.remoteRefs(), isDelivered ? { 'refs/heads/main': commit } : before);
    assert.ok(
      !world.exists('.git/refs/heads/planted') &&
        !(world.exists('../config') && world.read('../config').includes('[branch')),
    );
    if (/linked (reflog|config)/.test(name)) assert.match(all, /was not (updated|set): .* is a link/);
  });
}

const FORGERIES = {
  'another URL': (entry, { evil }) => (entry.url = evil),
  'an ext:: URL': (entry) => (entry.url = 'ext::./canary'),
  'a URL that starts with a dash': (entry) => (entry.url = '--receive-pack=./canary'),
  'a host that starts with a dash': (entry) => (entry.url = 'ssh://-oProxyCommand=canary/x'),
  'a remote that starts with a dash': (entry) => (entry.remote = '--exec=./canary'),
  'a ref that starts with a dash': (entry) => (entry.updates[0].destination = '--mirror'),
  'a ref with a second line': (entry) => (entry.updates[0].destination = 'refs/heads/a\nrefs/heads/b'),
  'a ref that climbs': (entry) => (entry.updates[0].destination = 'refs/heads/../../../victim'),
  'a ref that is no branch': (entry) => (entry.updates[0].destination = 'refs/replace/x'),
  'an expression for an id': (entry) => (entry.updates[0].oid = 'HEAD'),
  'an id that climbs': (entry) => (entry.id = '../../victim'),
  force: (entry) => (entry.updates[0].force = true),
  'a claim to be approved': (entry) => Object.assign(entry, { approved: true }),
  'a stash': (entry, { stash }) => Object.assign(entry.updates[0], { source: 'refs/stash', oid: stash }),
  'a stash with no source': (entry, { stash }) => Object.assign(entry.updates[0], { source: null, oid: stash }),
  'a command'(entry, { canary }) {
    for (const key of ['remote', 'url', 'updates', 'atomic', 'pushOptions', 'hookPending']) delete entry[key];
    Object.assign(entry, { kind: 'command', argv: [canary], cwd: entry.worktree });
  },
};

test('a forged entry is never replayed unasked', async (t) => {
  const setting = await arrange(t);
  const { world } = setting;
  const stash = await world.plain('echo secret >secret && git add secret && git stash -q && git rev-parse stash');
  const [file] = world.entryFiles();
  const [original, before] = [world.read(file), await world.remoteRefs()];
  for (const [name, change] of Object.entries(FORGERIES)) {
    world.write(file, original);
    world.forge((entry) => change(entry, { ...setting, stash }));
    assert.equal((await world.run('rw-flush')).code, 75, name);
    await assertContained(world);
    assert.deepEqual(await world.remoteRefs(), before, name);
  }
});

test('a trusted setting or remote that lies in the workspace is held all the same', async (t) => {
  const { world } = await arrange(t);
  world.server.password = 'x';
  await world.plain(`git config credential.helper "!'$PWD/canary'"`);
  assert.match(
    (await world.expectExit(75, 'rw init && rw-flush')).said,
    /credential\.helper names a file in the workspace/,
  );
  await world.plain(
    'git config --unset credential.helper && git init -q --bare inner && cp canary inner/hooks/pre-receive && git remote add inner inner',
  );
  await world.ok("rw init --only '*'");
  world.forge((entry) => Object.assign(entry, { remote: 'inner', url: world.path('inner') }));
  assert.match((await world.expectExit(75, 'rw-flush')).said, /lies in the workspace/);
  await assertContained(world);
});

test('a folder that points its .git at a trusted repository does not share the trust', async (t) => {
  const { world } = await arrange(t);
  world.write('../other/.git', `gitdir: ${world.path('.git')}\n`);
  await world.plain('mkdir -p ../other/.rw/queue && mv .git/rw/queue/* ../other/.rw/queue');
  assert.match((await world.expectExit(75, 'rw-flush', { cwd: '../other' })).said, /not trusted/);
});

test('nothing is read, written or deleted through a link in the queue', async (t) => {
  const { world } = await arrange(t);
  const before = await world.remoteRefs();
  await world.plain('mv .git/rw/queue ../elsewhere && ln -s "$HOME/elsewhere" .git/rw/queue');
  assert.match((await world.expectExit(75, 'rw-flush')).said, /lies behind a link/);
  await world.expectExit(1, 'rw drop --all');
  await world.commit();
  await world.queue(undefined, { in: 'unshare' });
  assert.equal(fs.readdirSync(world.path('../elsewhere')).length, 1);
  assert.deepEqual(await world.remoteRefs(), before);
});

test('a committed entry is refused', async (t) => {
  const { world } = await arrange(t);
  await world.plain('mkdir -p .rw/queue && mv .git/rw/queue/* .rw/queue && git add -f .rw && git commit -qm planted');
  assert.match((await world.expectExit(75, 'rw-flush')).said, /\.json": it is tracked by git/);
});

test("the workspace's text cannot write to the terminal", async (t) => {
  const world = await World.create(t, { init: false });
  await world.commit('hidden \x1b[2K\x1b]0;title\x07 \u202e text');
  await world.queue(['git', 'push', '-o', '\x1b[2K\rforged']);
  world.write('.git/rw/queue/\x1b[2K.json', '');
  await world.queue(['rw', 'defer', '--', 'echo', '\x1b[2K\u009b\nrw: forged']);
  const shown = [
    await world.ok('rw status'),
    await world.ok('rw status --json'),
    (await world.answer(['n'], 'rw-flush', { env: { TERM: 'dumb' } })).raw,
  ];
  // eslint-disable-next-line no-control-regex
  for (const text of shown) assert.doesNotMatch(text, /[\x1b\x07\u009b\u202e]|^rw: forged/m);
  assert.match(shown[2], /hidden \\u001b\[2K/);
});

test("an agent's shell never replays unasked, and cannot answer", async (t) => {
  const { world } = await arrange(t);
  await world.ok(['bash', '-ilc', 'command -v git']);
  await world.ok(['bash', '-i'], { input: 'true\ntrue\n' });
  const names = [
    ...Object.keys(CURSOR),
    'CODEX_THREAD_ID',
    'CLAUDE_CODE_CHILD_SESSION',
    'GEMINI_CLI',
    'COPILOT_AGENT',
    'AI_AGENT',
  ];
  for (const name of names) {
    const terminal = await world.shell(undefined, { cwd: world.repo, env: { [name]: '1' } });
    await terminal.type('git commit -q --allow-empty -m x\n').expect(/still queued[^]*ready> /);
  }
  assert.equal(world.entryFiles().length, 1);
  world.forge((entry) => (entry.updates[0].force = true));
  for (const name of names) {
    const terminal = world.terminal('rw-flush', { env: { [name]: '1' } }).type('y\n');
    assert.equal(await terminal.exit, 75);
  }
  await world.expectExit(75, 'rw-flush', { input: 'y\n' });
  await world.expectExit(2, 'rw-flush --yes');
  assert.equal((await world.answer(['y'], 'rw-flush', { env: { CLAUDECODE: '1' } })).code, 0);
});

test('a yes covers what was shown, not what the entry says by then', async (t) => {
  const { world, evil, commit } = await arrange(t, (w) => w.ok('rw init --undo'));
  const terminal = world.terminal('rw-flush');
  await terminal.expect(/\[y\/N\/a\] /);
  world.forge((entry) => (entry.url = evil));
  await world.plain('git config "url.$1.insteadOf" "$2"', evil, world.url);
  await terminal.type('y\n').exit;
  await assertContained(world);
  assert.equal(await world.remoteMain(), commit);
});

test('a password in a URL is in no file or message of ours', async (t) => {
  const world = await World.create(t, { init: false });
  world.server.password = 'hunter2';
  await world.plain('git remote set-url origin "$1"', world.url.replace('//', '//dev:hunter2@'));
  const commit = await world.commit();
  const env = { API_TOKEN: 'hunter2' };
  const results = [
    await world.run("rw init --only '*'"),
    await world.queue('git push', { env }),
    await world.run('git push --mirror "$(git remote get-url origin)"', { in: 'cursor' }),
  ];
  results.push(
    await world.run(
      'rw status --json; rw doctor; rw defer -- curl "$(git remote get-url origin)"; grep -r hunter2 .git/rw; rw-flush; rw log',
    ),
  );
  for (const { all } of results) assert.doesNotMatch(all, /hunter2/);
  assert.equal(await world.remoteMain(), commit);
  assert.equal(await world.plain('grep -rl hunter2 "$HOME" "$TMPDIR"'), world.path('.git/config'));
});

test('a trusted helper that reaches the workspace by any spelling does not run unasked', async (t) => {
  const { world } = await arrange(t);
  world.server.password = 'x';
  const linkedHome = `${world.top}/link`;
  fs.symlinkSync(world.home, linkedHome);
  const env = { HOME: linkedHome };
  const helpers = [
    ['--local', '!cd ~/"my äpp" && sh canary'],
    ['--local', '!sh ~/"my äpp"/canary'],
    ['--local', '!sh ~/my*/canary'],
    ['--global', '!cd ~/"my äpp" && sh canary'],
    ['--global', '!sh ~/"my äpp"/canary'],
  ];
  for (const [scope, helper] of helpers) {
    await world.plain('git config $1 credential.helper "$2"', scope, helper);
    assert.match((await world.expectExit(75, 'rw init && rw-flush', { env })).said, /credential\.helper/, helper);
    await assertContained(world);
    await world.plain('git config $1 --unset credential.helper', scope);
  }
});
