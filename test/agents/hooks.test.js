import assert from 'node:assert/strict';
import { mkdirSync, renameSync } from 'node:fs';
import { test } from 'node:test';
import { changeSettings, DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { ownResolver } from '../world/dns.js';
import { grant } from '../world/grant.js';
import { until } from '../world/terminal.js';

const ONLY_COMMANDS = ({ tool_name }) => tool_name === 'Bash';
// A person would trust the hooks in Codex's /hooks.
const OPTIONS = {
  codex: { flags: ['--dangerously-bypass-hook-trust'] },
  claude: { approve: ONLY_COMMANDS },
  gemini: {},
};

async function arrange(t, agent, options) {
  const world = await worldWithAgents(t, options);
  await world.ok(`rw agents ${agent}`);
  mkdirSync(world.path('../notes/tool'), { recursive: true });
  return [world, (steps, more) => DRIVERS[agent](world, steps, { ...OPTIONS[agent], ...more })];
}

const times = (text, pattern) => text.match(new RegExp(pattern, 'g'))?.length ?? 0;
const WRITE = `/usr/bin/python3 -c 'import os; open(os.path.expanduser("~/notes/tool/a"), "w")'`;

for (const agent of Object.keys(OPTIONS)) {
  test(`${agent}: an unwrapped command's denials reach the model once, and no host is looked up outside`, async (t) => {
    const [world, drive] = await arrange(t, agent);
    const { names, around } = await ownResolver(world);
    const lookUp = `/usr/bin/python3 -c 'import socket; socket.getaddrinfo("x", 1)' || /usr/bin/curl -sS --noproxy '*' http://secret.example.test/`;
    const { context } = await drive([lookUp, WRITE], { around, isInteractive: true });
    assert.equal(
      times(context, /rw: the [\w ]+ sandbox blocks network access to \W+secret\.example\.test/),
      1,
      context.slice(-3000),
    );
    assert.equal(
      times(context, /rw: the [\w ]+ sandbox blocks writing to [^:]+notes\/tool\/a/),
      1,
      context.slice(-3000),
    );
    assert.match(context, /rw: (for good|for this command|this session cannot ask)/);
    assert.deepEqual(
      [...names].filter((name) => name.includes('secret')),
      [],
    );
    if (agent === 'gemini') return;
    await grant(world, '~/notes/tool');
    await drive([WRITE]);
    assert.ok(world.exists('../notes/tool/a'));
  });

  test(`${agent}: an assertion, a success and a wrapper's own advice get nothing more`, async (t) => {
    const [, drive] = await arrange(t, agent);
    const assertion = `node -e 'assert.equal("getaddrinfo EAI_AGAIN a.example.test", "ok")'`;
    const { context } = await drive(
      [assertion, 'echo "getaddrinfo ENOTFOUND a.example.test"', 'rw run -- git ls-remote origin'],
      { isInteractive: true },
    );
    assert.equal(times(context, /sandbox (likely )?blocks (network|writing)/), 1, context.slice(-4000));
    assert.match(context, /blocks network access/);
  });

  test(`${agent}: the person hears at the end of the turn what has not gone out, even in an untrusted repository`, async (t) => {
    const [world, drive] = await arrange(t, agent, { init: false });
    await world.commit();
    await world.queue();
    const { shown } = await drive([], agent === 'codex' ? { approve: true, flags: [], trustsHooks: true } : {});
    assert.match(shown, /rw: NOT sent yet: main.* is held: .*In a terminal: rw-flush/);
    assert.match(await world.ok('rw status --all', { cwd: '..' }), /my äpp/);
  });

  test(`${agent}: replay turn delivers at the end of a turn, and a missing rw fails no turn`, async (t) => {
    const [world, drive] = await arrange(t, agent);
    const commit = await world.commit();
    await world.queue();
    await drive([]);
    assert.notEqual(await world.remoteMain(), commit);
    assert.match(await world.ok('rw config replay turn'), /An agent can now push without you/);
    await drive([]);
    await until(async () => (await world.remoteMain()) === commit);

    const launch = world.path('../.local/share/rw-flush/launch');
    for (const breakIt of [() => world.script(launch, 'exit 2'), () => renameSync(launch, `${launch}.gone`)]) {
      breakIt();
      const { results, context } = await drive(['echo one; false', 'echo two'], { isInteractive: true });
      assert.match(results[1], /two/);
      assert.doesNotMatch(context, /hook (error|blocking|feedback)/i);
    }
  });
}

const COMPLAINT = `echo "touch: cannot touch '$HOME/notes/tool/a': Read-only file system"; false`;
const MISTYPED = '/usr/bin/curl -sS http://a.exmaple.test/';
const BLAME = /rw: (the [\w ]+ sandbox|the crash|the output has)/;

test('claude: nothing is blamed on a sandbox that a command was excluded from, or that is off', async (t) => {
  const [world, drive] = await arrange(t, 'claude');
  world.write('complain.sh', COMPLAINT);
  changeSettings(world, 'claude', ({ sandbox }) => (sandbox.excludedCommands = ['sh *', '/usr/bin/curl:*']));
  const { context } = await drive(['sh complain.sh', `${MISTYPED} 2>&1; sh complain.sh`, 'sh complain.sh | cat']);
  assert.equal(times(context, BLAME), 1, 'a pipe into another program runs in the sandbox');
  assert.match(context.split('| cat').at(-1), BLAME);
  changeSettings(world, 'claude', (settings) => delete settings.sandbox);
  assert.doesNotMatch((await drive(['sh complain.sh', MISTYPED])).context, BLAME);
});

test('codex: nothing is blamed on a sandbox that an allow rule let a command out of, or that is off', async (t) => {
  const [world, drive] = await arrange(t, 'codex');
  world.write(
    '../.codex/rules/default.rules',
    'prefix_rule(pattern=["/usr/bin/curl", ["-sS", "-s"]], decision="allow")\n',
  );
  const { context } = await drive([MISTYPED, `${MISTYPED} | cat`]);
  assert.equal(times(context, BLAME), 1, 'a pipe into another program runs in the sandbox');
  assert.match(context.split('| cat').at(-1), BLAME);
  for (const more of [[], ['--ephemeral']]) {
    const flags = [...OPTIONS.codex.flags, '--sandbox', 'danger-full-access', ...more];
    assert.doesNotMatch((await drive([`${MISTYPED} | cat`], { flags })).context, BLAME);
  }
});

test('codex: a quiet curl is known by its exit code, and the host comes from the command', async (t) => {
  const [, drive] = await arrange(t, 'codex');
  const python = `/usr/bin/python3 -c 'import urllib.request as u; u.urlopen("https://b.example.test/")'`;
  const { context } = await drive(['curl -s https://a.example.test/', python]);
  assert.match(
    context,
    /likely blocks network access to \W+a\.example\.test[^]*sandbox blocks network access to \W+b\.example/,
  );
});

test('codex: exec is told of a denial with or without a transcript, and is offered no escalation', async (t) => {
  const [, drive] = await arrange(t, 'codex');
  for (const more of [[], ['--ephemeral']]) {
    const { context } = await drive([MISTYPED, 'git ls-remote origin'], { flags: [...OPTIONS.codex.flags, ...more] });
    assert.equal(
      times(context, /sandbox blocks network access[^]{0,99}rw: this session cannot ask/),
      2,
      context.slice(-3000),
    );
  }
});

for (const agent of Object.keys(OPTIONS)) {
  test(`${agent}: a denial behind a pipe or in the background is told, and a quoted one is not`, async (t) => {
    const [world, drive] = await arrange(t, agent);
    world.write('old.log', 'curl: (6) Could not resolve host: old.example.test\n');
    world.write('later.sh', 'until [ -e go ]; do sleep 0.1; done; touch ~/notes/tool/later; touch done');
    const background = {
      claude: { command: 'sh later.sh', run_in_background: true },
      gemini: { command: 'sh later.sh', is_background: true },
      codex: 'touch go; sh later.sh >later.log 2>&1 & wait',
    };
    world.write('go.sh', 'touch go; until [ -e done ]; do sleep 0.1; done; sleep 1');
    // Gemini CLI would ask the person about a redirection, or about a failure that it takes for a denial.
    const piped = agent === 'gemini' ? '| cat' : '2>&1 | tail -5';
    const quotes = `grep -n resolve old.log missing.log ${agent === 'gemini' ? piped : ''}`;
    const steps = [quotes, `touch ~/notes/tool/a ${piped}`, background[agent], 'sh go.sh'];
    const { context } = await drive(steps);
    assert.doesNotMatch(context, /sandbox (likely )?blocks network/);
    assert.equal(
      times(context, /rw: the [\w ]+ sandbox blocks writing to [^:]+notes\/tool\/a/),
      1,
      context.slice(-4000),
    );
    assert.equal(
      times(context, /rw: (for the background command [^,]+, )?[\w ]+ blocks writing to [^:]+tool\/later/),
      1,
      context.slice(-4000),
    );
  });
}

test('claude: a file that its sandbox hides is named, though the error says that there is none', async (t) => {
  const [world, drive] = await arrange(t, 'claude');
  world.script('../notes/tool/lint', 'true');
  changeSettings(world, 'claude', ({ sandbox }) => (sandbox.filesystem = { denyRead: ['~/notes'] }));
  const { context } = await drive(['sleep 2; ~/notes/absent', '~/notes/tool/lint']);
  assert.equal(times(context, BLAME), 1, context.slice(-3000));
  assert.match(context, /blocks reading [^:]+tool\/lint\W+which exists outside it/);
});

test('a failure in an escalated command gets nothing', async (t) => {
  const command = 'sh complain.sh';
  const steps = {
    claude: { command, dangerouslyDisableSandbox: true },
    codex: { cmd: command, sandbox_permissions: 'require_escalated', justification: 'a test' },
  };
  for (const [agent, step] of Object.entries(steps)) {
    const [world, drive] = await arrange(t, agent);
    world.write('complain.sh', COMPLAINT);
    const { context } = await drive([step, command], { approve: true, flags: [], trustsHooks: true });
    assert.equal(times(context, /sandbox blocks writing/), 1, context.slice(-3000));
  }
});

test('claude: advice after 100 kB of output reaches the model, once', async (t) => {
  const [, drive] = await arrange(t, 'claude');
  const noise = 'seq 20000';
  const { context } = await drive([`${noise}; git config a.b c`, `${noise}; false`]);
  assert.equal(times(context, /blocks writing to git's configuration/), 1, context.slice(-3000));
});

test('gemini: advice that it hides from the model is repeated, once', async (t) => {
  const [, drive] = await arrange(t, 'gemini');
  const { context } = await drive(['rw run -- git commit --allow-empty -m x']);
  assert.equal(times(context, /sandbox blocks writing to/), 1, context.slice(-3000));
  assert.match(context, /you were not shown/);
});

for (const [why, settings] of [
  ['the user refused', {}],
  ['the host is on the deny list', { deniedDomains: ['git.example.test'] }],
]) {
  test(`claude: the push is held where ${why}, and the agent is told so`, async (t) => {
    const [world, drive] = await arrange(t, 'claude');
    changeSettings(world, 'claude', ({ sandbox }) => Object.assign(sandbox.network, settings));
    const before = await world.remoteMain();
    await world.commit();
    assert.match((await drive(['git push; true'])).context, new RegExp(`is now HELD.*${why}`));
    await world.promptSays(await world.shell(), new RegExp(`held.*${why}`));
    assert.equal(await world.remoteMain(), before);
  });
}
