import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from '../world/world.js';

const COMMIT = 'git commit -q --allow-empty -m';
const MOVE_LIB = `git -C lib commit -q --allow-empty -m "$(git rev-parse HEAD)" && git commit -qam "move lib"`;

test('a push waits for the commit of its submodule, and rw init offers to trust that too', async (t) => {
  const world = await World.create(t);
  await world.plain(
    'git push -q "$1" main && git submodule -q add "$1" lib && git commit -qm lib && git push -q',
    await world.addRemote('lib'),
  );
  const before = await world.remoteMain();
  const assertBothArrived = async () =>
    assert.equal(
      `${await world.remoteMain()}\n${await world.remoteMain('lib')}`,
      await world.plain('git rev-parse HEAD HEAD:lib'),
    );

  assert.match((await world.queue(`${MOVE_LIB} && git push`)).said, /held.*submodule lib, which is on no remote/);
  await world.queue('git -C lib push');
  assert.match((await world.queue('git push')).said, /It waits: it needs commit \w+ of the submodule lib, whose push/);
  const { entries } = JSON.parse(await world.ok('rw status --all --json', { cwd: '..' }));
  assert.deepEqual(
    entries.map(({ repository, state }) => [repository, state]),
    [
      [world.path('lib'), 'held'],
      [world.repo, 'held'],
    ],
  );
  await world.promptSays(await world.shell(), /2 operations have NOT gone out|it needs commit/);
  assert.equal((await world.answer(['n'])).code, 75);
  assert.equal(await world.remoteMain(), before);
  await world.answer(['y'], `rw-flush ${entries[0].id}`);
  await assertBothArrived();

  assert.match((await world.answer(['y'], 'rw init')).text, /lib:\n.*http:\S+lib\.git[^]*Trusted 1 submodule/);
  await world.queue(`${MOVE_LIB} && git push; git -C lib push`);
  await world.promptSays(await world.shell(), /\[my äpp\] pushed main/);
  await assertBothArrived();
  assert.deepEqual(
    JSON.parse(await world.ok('rw log --json'))
      .entries.slice(-2)
      .map(({ repository }) => repository),
    [world.path('lib'), world.repo],
  );

  // A teammate moves the submodule on, and the agent follows with no network.
  const theirs = await world.plain(
    'cd "$1" && id=$(git commit-tree -p main -m theirs main^{tree}) && git update-ref refs/heads/main $id && echo $id',
    world.bare('lib'),
  );
  await world.plain('git update-index --cacheinfo "160000,$1,lib"', theirs);
  assert.match(
    (await world.run('git submodule update', { in: 'cursor' })).said,
    /no copy of origin yet for the submodule lib/,
  );
  await world.ok('rw-flush');
  const [, read] = /in lib: the copy .* run (.*), then/.exec(await world.ok('rw status', { in: 'cursor' }));
  await world.ok(`(${read}) && git submodule update`, { in: 'cursor' });
  assert.equal(await world.plain('git -C lib rev-parse HEAD'), theirs);
});

test('a restacked series of branches is one question, and another rewritten branch is its own', async (t) => {
  const world = await World.create(t);
  const build = (message) =>
    `git checkout -q main && for name in a b c; do git checkout -qB $name && ${COMMIT} "$name ${message}"; done &&
    git checkout -qB other main && ${COMMIT} "other ${message}"`;
  await world.plain(`${build('old')} && git push -q origin a b c other && ${build('new')}`);
  const before = await world.remoteRefs();
  await world.queue('for name in b other a c; do git push --force-with-lease origin $name; done');
  const { code, text } = await world.answer(['n', 'n']);
  assert.equal(code, 75, text);
  assert.match(text.split('[y/N')[0], /FORCE b[^]*FORCE a[^]*- \w+ a old[^]*FORCE c/);
  assert.doesNotMatch(text, /not been asked yet/);
  assert.deepEqual(await world.remoteRefs(), before);
  await world.answer(['y', 'n']);
  const after = await world.remoteRefs();
  assert.deepEqual(
    Object.keys(after).filter((ref) => after[ref] !== before[ref]),
    ['refs/heads/a', 'refs/heads/b', 'refs/heads/c'],
  );
});

test('a series stops at a branch that a teammate has pushed to, and the cure keeps both their work and the restack', async (t) => {
  const world = await World.create(t);
  const build = (message) =>
    `git checkout -q main && for name in a b; do git checkout -qB $name && ${COMMIT} "$name ${message}"; done`;
  await world.plain(`${build('old')} && git push -q origin a b`);
  await world.plain(
    'git checkout -q a && touch theirs && git add theirs && git commit -qm theirs && git push -q "$1" a',
    world.bare(),
  );
  await world.plain(build('new'));
  const before = await world.remoteRefs();
  await world.queue('for name in a b; do git push --force-with-lease origin $name; done');
  const { text } = await world.answer(['y']);
  assert.match(text, /FORCE a.*\n +WARNING: someone has pushed[^]*\[y\/N/);
  assert.deepEqual(await world.remoteRefs(), before);
  const [, cure] = /in a sandbox: (.*?); elsewhere/.exec(text);
  await world.queue(`${cure} && git push --force-with-lease origin a`);
  assert.equal((await world.answer(['y', 'y'])).code, 0);
  assert.equal(await world.plain('git -C "$1" log --format=%s a', world.bare()), 'theirs\na new\nfirst');
});
