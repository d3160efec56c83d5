// Each kind of project: after one y to rw grant, its first install and test pass at the first try in Claude Code and
// Cursor. Codex has no safe setting for a host, so there it takes the wide options.
import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { changeSettings, DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { grant, listed } from '../world/grant.js';
import { cursor } from './cursor.js';
import { toolchains } from './installed.js';
import { PROJECTS } from './projects.js';
import { Servers } from './servers.js';
import { inCodex, inRealAgent, isAboutRunning, LIMIT_MS } from './sessions.js';

const CLEAN = 'git clean -qffdx -e /.codex -e /.claude -e /.cursor';

const AGENTS = {
  Codex: inCodex,
  'Claude Code': (world, command) =>
    inRealAgent(DRIVERS.claude, world, [{ command, timeout: LIMIT_MS }], isAboutRunning),
  Cursor: cursor,
};

const allBelow = (world, folders) =>
  folders.flatMap((folder) =>
    readdirSync(join(world.home, folder), { recursive: true }).map((name) => join(world.home, folder, name)),
  );

async function arrange(t, project) {
  const world = await worldWithAgents(t, { setup: false, init: false });
  world.write('../.cursor/cli-config.json', '{}');
  world.env.PATH = world.plainPath = `${world.home}/.local/bin:${toolchains}/bin:${world.plainPath}`;
  const servers = await Servers.start(world, project.scheme);
  changeSettings(world, 'claude', ({ sandbox }) => sandbox.network.allowedDomains.push(`127.0.0.1:${servers.port}`));
  await project.prepare(world, servers);
  await world.plain('git add -A && git commit -qm project && git clean -qffdx');
  await world.ok("rw setup && rw init --only '*'");
  world.env.PATH = `${world.wrappers}:${world.plainPath}`;
  return { world, servers };
}

for (const [name, project] of Object.entries(PROJECTS)) {
  const {
    command,
    hosts,
    named = [],
    alsoAllowed = [],
    caches,
    ignoresProxy,
    worksWarm,
    warmCommand = command,
  } = project;
  const hostNames = (some) => some.map((host) => `${host}.example.test`).sort();
  test(name, async (t) => {
    const { world, servers } = await arrange(t, project);
    const text = await grant(world, hostNames(named).join(' '));
    const { networkPolicy, ...rest } = JSON.parse(world.read('.cursor/sandbox.json'));
    assert.deepEqual([networkPolicy.allow.toSorted(), rest], [hostNames([...hosts, ...alsoAllowed]), {}], text);

    await grant(world, '--agent codex --git --whole-network --shared-caches');
    const shared = (await listed(world)).flatMap(({ kind, values }) => (kind === 'write' ? values : []));
    assert.deepEqual(shared.map((path) => relative(world.home, path)).sort(), caches.toSorted());

    const script = world.write(
      join(world.tmp, 'first-try.sh'),
      `${command} && git commit -q --allow-empty -m passed
      echo "status $?"
      touch "$HOME/outside" 2>/dev/null || echo 'home is shut'`,
    );
    let isCured = false;
    const before = new Set(allBelow(world, caches));
    for (const [agent, run] of Object.entries(AGENTS)) {
      const hasNoSetting = ignoresProxy && agent !== 'Codex';
      await t.test(
        `${name} in ${agent}${hasNoSetting ? ', which has no setting: rw says so, and its cure works' : ''}`,
        async () => {
          if (hasNoSetting) {
            assert.match(text, new RegExp(`(?=.*${agent}).*no setting`));
            if (!isCured) {
              assert.match(await run(world, `sh ${script} 2>&1`), /status 1/);
              await world.ok(/no setting[^`]*`(.+)`/.exec(text)[1]);
              isCured = true;
            }
          }
          servers.served.clear();
          const output = await run(world, `sh ${script} 2>&1`);
          assert.match(output, /status 0\s+home is shut/);
          assert.doesNotMatch(output, /^rw: |<sandbox_violations>/m);
          assert.deepEqual(
            hosts.filter((host) => !servers.served.has(host)),
            [],
            output,
          );
        },
      );
      // The next agent starts from a fresh clone and cold caches too.
      for (const path of allBelow(world, caches)) if (!before.has(path)) rmSync(path, { recursive: true, force: true });
      await world.plain(CLEAN);
    }

    if (!worksWarm) return;
    await t.test(`${name} works from the user's warm cache, as it does without rw`, async () => {
      await world.ok(command);
      servers.forgetAll();
      for (const start of ['export RW_DISABLE=1', ':']) {
        await world.plain(CLEAN);
        const output = await cursor(world, `${start}; ${warmCommand}; echo "status $?"`);
        assert.match(output, /status 0/, `${start}: ${output}`);
      }
      assert.ok(world.exists('.cache'));
    });
  });
}
