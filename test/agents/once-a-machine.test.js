import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { trustCodexHooks } from '../world/agents/codex.js';
import { changeSettings, DRIVERS, worldWithAgents } from '../world/agents/index.js';

// Codex shows the line at the end of a turn only through its app server.
const OPTIONS = { codex: { approve: false }, claude: { approve: ({ tool_name }) => tool_name === 'Bash' }, gemini: {} };
const FROM_THE_DESKTOP = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
const WRITE = `/usr/bin/python3 -c 'import os; open(os.path.expanduser("~/notes/tool/a"), "w")'`;
const RULE = /Exit code 75 means queued/;

const ours = (context) => context.match(/rw(: |-flush).{0,200}/g)?.join('\n');
const times = (text, pattern) => text.match(new RegExp(pattern, 'g'))?.length ?? 0;

/** A user who has said yes to `rw setup` in the home folder, and to Codex's review of the hooks. */
async function arrange(t, agent) {
  const world = await worldWithAgents(t, { setup: false, init: false });
  assert.match(
    (await world.answer(['y', 'n'], 'rw setup', { cwd: '..' })).text,
    /Found Codex, Claude Code, Gemini CLI\./,
  );
  if (agent === 'codex') await trustCodexHooks(world);
  // Its proxy would ask about the host, and a no there is another matter.
  changeSettings(world, 'claude', ({ sandbox }) => (sandbox.network.strictAllowlist = true));
  return [world, (steps) => DRIVERS[agent](world, steps, { ...OPTIONS[agent], env: FROM_THE_DESKTOP })];
}

/** How often the person was shown the line. Claude Code and Codex print each message in several events. */
function endOfTurnLines(agent, shown) {
  const isTheMessage = { codex: /"hook\/completed"/, claude: /"type":"system"/, gemini: /./ }[agent];
  return shown.split('\n').filter((line) => isTheMessage.test(line) && line.includes('rw: NOT sent yet')).length;
}

for (const agent of Object.keys(DRIVERS)) {
  test(`${agent}: from a bare PATH, a worktree of a clone that rw has never seen gets all of it, and stays clean`, async (t) => {
    const [world, drive] = await arrange(t, agent);
    await world.plain('git clone -q "$1" ../clone && git -C ../clone worktree add -qb topic ../topic', world.url);
    world.repo = world.path('../topic');
    await world.commit();
    mkdirSync(world.path('../notes/tool'), { recursive: true });
    const { context, results, shown } = await drive(['git push origin topic', 'rw status', WRITE]);
    assert.equal(times(context, RULE), 1, ours(context));
    assert.match(context, /NOT pushed\. Queued as [0-9a-f]{8}: topic/, results[0]);
    assert.match(results[1], /held .* topic/);
    assert.equal(
      times(context, /rw: the [\w ]+ sandbox blocks writing to [^:]+notes\/tool\/a/),
      1,
      context.slice(-3000),
    );
    assert.equal(endOfTurnLines(agent, shown), 1, shown.slice(-3000));
    const status = await world.plain('git status --porcelain && git -C ../clone status --porcelain');
    // Gemini CLI's sandbox leaves those two itself.
    assert.equal(status, agent === 'gemini' ? '?? .geminiignore\n?? .gitignore' : '');
  });

  test(`${agent}: with the team's files as well, the rule, the news and the last line each come once`, async (t) => {
    const [world, drive] = await arrange(t, agent);
    await world.ok(`rw init --only '*' && rw agents ${agent}`);
    if (agent === 'codex') await trustCodexHooks(world);
    const wrapped = { env: { PATH: `${world.wrappers}:${world.plainPath}` } };
    await world.queue('git branch sent && git push origin sent', wrapped);
    await world.queue('git branch waits && git push origin waits', wrapped);
    const [sent, { id }] = await world.entries();
    await world.run(`rw-flush ${sent.id}`);
    const { context, shown } = await drive([]);
    assert.equal(times(context, RULE), 1, ours(context));
    assert.equal(times(context, `${id}.{0,20} waits`), 1, ours(context));
    assert.equal(times(context, /sent \(\w{7}\) to origin/), 1, ours(context));
    assert.equal(endOfTurnLines(agent, shown), 1, shown.slice(-3000));
  });

  test(`${agent}: with its sandbox off and no news, the model gets nothing from rw`, async (t) => {
    const [world, drive] = await arrange(t, agent);
    world.write(
      '../.codex/config.toml',
      world.read('../.codex/config.toml').replace('workspace-write', 'danger-full-access'),
    );
    changeSettings(world, 'claude', ({ sandbox }) => (sandbox.enabled = false));
    changeSettings(world, 'gemini', ({ security }) => (security.toolSandboxing = false));
    const { context, results } = await drive(['echo "getaddrinfo EAI_AGAIN a.example.test"; false']);
    assert.match(results[0], /EAI_AGAIN/);
    assert.doesNotMatch(context, /rw-flush queues|rw: |Exit code 75/);
  });
}

test('rw doctor says that Codex has not trusted the hooks for as long as Codex skips them', async (t) => {
  const world = await worldWithAgents(t);
  const doctor = async () => JSON.parse(await world.ok('rw doctor --json')).checks.find(({ name }) => name === 'Codex');
  const hearsTheRule = async () => RULE.test((await DRIVERS.codex(world, [])).context);
  world.write('../.codex/hooks.json', '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}');
  assert.match(await world.ok('rw agents --user codex'), /Codex has not trusted the hooks yet.*type \/hooks/);
  assert.match((await doctor()).detail, /not trusted the hooks yet/);
  assert.equal(await hearsTheRule(), false);

  await trustCodexHooks(world);
  assert.equal((await doctor()).status, 'ok');
  assert.equal(await hearsTheRule(), true);

  // Any change to a hook takes the trust away.
  world.write(
    '../.codex/hooks.json',
    world.read('../.codex/hooks.json').replaceAll(/"command": ?"\//g, '"timeout":9,$&'),
  );
  assert.match((await doctor()).detail, /not trusted the hooks yet/);
  assert.equal(await hearsTheRule(), false);
  await trustCodexHooks(world);
  assert.equal((await doctor()).status, 'ok');
});

test("Codex runs a hook in the user's shell, so its command works in fish and zsh too", async (t) => {
  const world = await worldWithAgents(t);
  await world.ok('rw agents --user codex');
  const [{ command }] = JSON.parse(world.read('../.codex/hooks.json')).hooks.SessionStart[0].hooks;
  const input = JSON.stringify({ hook_event_name: 'SessionStart', cwd: world.repo, source: 'startup' });
  for (const shell of ['fish', 'zsh']) assert.match(await world.ok([shell, '-lc', command], { input }), RULE);
});
