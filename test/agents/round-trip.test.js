import assert from 'node:assert/strict';
import { test } from 'node:test';
import { changeSettings, DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { teammatePushes } from '../world/remote.js';
import { until } from '../world/terminal.js';

// A person would trust the hooks in Codex's /hooks. No agent here gets a yes to anything but a plain command.
const OPTIONS = {
  codex: { flags: ['--dangerously-bypass-hook-trust'] },
  claude: { approve: ({ tool_name, input }) => tool_name === 'Bash' && !input.dangerouslyDisableSandbox },
  gemini: {},
};

const CURE = 'rw fetch origin && git rebase origin/main main';

const SET_UP = {
  /** It keeps .git read-only, so no agent commits there before this one grant. */
  async codex(world) {
    await DRIVERS.codex(world, ['git commit --allow-empty -m x']);
    assert.match((await world.answer(['y'], 'rw grant --git')).text, /Written/);
  },
  /** Otherwise it asks about the host, and a no holds the push. */
  claude: (world) => changeSettings(world, 'claude', ({ sandbox }) => (sandbox.network.strictAllowlist = true)),
  gemini() {},
};

for (const agent of Object.keys(DRIVERS)) {
  test(`${agent}: a rejected push is rebased offline and delivered, and the person types nothing`, async (t) => {
    const world = await worldWithAgents(t);
    await world.ok(`rw agents ${agent} && rw config replay turn`);
    await SET_UP[agent](world);
    const drive = (steps) => DRIVERS[agent](world, steps, OPTIONS[agent]);
    const theirs = await teammatePushes(world, 'main');

    const first = await drive(['touch mine && git add mine && git commit -qm mine && git push origin main']);
    assert.match(first.results[0], /It replays when this turn ends/);
    await until(async () => (await world.entries())[0].state === 'failed');
    assert.notEqual(await world.plain('git rev-parse origin/main'), theirs);

    const second = await drive(['echo next task', CURE, 'git push origin main']);
    // Gemini CLI escapes what a hook says.
    const told = second.context.replaceAll('&amp;', '&').split(`in a sandbox: ${CURE};`);
    assert.ok(told.length > 1 && !told[0].includes(CURE), second.context.slice(-3000));
    assert.match(second.results[1], /Read rw's copy of origin[^]*Successfully rebased/, second.context.slice(-3000));
    await until(() => world.entryFiles().length === 0);
    assert.equal(await world.plain('git -C "$1" log --format=%s -3 main', world.bare()), 'mine\ntheirs\nfirst');
    assert.deepEqual(
      [...first.approvals, ...second.approvals].filter(({ tool_name }) => tool_name !== 'Bash'),
      [],
    );
  });
}
