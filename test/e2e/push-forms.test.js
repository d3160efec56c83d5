import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAdvice } from '../world/expect.js';
import { assertLikePlainGit } from '../world/twin.js';
import { World } from '../world/world.js';

const HISTORY = `git branch old && git tag gone && git push -q origin old gone && git commit -q --allow-empty -m second &&
  git tag light && git tag -a note -m note && git branch topic/a && git branch topic/b`;
const ON_FEATURE = 'git checkout -q -b feature';
const REWRITE = 'git push -q origin main && git commit -q --amend --allow-empty -m rewritten';

// Each is [the command, what is set up first, more for rw init]. $1 is a second remote's URL.
const ORDINARY = {
  'push.default=simple': ['git push'],
  'push.default=current': ['git push', `${ON_FEATURE} && git config push.default current`],
  'push.default=upstream': ['git push', `${ON_FEATURE} && git branch -qu origin/old && git config push.default upstream`],
  'push.autoSetupRemote': ['git push', `${ON_FEATURE} && git config push.autoSetupRemote true`],
  pushRemote: ['git push', 'git remote add fork "$1" && git config branch.main.pushRemote fork', '--remote fork'],
  'remote.pushDefault': ['git push', 'git remote add fork "$1" && git config remote.pushDefault fork'],
  'remote.origin.push': ['git push', 'git config remote.origin.push refs/heads/main:refs/heads/review'],
  '-u origin HEAD': ['git push -u origin HEAD', ON_FEATURE],
  '-u when up to date': ['git push -u origin old'],
  'bundled and abbreviated options': ['git push -qu --follow origin topic/a'],
  '--tags': ['git push --tags'],
  '--follow-tags': ['git push --follow-tags'],
  '--follow-tags past a tag that the remote has otherwise': ['git push --follow-tags', 'git push -q origin old:refs/tags/note'],
  'tag v1': ['git push origin tag note'],
  'a lightweight tag': ['git push origin light'],
  '--all': ['git push --all'],
  '--atomic': ['git push --atomic origin main note'],
  'src:dst': ['git push origin main:other note:refs/tags/renamed'],
  'an expression': ['git push origin main~1:refs/heads/earlier'],
  'a glob': ['git push origin "refs/heads/topic/*:refs/heads/agent/*"'],
  'a detached HEAD': ['git push origin HEAD:refs/heads/loose', 'git checkout -q --detach && git commit -q --allow-empty -m loose'],
  'a non-ASCII branch': ['git push -u origin größe', 'git branch größe'],
  'a stale tracking ref that says up to date': ['git push origin main', 'git update-ref refs/remotes/origin/main main'],
  'git -C': ['cd / && git -C "$HOME" -C "my äpp" push'],
  '--git-dir': ['cd / && git --git-dir="$HOME/my äpp/.git" push'],
  'a subfolder': ['cd deep/er && git push', 'mkdir -p deep/er'],
  'an alias': ['git ship main', 'git config alias.ship "p origin" && git config alias.p "push --follow-tags"'],
  'a shell alias': ['git ship main', 'git config alias.ship "!git push origin"'],
  'an npm script': ['npm run -s ship', `echo '{"scripts":{"ship":"git push"}}' >package.json`],
  pushurl: ['git push', 'git config remote.origin.pushurl "$1"'],
  'several push URLs': ['git push', 'git remote set-url --add origin "$1"'],
  insteadOf: ['git push', 'git config --global "url.${1%/*}/.insteadOf" forge: && git remote set-url origin forge:app.git'],
  'pushInsteadOf over insteadOf': ['git push', `git remote set-url origin forge: && git config url.http://no.test/.insteadOf forge: &&
    git config --global "url.$1.pushInsteadOf" forge:`],
  includeIf: ['git push', `git config -f ../work remote.origin.pushurl "$1" && git config --global "includeIf.gitdir:$PWD/.path" work`],
  'a local path that the sandbox may not write': ['git push', 'git remote set-url origin ../../remotes/app.git'],
}; // prettier-ignore

