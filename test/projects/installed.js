// The real tools, where a user would have them. rw runs nothing from a checkout, so they are mounted into the world.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from '../world/paths.js';

export const installedAt = mkdtempSync(join(process.env.RW_WORLD, 'installed-'));

function mounted(name, folder) {
  if (!existsSync(join(checkout, folder))) throw new Error('These tests need more installed. Run .ci/install first.');
  const target = join(installedAt, name);
  mkdirSync(target, { recursive: true });
  execFileSync('mount', ['--bind', realpathSync(join(checkout, folder)), target]);
  return target;
}

export const toolchains = mounted('toolchains', 'test/real/tools/toolchains');
export const realModules = mounted('real/node_modules', 'test/real/tools/node_modules');
export const projectModules = mounted('projects/node_modules', 'test/projects/tools/node_modules');

export const javaVariables = (world) => ({
  JAVA_HOME: join(toolchains, 'lib/jvm'),
  // Java takes its home folder from the password file.
  GRADLE_USER_HOME: world.path('../.gradle'),
  // A build this short never earns back what the optimising compiler costs.
  _JAVA_OPTIONS: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC',
});
