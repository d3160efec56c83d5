// What comes back from a replay, and whether the next step that rw names is the true one.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAdvice } from '../world/expect.js';
import { until } from '../world/terminal.js';
import { installed, World } from '../world/world.js';

const INSIDE = { in: 'cursor' };
const COMMIT = 'git commit -q --allow-empty -m';
const upstream = (world) => world.plain('git rev-parse --abbrev-ref @{upstream}');

test("the remote's own lines are shown, logged and told to the agent once, escaped and without git's progress", async (t) => {
  const world = await World.create(t);
  world.script(
    `${world.bare()}/hooks/post-receive`,
    String.raw`printf '\nOpen \033[31mone:\n   http://git.example.test/new\n'`,
  );
  await world.queue('echo x >x && git add x && git commit -qm x && git push');
  const { advice } = await world.expectExit(0, 'rw-flush');
  assert.deepEqual(advice.slice(1), [
    String.raw`rw: remote: Open \u001b[31mone:`,
    'rw: remote: http://git.example.test/new',
  ]);
  assert.match(await world.ok('rw log'), /replayed .*\n {2}\| remote: Open \\u001b.*\n {2}\| remote: http:\S+$/);
  assert.doesNotMatch(await world.ok('rw status'), /is done/, "the person's own look is not the agent's");
  const heard = /\w{8} is done: pushed main.*quoted: "remote: Open \\u001b.*http:\/\/git\.example\.test\/new"/;
  assertAdvice(await world.queue('git push origin main:a'), heard);
  assert.doesNotMatch((await world.queue('git push origin main:b; rw status; exit 75')).all, /is done/);
});

test("a deferred command keeps its terminal, and the agent hears its status and its output's end", async (t) => {
  const world = await World.create(t);
  await world.queue(
    `rw defer -- sh -c 'test -t 0 && test -t 1 && seq 100 && echo "$SHELL"'; rw defer -- sh -c 'echo broken >&2; exit 3'`,
  );
  const { text } = await world.answer(['y', 'y'], 'SHELL=/bin/my-shell rw-flush');
  assert.match(text, /the agent will see its exit status and the end of its output\n[^\n]*\[y\/N\]/);
  const [ran, failed] = JSON.parse(await world.ok('rw log --json')).entries;
  assert.deepEqual([ran.results.length, ...ran.results.slice(-3)], [20, '100', '/bin/my-shell', '(exit status 0)']);
  assert.deepEqual([failed.reason, failed.results], ['it exited with 3', ['broken']]);
  assert.match(await world.ok('rw status', INSIDE), /is done: ran sh[^]*100\\n[^]*exited with 3[^]*quoted: "broken"/);
  assert.doesNotMatch(await world.ok('rw status', INSIDE), /quoted/);
});

test('a push that a protected branch refused is not to be retried, and the next is not promised', async (t) => {
  const world = await World.create(t);
  world.script(
    `${world.bare()}/hooks/pre-receive`,
    '! grep -q " refs/heads/main$" || { echo "main is protected."; exit 1; }',
  );
  await world.queue(`${COMMIT} a && git push`);
  const { said } = await world.expectExit(1, 'rw-flush');
  assert.match(
    said,
    /main is protected\. Next: the remote will refuse the same push again.*push to another one.*Then rw drop/,
  );
  assert.doesNotMatch(said, /retry|rebase/);
  for (const command of ['git push', `${COMMIT} b && git push`]) {
    const next = await world.queue(command);
    assert.match(next.said, /But the remote refused the last push of main \(pre-receive hook declined\)/);
    assert.doesNotMatch(next.said, /It replays/);
  }
  assert.match((await world.queue('git push origin main:other')).said, /It replays/);
  await world.expectExit(1, 'rw-flush');
  await world.plain('git reset -q origin/main');
  assert.match((await world.expectExit(1, 'rw-flush')).said, /FAILED/, 'as rw status says');
});