const HELD = {
  '-o': ['git push -o ci.skip --push-option="a b" origin main'],
  '--force': ['git push --force', REWRITE],
  '--force back to an ancestor': ['git push --force origin old:main', 'git push -q origin main'],
  '+ref': ['git push origin +main topic/a', REWRITE],
  '--force-with-lease': ['git push --force-with-lease', REWRITE],
  '--force-with-lease=ref:oid': ['git push --force-with-lease=main:light origin main', REWRITE],
  'deleting a branch': ['git push origin --delete old'],
  'deleting an unfetched branch': ['git push origin :old', 'git branch -qD old && git branch -qrD origin/old'],
  'deleting a tag': ['git push origin :refs/tags/gone'],
  'deleting a tag that is gone here': ['git push -d origin gone', 'git tag -d gone'],
  'notes': ['git push origin refs/notes/commits', 'git notes add -m note'],
}; // prettier-ignore

async function arrange(t, setUp = 'true', remote = '') {
  const world = await World.create(t, { init: false });
  const second = await world.addRemote('second');
  world.script(`${world.bare()}/hooks/post-receive`, 'env | grep "^GIT_PUSH_OPTION_[0-9]" | sort >>../options');
  await world.plain(`${HISTORY} && ${setUp}`, second);
  await world.ok(`rw init --only '*' ${remote}`);
  return world;
}

for (const [name, [command, setUp, remote]] of Object.entries(ORDINARY)) {
  test(`${name}: queued and flushed, it leaves what plain git leaves`, async (t) => {
    assert.ok((await assertLikePlainGit(await arrange(t, setUp, remote), command)).hasChanged);
  });
}

for (const [name, [command, setUp]] of Object.entries(HELD)) {
  test(`${name}: held, and after a yes it leaves what plain git leaves`, async (t) => {
    const world = await arrange(t, setUp);
    const between = () => world.expectExit(75, 'rw-flush');
    assert.ok((await assertLikePlainGit(world, command, { between, flush: () => world.answer(['y']) })).hasChanged);
  });
}

test('a lease is the one from when the push was queued', async (t) => {
  const world = await arrange(t, REWRITE);
  await world.queue('git push --force-with-lease');
  const theirs = await world.plain(
    'id=$(git commit-tree -p light -m theirs light^{tree}) && git push -q origin $id:main && echo $id',
  );
  const { code, text } = await world.answer(['y']);
  assert.equal(code, 1);
  assert.match(text, /stale info/);
  assert.equal(await world.remoteMain(), theirs);
});

test('--force-if-includes is not queued where it would refuse', async (t) => {
  const world = await arrange(
    t,
    'git update-ref refs/remotes/origin/main "$(git commit-tree -p old -m theirs old^{tree})"',
  );
  const command = 'git push --force-with-lease --force-if-includes origin main';
  assertAdvice(
    await world.expectExit(128, command, { in: 'cursor' }),
    'not queued: --force-if-includes would refuse it',
  );
});

const NEVER_QUEUED = {
  'git push --dry-run': /dry run is never queued/,
  'git push -n': /dry run is never queued/,
  'git push --mirror': /--mirror depends on what the remote holds/,
  'git push --prune origin "refs/heads/*:refs/heads/*"': /--prune depends/,
  'git push origin :': /matching push/,
  'git -c push.default=matching push': /matching push/,
  'git push --signed': /signed push/,
  'git push --receive-pack=x': /names a program/,
};

test('what cannot be pinned is explained, and not queued', async (t) => {
  const world = await arrange(t);
  for (const [command, reason] of Object.entries(NEVER_QUEUED)) {
    assertAdvice(await world.expectExit(128, command, { in: 'cursor' }), reason, 'not queued', 'required_permissions');
  }
  assert.deepEqual((await world.expectExit(128, 'git -c push.default=nothing push', { in: 'cursor' })).advice, []);
  assert.deepEqual(await world.entries(), []);
});
