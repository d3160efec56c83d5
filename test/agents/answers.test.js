// What the person answers in the real agents, and what that does to a queued push. No hook is installed unless a test says so.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { INTERRUPT } from '../world/agents/conversation.js';
import { changeSettings, DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { until } from '../world/terminal.js';

const PUSH = 'git push origin feat';
const MARK = ' # more';

/** For each agent: a step that asks for more than its sandbox gives. */
const ESCALATED = {
  codex: (cmd) => ({ cmd, sandbox_permissions: 'require_escalated', justification: 'to push' }),
  claude: (command) => ({ command, dangerouslyDisableSandbox: true }),
  gemini: (command) => ({ command, additional_permissions: { network: true } }),
};

async function arrange(t, { asksAboutHosts = false } = {}) {
  const world = await worldWithAgents(t, { init: 'routine' });
  changeSettings(world, 'claude', ({ sandbox }) => (sandbox.network.strictAllowlist = !asksAboutHosts));
  await world.plain('git checkout -qb feat');
  await world.commit();
  // Gemini CLI gives the network to a line that says git push, once the person allows that line.
  world.script('../ship', `${PUSH} >/dev/null 2>&1`);
  return world;
}

const codes = async (world) => (await world.entries()).map((entry) => entry.codes.join());
const isMarked = (question) => JSON.stringify(question).includes(MARK);

for (const [agent, escalated] of Object.entries(ESCALATED)) {
  const [plain, more] = [agent === 'gemini' ? '../ship' : PUSH, escalated(PUSH + MARK)];
  const declining = (world, steps) => DRIVERS[agent](world, steps, { approve: (question) => !isMarked(question) });

  for (const [order, steps] of Object.entries({ after: [plain, more], before: [more, plain] })) {
    test(`${agent}: a no ${order} the queued push holds it, until a yes at a terminal`, async (t) => {
      const world = await arrange(t);
      const { results } = await declining(world, steps);
      if (order === 'before' && agent !== 'gemini')
        assert.match(results[1], /held until .* did not allow a push[^]*do not try another way/);
      const before = world.server.requests.length;
      await world.promptSays(await world.shell(), /held .*the user did not allow a push/);
      assert.equal(world.server.requests.length, before);
      assert.equal((await world.answer(['y'])).code, 0);
    });
  }

  test(`${agent}: a push is held while its question is open, and a no to something else holds nothing`, async (t) => {
    const world = await arrange(t);
    const seen = [];
    async function approve(question) {
      if (!isMarked(question)) return true;
      // The transcript may be written a moment after the question is asked.
      if (seen.length === 1) await until(async () => (await codes(world))[0]);
      seen.push(...(await codes(world)));
      return false;
    }
    await DRIVERS[agent](world, [plain, escalated(`curl a.test${MARK}`), more], { approve });
    assert.deepEqual(seen, ['', 'unanswered']);
  });

  test(`${agent}: a turn that the person stops holds its push`, async (t) => {
    const world = await arrange(t);
    await declining(world, [plain, INTERRUPT]);
    assert.match((await world.expectExit(75, 'rw-flush')).said, /the user stopped the turn/);
  });

  test(`${agent}: with no question at all, a routine push goes out`, async (t) => {
    const world = await arrange(t);
    const { results } = await declining(world, [plain]);
    if (agent !== 'gemini') assert.match(results[0], /It replays in the user's next shell/);
    assert.match((await world.expectExit(0, 'rw-flush')).said, /pushed feat/);
  });
}

test('codex exec rejects an escalation with nobody asked, which is no no', async (t) => {
  const world = await arrange(t);
  await DRIVERS.codex(world, [ESCALATED.codex(PUSH), PUSH]);
  assert.match((await world.expectExit(0, 'rw-flush')).said, /pushed feat/);
});

test('under claude -p nobody is said to have refused, and with the hooks a routine push goes out', async (t) => {
  for (const hasHooks of [true, false]) {
    const world = await arrange(t, { asksAboutHosts: true });
    if (hasHooks) await world.ok('rw agents --user claude');
    changeSettings(world, 'claude', (settings) => (settings.permissions = { allow: [`Bash(${PUSH})`] }));
    // It rejects the second by itself.
    const steps = [PUSH, ESCALATED.claude('git push origin HEAD')];
    const { context } = await DRIVERS.claude(world, steps, { isUnattended: true });
    const { said } = await world.expectExit(hasHooks ? 0 : 75, 'rw-flush');
    assert.match(said, hasHooks ? /pushed feat/ : /cannot tell whether .*rw agents --user claude/);
    assert.doesNotMatch(context + said, /(?<!if the )user refused|got no yes|did not allow/);
  }
});

test('a program that streams to claude -p is asked about the host, and its no holds', async (t) => {
  const world = await arrange(t, { asksAboutHosts: true });
  await world.ok('rw agents --user claude');
  changeSettings(world, 'claude', (settings) => (settings.permissions = { allow: ['Bash'] }));
  const { approvals } = await DRIVERS.claude(world, [PUSH], { hasPromptTool: false, approve: false });
  assert.equal(approvals[0].tool_name, 'SandboxNetworkAccess');
  assert.match((await world.expectExit(75, 'rw-flush')).said, /the user refused|got no yes/);
});

test('a blocked gh pr create in Claude Code is queued, whichever way its host is refused', async (t) => {
  for (const asksAboutHosts of [true, false]) {
    const world = await arrange(t, { asksAboutHosts });
    const env = { GH_HOST: 'forge.example.test', GH_ENTERPRISE_TOKEN: 'dummy' };
    const { results } = await DRIVERS.claude(world, ['gh pr create -R team/app -H feat -t Title -b Body'], {
      env,
      approve: ({ tool_name }) => tool_name === 'Bash',
    });
    assert.match(
      results[0],
      /^Exit code 75[^]*blocks network access to forge\.example\.test[^]*NOT opened\. Queued as/,
    );
  }
});