test('a failing pre-push test, or a push that git would refuse anyway, says so and asks for no permission', async (t) => {
  const world = await World.create(t);
  const twice = await world.expectExit(128, 'git branch a && git push origin a:refs/heads/x main:refs/heads/x', INSIDE);
  assert.match(
    twice.said,
    /^rw: NOT pushed, and not queued: git would refuse it with the network too \(.*more than one src[^\n]*$/,
  );
  const detached = await world.expectExit(128, 'git checkout -q --detach && git push origin HEAD', INSIDE);
  assert.match(detached.said, /not queued: .*Push HEAD:refs\/heads\/NAME/);
  await world.plain('git checkout -q main');
  world.script('.git/hooks/pre-push', 'echo "1 test failed"; exit 1');
  const { said } = await world.expectExit(128, `${COMMIT} a && git push`, INSIDE);
  assert.match(said, /^rw: NOT pushed, and not queued: the pre-push hook refused it\. Fix what it reported[^\n]*$/);
});

test('after a queued push -u, the cure for a plain push works, and a push that lands keeps the -u', async (t) => {
  const world = await World.create(t);
  await world.queue(`git checkout -qb a origin/main && ${COMMIT} a && git push -u origin a`);
  const [, cure] = /to push now, as (.*?), rerun/.exec((await world.queue(`${COMMIT} more && git push`)).said);
  await world.ok(cure);
  assert.deepEqual([await upstream(world), world.entryFiles()], ['origin/a', []]);

  await world.queue(`git checkout -qb b && ${COMMIT} b && git push -u origin b`);
  await world.ok(`${COMMIT} amended --amend && git push origin b`);
  assert.deepEqual([await upstream(world), world.entryFiles()], ['origin/b', []]);

  // Where git's configuration cannot be written, the replay sets the upstream.
  await world.queue(`git checkout -qb c && ${COMMIT} c && git push -u origin c`);
  await world.ok('git push -u origin c', { in: 'cursorOnline' });
  assert.match((await world.expectExit(0, 'rw-flush')).said, /already had it/);
  assert.equal(await upstream(world), 'origin/c');
});

test('under replay turn the agent is told so, and a slow push is never called unsent', async (t) => {
  const world = await World.create(t);
  world.script('../desktop/notify-send', 'echo "$3" >>"$HOME/notified"');
  await world.ok('rw config replay turn && PATH="$HOME/desktop:$PATH" rw setup');
  assert.match((await world.queue(`${COMMIT} a && git push`)).said, /It replays when this turn ends/);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  world.server.intercept = ({ method }) => method === 'POST' && released;
  const said = await world.ok('~/.local/share/rw-flush/launch agent claude', {
    input: JSON.stringify({ hook_event_name: 'Stop', session_id: 's', cwd: world.repo }),
  });
  assert.match(JSON.parse(said).systemMessage, /^rw: Still sending main .*next prompt will say how it went/);
  release(false);
  await until(() => world.exists('../notified') && world.read('../notified'));
  assert.match(world.read('../notified'), /^In my äpp, rw pushed main \(\w+\) -> origin\.\n$/);
  await world.promptSays(await world.shell(), /pushed main/);
});

test('a remote that goes silent in mid-push is given up after three minutes, once for the whole queue', async (t) => {
  const world = await World.create(t);
  await world.queue(`${COMMIT} a && git push origin main:a; git push origin main:b`);
  let hangs = 0;
  world.server.intercept = ({ url }) => url.endsWith('/git-receive-pack') && (hangs++, world.write('../hung', ''));
  // Nobody waits that long: once the remote hangs, the time is up.
  const preload = world.write(
    '../hurry.cjs',
    `const real = setTimeout;
    globalThis.setTimeout = (then, ms, ...args) => {
      const timer = real(then, ms, ...args);
      if (ms !== 180_000 || !new Error().stack.includes('contact')) return timer;
      const poll = setInterval(() => require('node:fs').existsSync(process.env.HOME + '/hung') && (clearInterval(poll), then()), 20).unref();
      return timer;
    };
    Error.stackTraceLimit = 30;`,
  );
  const { advice } = await world.expectExit(75, [process.execPath, '--require', preload, `${installed}/bin/rw-flush`]);
  assert.deepEqual([advice.filter((line) => /waiting .*timed out/.test(line)).length, hangs], [2, 1]);
  world.server.intercept = undefined;
  await world.ok('rw-flush');
});

test('a later push, from where nobody is asked, does not undo a no to its host', async (t) => {
  const world = await World.create(t);
  world.write('.cursor/sandbox.json', '{ "networkPolicy": { "deny": ["git.example.test"] } }');
  await world.queue(`${COMMIT} refused && git push`);
  assert.match((await world.queue(`${COMMIT} later && git push`, { in: 'unmarked' })).said, /held until .* deny list/);
  const before = world.server.requests.length;
  await world.expectExit(75, 'rw-flush');
  // Now the no is only in what rw has stored, and the next push comes from a commit.
  await world.ok(`rw config autoPush true && ${COMMIT} last`);
  await until(async () =>
    (await world.run('rw-flush')).said.includes(await world.plain('git rev-parse --short=7 HEAD')),
  );
  assert.match((await world.expectExit(75, 'rw-flush')).said, /held .*deny list/);
  assert.deepEqual([world.entryFiles().length, world.server.requests.length], [1, before]);
  assert.equal((await world.answer(['y'])).code, 0);
});

test('a queue of unusable files is not said to wait for a yes', async (t) => {
  const world = await World.create(t);
  world.write('.git/rw/queue/cut.json', '{');
  assert.match((await world.expectExit(75, 'rw-flush')).said, /^rw: not used, and kept: [^\n]*$/);
});
