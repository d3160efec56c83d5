import { existsSync } from 'node:fs';
import { agentTools } from '../paths.js';
import { World } from '../world.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { gemini } from './gemini.js';

if (!existsSync(agentTools)) throw new Error('These tests need more installed. Run .ci/install first.');

export const DRIVERS = { codex, claude, gemini };

const GEMINI_SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' }, toolSandboxing: true },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
};

export function changeSettings(world, agent, change) {
  const file = `../.${agent}/settings.json`;
  const settings = JSON.parse(world.read(file));
  change(settings);
  world.write(file, JSON.stringify(settings));
}

export const allowTestHost = (world) =>
  changeSettings(world, 'claude', ({ sandbox }) => sandbox.network.allowedDomains.push('git.example.test'));

/** A user who has each agent set up with its sandbox on, and has told it to trust the project. */
export async function worldWithAgents(t, options) {
  const world = await World.create(t, options);
  world.write(
    '../.codex/config.toml',
    `sandbox_mode = "workspace-write"\n\n[projects."${world.repo}"]\ntrust_level = "trusted"\n`,
  );
  // Its proxy refuses a name that resolves to loopback, as every test host does, unless the address is allowed too.
  const network = { allowedDomains: [`127.0.0.1:${world.server.port}`] };
  world.write(
    '../.claude/settings.json',
    JSON.stringify({ sandbox: { enabled: true, failIfUnavailable: true, network } }),
  );
  world.write('../.gemini/settings.json', JSON.stringify(GEMINI_SETTINGS));
  world.env.SHELL = '/bin/bash';
  return world;
}
