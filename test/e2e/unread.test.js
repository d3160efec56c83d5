// What rw concludes does not depend on where the output goes. Claude Code gives a command one regular file.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { test } from 'node:test';
import { World } from '../world/world.js';

const LOGGED_OUT = 'echo "To get started with GitHub CLI, please run:  gh auth login" >&2; exit 4';

test("a command's own fault is neither blamed nor queued, in a file or on a terminal", async (t) => {
  const world = await World.create(t);
  await world.plain('git checkout -qb topic && git push -qu origin topic && git commit -q --allow-empty -m x');
  world.script('../tools/gh', LOGGED_OUT);
  world.env.PATH = `${world.wrappers}:${world.path('../tools')}:${world.plainPath}`;
  await world.ok('rw setup');
  // As in Claude Code, the only way out is a proxy, and asking it again would ask the person again.
  const proxy = createServer((request, response) => {
    const options = { method: request.method, headers: request.headers };
    request.pipe(
      forward(request.url, options, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))),
    );
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  world.onClose(() => proxy.close().closeAllConnections());
  world.server.intercept = ({ url }, response) => url.includes('receive-pack') && response.writeHead(403).end();
  const address = `http://127.0.0.1:${proxy.address().port}`;
  const env = { CLAUDE_CODE_CHILD_SESSION: '1', SANDBOX_RUNTIME: '1', http_proxy: address, https_proxy: address };
  for (const [command, code] of [
    ['git push', 128],
    ['git fetch origin nosuchbranch', 128],
    ['gh pr create -t T -b B --repo team/app', 4],
  ]) {
    await world.expectExit(code, `${command} >log 2>&1`, { env });
    const onTerminal = await world.answer([], command, { env });
    assert.equal(onTerminal.code, code, onTerminal.text);
    assert.doesNotMatch(world.read('log') + onTerminal.text, /rw: /);
  }
  assert.deepEqual(await world.entries(), []);
});

test('on a terminal with no network, a pull request is queued only for a user who is logged in', async (t) => {
  const world = await World.create(t);
  await world.plain('git checkout -qb topic && git push -qu origin topic');
  world.script('../tools/gh', LOGGED_OUT);
  world.env.PATH = `${world.wrappers}:${world.path('../tools')}:${world.plainPath}`;
  await world.ok('rw setup');
  const create = () => world.answer([], 'gh pr create -t T -b B -B main --repo team/app', { in: 'cursor', env: { GH_HOST: 'git.example.test' } }); // prettier-ignore
  const loggedOut = await create();
  assert.equal(loggedOut.code, 4);
  assert.doesNotMatch(loggedOut.text, /rw: /);
  assert.deepEqual(await world.entries(), []);
  world.script('../tools/gh', '[ "$1 $2" = "auth token" ] || { echo error connecting >&2; exit 1; }');
  const { code, text } = await create();
  assert.equal(code, 75, text);
});
