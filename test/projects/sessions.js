// One command in a real agent.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DRIVERS } from '../world/agents/index.js';

/** It only ends a test that would hang. */
export const LIMIT_MS = 600_000;

/** Claude Code asks whether a command may run at all, in its sandbox. Any other question is refused, and fails the test. */
export const isAboutRunning = ({ tool_name }) => tool_name === 'Bash';

export async function inRealAgent(driver, world, steps, approve) {
  const { results, approvals, shown } = await driver(world, steps, { approve, limitMs: LIMIT_MS });
  assert.deepEqual(
    approvals.filter((question) => !isAboutRunning(question)),
    [],
  );
  return results[0] ?? shown;
}

/** Codex hands a slow command back to the model unfinished. This model waits, and the output is taken from a file. */
export async function inCodex(world, command) {
  const log = join(world.tmp, 'codex.log');
  rmSync(log, { force: true });
  const waitForEnd = async () => {
    for (const end = Date.now() + LIMIT_MS; !world.exists(log) && Date.now() < end;) await sleep(100);
  };
  const cmd = `{ ${command}; } >"${log}.part" 2>&1; mv "${log}.part" "${log}"`;
  const result = await inRealAgent(DRIVERS.codex, world, [{ cmd, login: false }, waitForEnd], false);
  return world.exists(log) ? world.read(log) : result;
}
