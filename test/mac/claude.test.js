import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DRIVERS, worldWithAgents } from '../world/agents/index.js';

// Its output is a regular file, which no program on macOS can open a second time.
test("in the real Claude Code, a command's own fault is left alone, and a blocked push is queued", async (t) => {
  const world = await worldWithAgents(t);
  await world.plain('git checkout -qb topic && git push -qu origin topic && git commit -q --allow-empty -m x');
  world.server.intercept = ({ url }, response) => url.includes('receive-pack') && response.writeHead(403).end();
  const faults = ['git push', 'git fetch origin nosuchbranch', 'gh pr create -t T -b B -B main --repo team/app'];
  const { results } = await DRIVERS.claude(world, faults);
  for (const [index, words] of [/error: 403/, /couldn't find remote ref/, /gh auth login/].entries()) {
    assert.match(results[index], words);
    assert.doesNotMatch(results[index], /rw: /);
  }
  assert.deepEqual(await world.entries(), []);

  const refused = await DRIVERS.claude(world, ['git push'], { approve: ({ tool_name }) => tool_name === 'Bash' });
  assert.match(refused.results[0], /rw: NOT pushed\. Queued as/);
});
