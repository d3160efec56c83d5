// The failures that are the sandbox's own, in the real agents.
import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { trustCodexHooks } from '../world/agents/codex.js';
import { changeSettings, DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { withEtc } from '../world/etc.js';
import { agentTools, realTools } from '../world/paths.js';
import { snapshot, assertSameFiles } from '../world/snapshot.js';

const TITLES = { claude: 'Claude Code', codex: 'Codex' };
const inOwnNamespace = (preparation) => (argv) => [
  'unshare',
  '-Urm',
  'sh',
  '-c',
  `${preparation} && exec "$@"`,
  'sh',
  ...argv,
];
const withoutNamespaces = inOwnNamespace('echo 0 >/proc/sys/user/max_user_namespaces');
/** All that the model was shown from rw. */
function told({ context }) {
  const texts = [];
  JSON.parse(context, (_, value) => (typeof value === 'string' && texts.push(value), value));
  return texts.flatMap((text) => text.match(/\brw: .*/g) ?? []).join('\n');
}

async function arrange(t, agent) {
  const world = await worldWithAgents(t, { setup: false, init: false });
  mkdirSync(world.path('../bin'));
  symlinkSync(join(agent === 'codex' ? realTools : agentTools, agent), world.path(`../bin/${agent}`));
  world.env.PATH = world.plainPath = `${world.path('../bin')}:${world.plainPath}`;
  await world.ok(`rw setup && rw agents --user ${agent}`);
  world.env.PATH = `${world.wrappers}:${world.plainPath}`;
  if (agent === 'codex') await trustCodexHooks(world);
  const drive = (steps, options) => DRIVERS[agent](world, steps, { approve: true, ...options });
  async function doctor(name, around = (argv) => argv) {
    const { checks, next } = JSON.parse(await world.ok(around(['rw', 'doctor', '--json'])));
    const { status, detail } = checks.find((check) => check.name === name);
    return `${status}: ${detail} Next: ${next}`;
  }
  return { world, drive, doctor };
}

for (const [agent, title] of Object.entries(TITLES)) {
  test(`${agent}: rw doctor starts the sandbox, and sees a push queued`, async (t) => {
    const { world, doctor } = await arrange(t, agent);
    const before = snapshot(world.repo);
    assert.match(await doctor(`${title} trial`), /^ok: a command runs, and git is rw's wrapper; a push is queued/);
    assertSameFiles(snapshot(world.repo), before);
    assert.match(
      await doctor(`${title} trial`, withoutNamespaces),
      /^blocked: .*user namespaces are switched off.*sysctl/,
    );
    const broken = world.script(
      '../broken',
      'case $1 in --help) echo --argv0 --perms --as-pid-1 --ro-bind-fd ;; --version) echo bubblewrap 0.11.0 ;; *) echo "bwrap: broken" >&2; exit 1 ;; esac',
    );
    assert.match(
      await doctor(`${title} trial`, inOwnNamespace(`mount --bind '${broken}' /usr/bin/bwrap`)),
      /^blocked: .*bwrap/,
    );
  });

  test(`${agent}: a sandbox that cannot start is told to the person once, and the agent is told to stop`, async (t) => {
    const { drive } = await arrange(t, agent);
    const turn = await drive(['pwd', 'ls'], { around: withoutNamespaces });
    assert.equal(told(turn).match(/cannot start, as user namespaces are switched off.*?Stop/g).length, 2);
    assert.doesNotMatch(told(turn), /rerun with/);
    const isForPerson = agent === 'codex' ? /"hook\/completed"/ : /"subtype":"informational"/;
    assert.equal(
      turn.shown.split('\n').filter((line) => isForPerson.test(line) && line.includes('To repair it')).length,
      1,
    );
  });

  test(`${agent}: after a git switch that is half done, the command that rw names restores the file`, async (t) => {
    const { world, drive } = await arrange(t, agent);
    const file = agent === 'codex' ? '.agents/a.md' : '.claude/commands/a.md';
    world.write(file, 'old');
    await world.plain(
      'git add -A && git commit -qm old && git switch -qc other && echo new >"$1" && git commit -qam new && git switch -q main',
      file,
    );
    if (agent === 'codex') await world.sayYes('rw grant --git --agent codex');
    for (const git of ['git', '/usr/bin/git']) {
      const said = told(await drive([`${git} switch other`]));
      assert.equal(said.match(/git did only a part/g)?.length, 1, said);
      assert.equal(world.read(file), 'old');
      await world.plain(/git restore .*/.exec(said)[0]);
      assert.equal(world.read(file), 'new\n');
      await world.plain('git switch -q main');
    }
  });

  test(`${agent}: an exclusion that nearly matched is named, and the form that rw gives runs outside`, async (t) => {
    const { world, drive } = await arrange(t, agent);
    changeSettings(world, 'claude', ({ sandbox }) => (sandbox.excludedCommands = ['git', 'touch *']));
    world.write('../.codex/rules/default.rules', 'prefix_rule(pattern=["touch"], decision="allow")\n');
    const plain = `touch '${world.home}/made'`;
    const said = told(await drive([`${plain} | cat`, `git init '${world.home}/new'`]));
    assert.ok(said.includes(`also runs "cat", which no entry covers. By itself it is covered: "${plain}"`), said);
    if (agent === 'codex') assert.match(told(await drive(['touch ~/made'])), /has a variable, a ~ or a wildcard/);
    if (agent === 'claude') assert.match(said, /"git" in excludedCommands did not apply.*"git init \*"/);
    await drive([plain]);
    assert.ok(world.exists('../made'));
  });
}

test('claude: rw doctor notices a hidden home, hooks that an administrator stops, and a missing socat', async (t) => {
  const { world, doctor } = await arrange(t, 'claude');
  const managed = { 'claude-code/managed-settings.json': '{ "allowManagedHooksOnly": true }' };
  assert.match(await doctor('Claude Code', (argv) => withEtc(world, managed, argv)), /^warn: allowManagedHooksOnly/);
  assert.match(
    await doctor('Claude Code trial', inOwnNamespace('mount --bind /dev/null "$(realpath /usr/bin/socat)"')),
    /^blocked: .*socat is missing/,
  );
  changeSettings(world, 'claude', ({ sandbox }) => (sandbox.filesystem = { denyRead: ['~/'], allowRead: ['.'] }));
  assert.match(await doctor('Claude Code trial'), /^warn: git there is \/.*nothing is queued: run rw grant/);
  await world.sayYes('rw grant');
  assert.match(await doctor('Claude Code trial'), /^ok/);
});

test("claude: a placeholder that an error names is evidence, and so is its proxy's side effect", async (t) => {
  const { world, drive } = await arrange(t, 'claude');
  world.write(
    'pack.py',
    `import os, stat\nfor name in sorted(os.listdir()):\n  if stat.S_ISCHR(os.stat(name).st_mode): raise SystemExit(f"ERROR: {name!r} is a special file")`,
  );
  world.write('client.py', 'raise SystemExit("Using SOCKS proxy, but the socksio package is not installed.")');
  const said = told(await drive(['python3 pack.py', 'python3 client.py']));
  assert.match(
    said,
    /access to "\.bash_profile", which it masks with a placeholder[^]*SOCKS proxy[^]*env -u ALL_PROXY/,
  );
});

const HANGS = `python3 -c 'import asyncio, time; asyncio.run(asyncio.to_thread(time.sleep, 0.1))'`;

test('codex: a hang of asyncio is named by the hook and by rw why, and the cure ends it', async (t) => {
  const { drive } = await arrange(t, 'codex');
  const escalated = { cmd: HANGS, sandbox_permissions: 'require_escalated', justification: 'asyncio' };
  const turn = await drive([`timeout 2 ${HANGS}`, `rw why --timeout 2 -- ${HANGS}`, escalated]);
  assert.match(told(turn), /uses asyncio, that hangs in the Codex sandbox.*rw why/);
  assert.match(turn.results[1], /blocks sending on a socket pair[^]*require_escalated/);
  assert.match(turn.results[2], /exited with code 0/);
});

test('codex: the hook still speaks after megabytes of output, and of the command after a comment', async (t) => {
  const { world, drive } = await arrange(t, 'codex');
  world.write('f', 'x\n');
  const flood = Array.from({ length: 8 }, () => 'seq 200000');
  assert.match(
    told(await drive([...flood, `grep x f # don't\ncurl -sS http://a.example.test/`])),
    /sandbox blocks network access/,
  );
});

test('codex: an escalated command with no network is not told to escalate', async (t) => {
  const { drive } = await arrange(t, 'codex');
  const cmd = 'unshare -n git ls-remote origin';
  const { results } = await drive([{ cmd, sandbox_permissions: 'require_escalated', justification: 'network' }]);
  assert.match(results[0], /the network is unreachable/);
  assert.doesNotMatch(results[0], /escalat/);
});
