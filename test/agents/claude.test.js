import assert from 'node:assert/strict';
import { test } from 'node:test';
import { allowTestHost, changeSettings, DRIVERS, worldWithAgents } from '../world/agents/index.js';

const run = async (world, ...steps) => (await DRIVERS.claude(world, steps)).results;
const hostQuestions = ({ approvals }) => approvals.filter(({ tool_name }) => tool_name !== 'Bash').length;

test("git add and git stash -u take what they would outside, and none of the sandbox's placeholders", async (t) => {
  const world = await worldWithAgents(t);
  world.write('a', '');
  world.write('sub/b', '');
  const staged = 'git diff --cached --name-only && git reset -q';
  const stashed = 'git stash -qu && git ls-tree -r --name-only "stash^3" ';
  const results = await run(
    world,
    `git add -A && ${staged}`,
    `git add . && ${staged}`,
    `(cd sub && git add -A) && ${staged}`,
    `(cd sub && git add .) && ${staged}`,
    stashed,
  );
  assert.deepEqual(results, ['a\nsub/b', 'a\nsub/b', 'a\nsub/b', 'sub/b', 'a\nsub/b']);
});

test('the upstream of a landed git push -u, and a protected file, are explained', async (t) => {
  const world = await worldWithAgents(t);
  allowTestHost(world);
  world.write('.vscode/settings.json', '{}');
  const [pushed, protectedFile] = await run(
    world,
    'git checkout -qb topic && git push -u origin topic',
    'rw run -- touch .vscode/settings.json',
  );
  assert.match(pushed, /rw: .*upstream/);
  assert.ok((await world.remoteRefs())['refs/heads/topic']);
  assert.match(protectedFile, /rw: .*which it protects inside the project/);
  assert.doesNotMatch(protectedFile, /outside the project|allowWrite/);
});

test('the person is asked about a host once, and a yes after a no delivers the push', async (t) => {
  const world = await worldWithAgents(t);
  const commit = await world.commit();
  const refused = await DRIVERS.claude(world, ['git push'], { approve: ({ tool_name }) => tool_name === 'Bash' });
  assert.match(refused.results[0], /Queued as/);
  const allowed = await DRIVERS.claude(world, ['git push']);
  assert.deepEqual([refused, allowed].map(hostQuestions), [1, 1]);
  assert.equal(await world.remoteMain(), commit);
  assert.deepEqual(await world.entries(), []);
});

test('no cure is offered that the settings rule out, or that would reach no local server', async (t) => {
  const world = await worldWithAgents(t);
  const [local] = await run(world, `git ls-remote ${world.urlOf('app', 'localhost')}`);
  assert.match(local, /rw: .*dangerouslyDisableSandbox/);
  assert.doesNotMatch(local, /allowedDomains|allowed_domains/);
  changeSettings(world, 'claude', ({ sandbox }) => (sandbox.allowUnsandboxedCommands = false));
  const [strict] = await run(world, 'git config a.b c');
  assert.match(strict, /rw: this session cannot ask/);
  assert.doesNotMatch(strict, /dangerouslyDisableSandbox/);
});

test("the rule reaches the model, and leaves the team's AGENTS.md in force", async (t) => {
  const world = await worldWithAgents(t);
  await world.ok('rw agents claude');
  assert.match((await DRIVERS.claude(world, [])).context, /Try a plain `git push` first/);
  assert.ok(!world.exists('CLAUDE.md'));
});
