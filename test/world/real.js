import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { realTools } from './paths.js';
import { World } from './world.js';

if (!existsSync(realTools)) throw new Error('These tests need more installed. Run .ci/install first.');

export const REAL_SANDBOXES = ['bubblewrap', 'codex', 'claude'];
export const TITLES = {
  bubblewrap: 'the Cursor sandbox',
  codex: 'the Codex sandbox',
  claude: 'the Claude Code sandbox',
};

/** A world in which the real package managers and test runners are installed, and so are wrapped. */
export async function worldWithTools(t) {
  const world = await World.create(t, { setup: false });
  const folder = join(world.top, 'tools');
  mkdirSync(folder);
  for (const tool of ['pnpm', 'yarn', 'jest', 'vitest', 'mocha'])
    symlinkSync(join(realTools, tool), join(folder, tool));
  world.env.PATH = world.plainPath = `${folder}:${world.plainPath}`;
  await world.ok('rw setup');
  world.env.PATH = `${world.wrappers}:${world.plainPath}`;
  return world;
}

/** sandbox-runtime's settings for a test host on loopback. */
export const allowing = (host, port) => ({ network: { allowedDomains: [host, `127.0.0.1:${port}`] } });
