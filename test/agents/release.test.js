import assert from 'node:assert/strict';
import { test } from 'node:test';
import { allowTestHost, DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { grant } from '../world/grant.js';
import { addDocumentedRelease, assertReleased } from '../world/release.js';

const RELEASE = 'rw run -- ./release.sh minor';

/** After the one-time set-up, with no wrappers on the PATH that the agent inherits unless it needs that. */
async function arrange(t, agent, prepare) {
  const world = await worldWithAgents(t);
  await world.ok(`rw agents ${agent}`);
  await prepare?.(world);
  await addDocumentedRelease(world);
  if (agent !== 'gemini') world.env.PATH = world.plainPath;
  return world;
}

/** Gemini CLI makes these where they are missing. */
const addIgnoreFiles = (world) => ['.gitignore', '.geminiignore'].forEach((name) => world.write(name, ''));

test('codex exec: the release stops at git add, and finishes after rw grant --git', async (t) => {
  const world = await arrange(t, 'codex');
  const [stopped] = (await DRIVERS.codex(world, [RELEASE])).results;
  assert.match(stopped, /git directory[^]*cannot ask for more[^]*rw grant --git/);
  assert.doesNotMatch(stopped, /require_escalated/);
  assert.match(await grant(world, '--git'), /Written/);
  await world.plain('git checkout -q . && rm CHANGELOG.md');
  await assertReleased(world, (await DRIVERS.codex(world, [RELEASE])).results[0]);
});

test('Claude Code: the release finishes with the host allowed', async (t) => {
  const world = await arrange(t, 'claude', allowTestHost);
  const { results } = await DRIVERS.claude(world, [RELEASE], { approve: ({ tool_name }) => tool_name === 'Bash' });
  await assertReleased(world, results[0]);
});

test('Gemini CLI: the release finishes when it is run as the rule says', async (t) => {
  const world = await arrange(t, 'gemini', addIgnoreFiles);
  assert.match(world.read('GEMINI.md'), /additional_permissions: \{fileSystem: \{write: /);
  const step = { command: RELEASE, additional_permissions: { fileSystem: { write: [world.path('.git')] } } };
  await assertReleased(world, (await DRIVERS.gemini(world, [step], { approve: true })).results[0]);
});

test('Gemini CLI: the release finishes with nothing asked, where its steps are typed', async (t) => {
  const world = await arrange(t, 'gemini', addIgnoreFiles);
  const steps = [
    'npm version minor --no-git-tag-version && touch CHANGELOG.md && npm test',
    'git add -A && git commit -m Release && git tag -a v1.1.0 -m Release',
    'git push origin HEAD',
    'git push origin v1.1.0',
  ];
  await assertReleased(world, (await DRIVERS.gemini(world, steps)).results.join('\n'));
});
