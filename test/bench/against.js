// `npm run bench:against -- REVISION [NAME…]`: builds that revision, and times it beside this one.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkout, here } from '../world/paths.js';

const [revision, ...names] = process.argv.slice(2);
const archive = spawnSync('git', ['archive', '--end-of-options', revision ?? ''], {
  cwd: checkout,
  maxBuffer: 2 ** 28,
});
if (archive.status !== 0) {
  console.error('Name a commit of this repository: npm run bench:against -- REVISION');
  process.exit(2);
}

const folder = mkdtempSync('/var/tmp/rw-revision-');
try {
  execFileSync('tar', ['-x', '-f', '-'], { cwd: folder, input: archive.stdout });
  execFileSync('npm', ['ci', '--ignore-scripts', '--loglevel=error'], { cwd: folder });
  execFileSync('npm', ['run', 'build'], { cwd: folder });
  const args = [join(here, 'enter.js'), join(checkout, 'test/bench/side-by-side.js'), join(folder, 'bin'), ...names];
  process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
