import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { test } from 'node:test';
import { cursorSession } from '../world/cursor-events.js';
import { World } from '../world/world.js';

test("Cursor's denied *.HOST holds a push to HOST itself, with no hook, and asking again does not lift that", async (t) => {
  const world = await World.create(t);
  world.write('.cursor/sandbox.json', '{ "networkPolicy": { "deny": ["*.GIT.example.test"] } }');
  await world.commit();
  assert.match((await world.queue()).said, /held until .* the deny list in Cursor/);
  await world.queue(undefined, { in: 'unmarked' });
  const before = world.server.requests.length;
  assert.match((await world.expectExit(75, 'rw-flush')).said, /deny list/);
  assert.equal(world.server.requests.length, before);
});

test('a hold that is kept with the user follows a repository that is moved', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.queue('git push origin main');
  await world.queue('git tag v1 && git push origin v1');
  await world.ok(['rw', 'drop', (await world.entries())[0].id]);
  renameSync(world.repo, world.path('../moved'));
  const { said } = await world.expectExit(75, 'rw init && rw-flush', { cwd: '../moved' });
  assert.match(said, /the push of its branch was dropped/);
});

const codes = async (world) => (await world.entries()).map((entry) => entry.codes.join());

async function withCursorHooks(t) {
  const world = await World.create(t, { cursorHooks: false });
  await world.ok('rw agents cursor');
  await world.commit();
  return { world, cursor: cursorSession(world) };
}

test("without Cursor's hooks a push is held, and the cure lets later ones go", async (t) => {
  const world = await World.create(t, { cursorHooks: false });
  const { said } = await world.queue('git push origin main:a');
  await world.ok(
    /cannot learn of a no in Cursor \(for later pushes: (rw agents) --user cursor\)/.exec(said)[1] + ' cursor',
  );
  await cursorSession(world).run('git push origin main:b');
  await world.expectExit(75, 'rw-flush');
  assert.deepEqual([await codes(world), 'refs/heads/b' in (await world.remoteRefs())], [['needs-hooks'], true]);
});

test('in Cursor a push that was asked for and never ran holds the queued one, in either order', async (t) => {
  for (const isFirst of [true, false]) {
    const { world, cursor } = await withCursorHooks(t);
    if (isFirst) await cursor.ask('git push');
    await cursor.run('git push origin main');
    if (!isFirst) await cursor.ask('git push');
    const before = world.server.requests.length;
    assert.match((await world.expectExit(75, 'rw-flush')).said, /a request to push in Cursor has had no answer/);
    assert.equal(world.server.requests.length, before);
  }
});

test('a no outlasts an amend, another name and another session, until a yes at a terminal', async (t) => {
  const { world, cursor } = await withCursorHooks(t);
  await cursor.run('git push');
  const call = { tool_use_id: await cursor.ask('git push'), tool_name: 'Shell', tool_input: { command: 'git push' } };
  await cursor.fire('postToolUseFailure', { ...call, error_message: 'Rejected', failure_type: 'permission_denied' });
  await world.queue('git commit -q --amend --allow-empty -m again; git push; git push origin main:other', {
    in: 'unmarked',
  });
  for (let round = 0; round < 2; round++) await world.expectExit(75, 'rw-flush');
  assert.deepEqual(await codes(world), ['declined', 'declined']);
  assert.equal((await world.sayYes()).code, 0);
  await world.commit();
  await cursor.run('git push');
  await world.ok('rw-flush');
});

test('a turn that the person aborted holds its push, and one that ended does not', async (t) => {
  const { world, cursor } = await withCursorHooks(t);
  for (const [branch, status] of [
    ['a', 'completed'],
    ['b', 'aborted'],
  ]) {
    await cursor.run(`git push origin main:${branch}`);
    await cursor.fire('stop', { status });
  }
  assert.deepEqual(await codes(world), ['', 'aborted']);
});

test('a push is held where rw has no record of the session, or does not know a network setting', async (t) => {
  const world = await World.create(t);
  const agents = {
    AI_AGENT: 'no-record',
    COPILOT_CLI: 'no-record',
    CODEX_THREAD_ID: 'no-transcript',
    GEMINI_CLI: 'no-transcript',
  };
  for (const name of Object.keys(agents))
    await world.queue(`git push origin main:${name}`, { in: 'unmarked', env: { [name]: '1' } });
  assert.deepEqual(await codes(world), Object.values(agents));
  await world.ok('rw drop --all');
  world.write('.cursor/sandbox.json', '{ "networkPolicy": { "block": ["git.example.test"] } }');
  assert.match(
    (await world.queue('git push origin main:a')).said,
    /does not know the setting networkPolicy\.block of Cursor/,
  );
  await world.expectExit(75, 'rw-flush');
});

test("Claude Code's rules for hosts hold a push, in each form and from each file", async (t) => {
  const world = await World.create(t);
  world.write('../.claude/projects/app/id.jsonl', '');
  const env = { CLAUDE_CODE_CHILD_SESSION: '1', SANDBOX_RUNTIME: '1', CLAUDE_CODE_SESSION_ID: 'id' };
  const cases = [
    [{}, ''],
    [{ deny: ['git.example.test'] }, 'host-denied'],
    [{ deny: [{ domain: ['a.test', 'git.*.test'], access: 'write' }] }, 'host-denied'],
    [{ deny: ['other.test'] }, ''],
    [{ forbid: [] }, 'unknown-setting'],
  ];
  for (const [network, code] of cases) {
    world.write('.claude/settings.json', JSON.stringify({ sandbox: { network } }));
    await world.queue('git push origin main:a', { in: 'unmarked', env });
    assert.deepEqual(await codes(world), [code], JSON.stringify(network));
    await world.ok('rw drop --all');
  }
  // ssh goes through its proxy, which asks; and a project cannot say that nobody is asked.
  world.write('.claude/settings.json', JSON.stringify({ sandbox: { network: { strictAllowlist: true } } }));
  await world.queue('git push git@git.example.test:app.git main', { in: 'unshare', env });
  assert.match((await codes(world))[0], /^host-asked/);
});
