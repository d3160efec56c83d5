import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAdvice } from '../world/expect.js';
import { addForge } from '../world/forge.js';
import { World } from '../world/world.js';

async function arrange(t) {
  const world = await World.create(t);
  const forge = await addForge(world);
  const answer = (answers) => world.answer(answers, 'rw-flush', { env: forge.env });
  return { world, forge, answer };
}

const FORMS = {
  '--fill': { title: 'Add a thing', body: 'It is needed.', draft: false, baseRefName: 'main' },
  '--title "A $(title)" --body-file notes.md --draft -B dev': {
    title: 'A $(title)',
    body: '- from the file\n',
    draft: true,
    baseRefName: 'dev',
  },
  '-t T -b "- a list"': { title: 'T', body: '- a list', draft: false, baseRefName: 'main' },
};

for (const [options, expected] of Object.entries(FORMS)) {
  test(`gh pr create ${options} is pinned, waits for its branch, and is one question with it`, async (t) => {
    const { world, forge, answer } = await arrange(t);
    world.write('notes.md', '- from the file\n');
    const result = await world.queue(
      `git push -fu origin my-work 2>/dev/null; gh pr create ${options.replace('"A $(title)"', "'A $(title)'")}`,
    );
    assertAdvice(result, /NOT opened\. Queued as \w+: pull request/);
    assert.deepEqual(
      (await world.entries()).map(({ kind }) => kind),
      ['push', 'pull-request'],
    );
    await world.plain('echo changed >notes.md && git checkout -q main');
    const { code, text } = await answer(['y']);
    assert.equal(code, 0, text);
    for (const shown of [
      'github.localhost/team/app',
      `my-work into ${expected.baseRefName}`,
      `title: ${expected.title}`,
      `| ${expected.body.trim()}`,
      'rw: http://git.example.test/pull/1',
    ])
      assert.ok(text.includes(shown), text);
    const [{ title, body, draft, baseRefName, headRefName, pushed }] = forge.created;
    assert.deepEqual({ title, body, draft, baseRefName, headRefName }, { ...expected, headRefName: 'my-work' });
    assert.ok(pushed['refs/heads/my-work']);
  });
}

test('a pull request that exists already counts as done', async (t) => {
  const { world, forge, answer } = await arrange(t);
  await world.queue('git push origin my-work; gh pr create --fill');
  forge.open.push({
    id: 'P',
    number: 7,
    url: 'http://git.example.test/pull/7',
    state: 'OPEN',
    baseRefName: 'main',
    headRefName: 'my-work',
  });
  const { code, text } = await answer(['y']);
  assert.equal(code, 0, text);
  assert.match(text, /it exists already\.\nrw: http:\/\/git\.example\.test\/pull\/7/);
  assert.deepEqual(forge.created, []);
});

test("behind an ssh alias a pull request goes to the alias's host, and its URL is logged for the agent", async (t) => {
  const { world, forge, answer } = await arrange(t);
  // ssh finds the home folder in the password file, so it is told of the world's.
  world.write('../.ssh/config', 'Host work\n  HostName github.localhost\n');
  world.script('../tools/ssh', `exec '${await world.plain('command -v ssh')}' -F "$HOME/.ssh/config" "$@"`);
  await world.plain('git push -q origin my-work && git config remote.origin.url git@work:team/app.git');
  const { said } = await world.queue('gh pr create --fill', {
    env: { PATH: `${world.wrappers}:${world.home}/tools:${world.plainPath}` },
  });
  assert.match(said, /-> github\.localhost\/team\/app\./);
  assert.equal((await answer(['y'])).code, 0);
  assert.equal(forge.created.length, 1);
  assert.match(await world.ok('rw log'), /\| http:\/\/git\.example\.test\/pull\/1$/);
  assert.match(
    await world.ok('rw status', { in: 'cursor' }),
    /is done: opened pull request[^]*example\.test\/pull\/1"/,
  );
});

test('a form that cannot be pinned is explained, and not queued', async (t) => {
  const { world } = await arrange(t);
  const forms = {
    '--fill': /neither pushed nor queued/,
    '-H my-work -t T -F -': /body is not in a plain file/,
    '--web': /cannot pin --web/,
  };
  for (const [options, reason] of Object.entries(forms))
    assertAdvice(
      await world.expectExit(1, `gh pr create ${options}`, { in: 'cursor', input: 'text' }),
      'NOT opened, and not queued',
      reason,
    );
  assert.deepEqual(await world.entries(), []);
});
