import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from './paths.js';
import { until } from './terminal.js';

/** An agent's release script: it bumps the version, commits, tags, and pushes twice. */
export const RELEASE = `set -e
echo 0.2.4.8+1 >VERSION
git add VERSION
git commit -q -m 'Release 0.2.4.8+1'
git tag -a v0.2.4.8+1 -m 'Release 0.2.4.8+1'
git push origin main
git push origin v0.2.4.8+1
echo 'release script finished'`;

/** Commits a package with the release script of the manual, as it stands there. */
export async function addDocumentedRelease(world) {
  const [, script] = /```sh\n([^]*?)```/.exec(readFileSync(join(checkout, 'docs/release.md'), 'utf8'));
  world.write('release.sh', script, 0o755);
  world.write('package.json', '{ "name": "app", "version": "1.0.0", "scripts": { "test": "true" } }\n');
  await world.plain('git add -A && git commit -qm package');
}

/** Opens the user's next shell, and sees the release of 1.1.0 on the remote. */
export async function assertReleased(world, shown) {
  const wanted = await world.plain('git rev-parse HEAD v1.1.0').catch(() => assert.fail(shown));
  await world.shell();
  await until(
    async () => Object.values(await world.remoteRefs()).join('\n') === wanted,
    () => shown,
  );
  assert.equal(await world.plain('git show --name-only --format= HEAD'), 'CHANGELOG.md\npackage.json');
}
