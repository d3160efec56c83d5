// Denials whose obvious cure fails. Each test does what rw says, word for word, in the real agent.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { test } from 'node:test';
import { changeSettings, DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { startRegistry } from '../world/registry.js';

async function arrange(t, agent) {
  const world = await worldWithAgents(t);
  await world.ok(`rw agents ${agent}`);
  return world;
}

/** Each test has a port of its own, as they share one network. */
function addServer(world, port) {
  const serve = `http.createServer((_, reply) => reply.end("served", process.exit)).listen(${port}, () => fs.writeFileSync("up", ""))`;
  world.write('serve.sh', `node -e '${serve}'`);
  world.write('get.sh', `until [ -e up ]; do sleep 0.1; done; curl -sS http://localhost:${port}/ && rm up`);
}

const ONE_COMMAND = /rw: without any permission: start the server and its client in one command\./;
const TOGETHER = 'rm up; sh serve.sh & sh get.sh';

test('claude: a server from an earlier command is out of reach, and one command for both works', async (t) => {
  const world = await arrange(t, 'claude');
  addServer(world, 4101);
  const stop = () => (world.write('stop', ''), TOGETHER);
  const server = { command: 'sh serve.sh & until [ -e stop ]; do sleep 0.1; done', run_in_background: true };
  const { context, results } = await DRIVERS.claude(world, [server, 'sh get.sh', stop]);
  assert.match(context, ONE_COMMAND, context.slice(-3000));
  assert.doesNotMatch(context, /rerun with dangerously/);
  assert.match(results[2], /served/);
});

test('gemini: a server from an earlier command is out of reach, and one command for both works', async (t) => {
  const world = await arrange(t, 'gemini');
  addServer(world, 4102);
  world.write('together.sh', TOGETHER);
  const steps = [{ command: 'sh serve.sh', is_background: true }, 'sh get.sh | cat', 'sh together.sh'];
  const { context, results } = await DRIVERS.gemini(world, steps);
  assert.match(context, ONE_COMMAND, context.slice(-3000));
  assert.match(results[2], /served/);
});

test('codex: a server and its client both need the escalation', async (t) => {
  const world = await arrange(t, 'codex');
  addServer(world, 4103);
  const escalated = (cmd, more) => ({ cmd, sandbox_permissions: 'require_escalated', justification: 'rw', ...more });
  const steps = [
    'sh serve.sh >/dev/null 2>&1 &',
    'curl -sS http://localhost:4103/',
    escalated('sh serve.sh', { yield_time_ms: 250 }),
    escalated('sh get.sh'),
  ];
  const { context, results } = await DRIVERS.codex(world, steps, { approve: true, trustsHooks: true });
  assert.match(
    context,
    /rerun with sandbox_permissions[^.]*\. A server that you start needs the same/,
    context.slice(-3000),
  );
  assert.match(results[3], /served/);
});

test("claude: the user's own server is reached from outside, and one that is not running is not blamed", async (t) => {
  const world = await arrange(t, 'claude');
  const connect = (port) => `node -e 'net.connect(${port}, "127.0.0.1", process.exit)' && echo connected`;
  const command = connect(world.server.port);
  const { context, results } = await DRIVERS.claude(world, [
    connect(5432),
    command,
    { command, dangerouslyDisableSandbox: true },
  ]);
  assert.equal(
    context.match(/rw: the [\w ]+ blocks network access[^]{0,99}rerun with dangerouslyDisableSandbox/g)?.length,
    1,
  );
  assert.doesNotMatch(context.split(`${world.server.port}, `)[0], /rw: the/);
  assert.match(results[2], /connected/);
});

test("claude: a registry's host that the user refuses is left shut, and one that they approve is not blamed", async (t) => {
  const world = await arrange(t, 'claude');
  const registry = await startRegistry(world);
  changeSettings(world, 'claude', ({ sandbox }) => sandbox.network.allowedDomains.push(`127.0.0.1:${registry.port}`));
  world.write('dep/package.json', '{ "name": "dep", "version": "1.0.0" }');
  await world.plain('cd dep && npm publish');
  await world.plain('rm -r ../.npm/*');
  world.write('package.json', '{}');

  const { results } = await DRIVERS.claude(world, ['npm install dep']);
  assert.doesNotMatch(results[0], /rw: /);
  assert.ok(world.exists('node_modules/dep'), results[0]);

  const approve = ({ tool_name }) => tool_name === 'Bash';
  const { context } = await DRIVERS.claude(world, ['npm_config_cache=.cache/other npm view dep'], { approve });
  assert.match(context, /is blocked, as the user refused the connection in Claude Code\. Do not try another way/);
  assert.doesNotMatch(context, /(rerun|else) with dangerouslyDisableSandbox/);
  assert.doesNotMatch(await world.ok('rw grant --dry-run'), /^\+.*registry\.example\.test/m);
});

test("claude: zsh's here-document, and a half-done git worktree add", async (t) => {
  const world = await arrange(t, 'claude');
  world.write('document.zsh', 'cat <<EOF\ntext\nEOF');
  const document = 'zsh document.zsh';
  const add = 'git worktree add -b topic ../topic';
  const steps = [
    // This Claude Code sets the variable itself, which the versions in users' reports did not.
    `unset TMPPREFIX; ${document}`,
    `unset TMPPREFIX; export TMPPREFIX="\${TMPDIR:-$PWD}/zsh"; ${document}`,
    add,
    { command: add.replace('-b', '-B'), dangerouslyDisableSandbox: true },
  ];
  const { context, results } = await DRIVERS.claude(world, steps);
  assert.ok(context.includes('permission: export TMPPREFIX=\\"${TMPDIR:-$PWD}/zsh\\"; at the start'), results[0]);
  assert.equal(results[1], 'text');
  assert.match(results[2], /rerun with dangerouslyDisableSandbox.*Use -B for -b/);
  assert.ok(world.exists('../topic/.git'), results[3]);
});

test('gemini: for a folder that is not there yet, it is not told to ask for the whole home', async (t) => {
  const world = await arrange(t, 'gemini');
  world.write('step.sh', 'rw run -- mkdir -p ~/notes/a 2>&1 | cat');
  function follow([advice]) {
    const [, paths, folder] =
      /write: (\[.*?\])\}\}, once the user has created "~\/(.*?)"/.exec(advice) ?? assert.fail(advice);
    assert.deepEqual(JSON.parse(paths), [world.path('../notes')]);
    mkdirSync(world.path(`../${folder}`));
    return { command: 'sh step.sh', additional_permissions: { fileSystem: { write: JSON.parse(paths) } } };
  }
  await DRIVERS.gemini(world, ['sh step.sh', follow], { approve: true });
  assert.ok(world.exists('../notes/a'));
});

