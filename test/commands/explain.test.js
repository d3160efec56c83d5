import assert from 'node:assert/strict';
import { test } from 'node:test';
import { installed, World } from '../world/world.js';

const LOG = "Error: EROFS: read-only file system, open '%/cäche.json'\nError: getaddrinfo EAI_AGAIN api.exmaple.test\n";
const bare = (t) => World.create(t, { setup: false, init: false });
const explain = async (world, options) => JSON.parse(await world.ok('rw explain --json', options));

test('findings are confirmed inside a sandbox, and only listed outside', async (t) => {
  const world = await bare(t);
  const input = LOG.replace('%', world.home);
  for (const [where, sandbox] of [
    ['cursor', 'cursor'],
    ['unmarked', 'unknown'],
    ['unshare', null],
    ['outside', null],
  ]) {
    const report = await explain(world, { in: where, input });
    assert.equal(report.sandbox, sandbox);
    assert.deepEqual(
      report.findings.map(({ capability, resource, confirmed }) => [capability, resource, confirmed]),
      [
        ['write', `${world.home}/cäche.json`, sandbox !== null],
        ['network', 'api.exmaple.test', sandbox !== null],
      ],
    );
  }
});

test('a marker alone confirms nothing, and nor does a file whose own mode refuses', async (t) => {
  const world = await bare(t);
  const stale = await explain(world, {
    input: LOG.replace('%', world.home),
    env: { CODEX_SANDBOX_NETWORK_DISABLED: '1' },
  });
  assert.deepEqual(
    stale.findings.map(({ confirmed }) => confirmed),
    [false, false],
  );
  const input = `EACCES: permission denied, open '${world.write('../locked', '', 0o444)}'`;
  assert.equal((await explain(world, { in: 'cursor', input })).findings[0].confirmed, false);
});

const WORDS = [
  ['CURSOR_SANDBOX', 'cursor', /\['all'\], which lifts the whole sandbox.*rw grant/s],
  ['CODEX_SANDBOX', 'codex', /require_escalated.*rw grant/s],
  ['SANDBOX_RUNTIME CLAUDE_CODE_CHILD_SESSION', 'claude', /dangerouslyDisableSandbox.*rw grant/s],
  [
    'SANDBOX_RUNTIME COPILOT_AGENT',
    'copilot',
    /requestUnsandboxedExecution.*chat\.agent\.sandbox\.network\.allowedDomains/s,
  ],
  ['GEMINI_CLI', 'gemini', /additional_permissions: \{network: true, fileSystem: \{write: (?!.*tools\.sandbox)/s],
  ['GEMINI_CLI SANDBOX', 'gemini', /^(?!.*additional_permissions).*tools\.sandboxNetworkAccess/s],
  ['SANDBOX_RUNTIME', 'unknown', /the sandbox's write and network permission/],
  ['SANDBOX', 'unknown', /the sandbox's write and network permission/],
];

test("the advice is in each agent's own words", async (t) => {
  const world = await bare(t);
  for (const [variables, name, words] of WORDS) {
    const env = Object.fromEntries(variables.split(' ').map((variable) => [variable, '1']));
    const options = { in: 'unmarked', env, input: LOG.replace('%', `${world.home}/.tool`) };
    assert.equal((await explain(world, options)).sandbox, name);
    assert.match(await world.ok('rw explain', options), words);
  }
});

test('a refusal that fits no rule gets one line in a sandbox, and none outside', async (t) => {
  const world = await World.create(t);
  const command = `rw run -- sh -c 'echo "frobnicate: Operation not permitted" >&2; exit 1'`;
  const { advice } = await world.expectExit(1, command, { in: 'cursor' });
  assert.equal(advice.length, 1);
  assert.match(
    advice[0],
    /cannot place.*Cursor sandbox, which is known to block the network, writing outside the project, listening/,
  );
  assert.deepEqual((await world.expectExit(1, command)).advice, []);
});

const VARIANTS = {
  'colour codes': (text) => text.replace(/\w+/g, '\x1b[1;31m$&\x1b[0m'),
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a BOM': (text) => `\uFEFF${text}`,
  'UTF-16 with a BOM': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  'CI time stamps': (text) => text.replace(/^(?=.)/gm, '2026-01-02T03:04:05.6789012Z '),
  'invalid bytes': (text) =>
    Buffer.concat(
      text.split('\n').flatMap((line) => [Buffer.from([0xc3, 0xff]), Buffer.from(line), Buffer.from([0xfe, 10])]),
    ),
};

test('a log gives the same findings however it was saved', async (t) => {
  const world = await bare(t);
  const text = LOG.replace('%', '/home/dev');
  const clean = await explain(world, { input: text });
  assert.equal(clean.findings.length, 2);
  assert.match((await world.expectExit(1, 'rw explain', { input: Buffer.from(text, 'utf16le') })).said, /not UTF-8/);
  for (const [name, convert] of Object.entries(VARIANTS))
    assert.deepEqual(await explain(world, { input: convert(text) }), clean, name);
});

const FILLERS = {
  'a 1 GB log': 'yes "an ordinary line of a long test log" | head -c 1000000000',
  'one 100 MB line': 'head -c 100000000 /dev/zero | tr "\\0" x',
};

for (const [name, filler] of Object.entries(FILLERS)) {
  test(`${name} takes under 150 MB, and its first line still counts`, async (t) => {
    const world = await bare(t);
    const peak = world.write('peak.cjs', 'process.on("exit", () => console.error(process.resourceUsage().maxRSS))');
    const command = `{ printf "getaddrinfo EAI_AGAIN first.example.test "; ${filler}; } | node -r "$1" "$2" explain --json`;
    const { stdout, stderr } = await world.expectExit(0, command, { args: [peak, `${installed}/bin/rw`] });
    assert.deepEqual(
      JSON.parse(stdout).findings.map(({ resource }) => resource),
      ['first.example.test'],
    );
    assert.ok(Number(stderr) > 0 && Number(stderr) < 150_000, `${stderr} kB`);
  });
}