test('claude and codex: the lasting setting that the user is told of lets gh out', async (t) => {
  const world = await worldWithAgents(t);
  // It stands for a gh that fails on macOS, and shows by a write where it ran.
  world.script(
    '../bin/gh',
    'touch ~/outside 2>/dev/null || { echo "Get \\"https://a.test/\\": x509: OSStatus -26276" >&2; exit 1; }; rm ~/outside; echo fine',
  );
  world.env.PATH = `${world.path('../bin')}:${world.env.PATH}`;
  world.write('../.bash_profile', `PATH='${world.env.PATH}'`);
  await world.ok('rw agents claude codex');
  const first = await DRIVERS.claude(world, ['gh api user']);
  const [, pattern] = /add \\"(gh \*)\\" to sandbox\.excludedCommands/.exec(first.context);
  changeSettings(world, 'claude', ({ sandbox }) => (sandbox.excludedCommands = [pattern]));
  assert.deepEqual((await DRIVERS.claude(world, ['gh api user'])).results, ['fine']);

  const codex = () =>
    DRIVERS.codex(world, [{ cmd: 'gh api user', login: false }], { flags: ['--dangerously-bypass-hook-trust'] });
  const [, rule, file] = /add (prefix_rule.*?\)) to ~\/(\S+)\./.exec((await codex()).context);
  world.write(`../${file}`, rule.replaceAll('\\"', '"'));
  assert.match((await codex()).results[0], /fine/);
});
