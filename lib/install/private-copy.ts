import { cpSync, existsSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isExecutable, readSmallText, remove } from '../base/files.js';
import { sha256 } from '../base/hash.js';
import { dataDir, packageRoot, realPath } from '../base/paths.js';

const OWN_FILES = ['package.json', 'bin', 'dist', 'hooks'];

function isGlobalInstall(): boolean {
  return packageRoot.endsWith('/lib/node_modules/rw-flush') && !existsSync(join(packageRoot, '../../package.json'));
}

function contentHash(): string {
  const files = OWN_FILES.slice(1).flatMap((name) =>
    readdirSync(join(packageRoot, name), { recursive: true }).map((file) => join(name, String(file))),
  );
  const hashes = ['package.json', ...files.sort()]
    .map((file) => join(packageRoot, file))
    .filter((path) => statSync(path).isFile())
    .map((path) => sha256(readFileSync(path)));
  return sha256(hashes.join());
}

/**
 * The package that the hooks will run outside any sandbox. A checkout or a project's dependency lies where a sandbox can
 * write, so it is copied to the user's own folder. A global install is used where it is, and upgrades in place.
 */
export function safePackageRoot(): string {
  const copy = join(dataDir(), 'package');
  if (isGlobalInstall() || packageRoot === realPath(copy)) return packageRoot;
  const hash = contentHash();
  if (readSmallText(join(copy, '.hash')) === hash && isExecutable(join(copy, 'bin/rw'))) return copy;
  const staging = `${copy}.new`;
  remove(staging);
  for (const name of OWN_FILES) cpSync(join(packageRoot, name), join(staging, name), { recursive: true });

  writeFileSync(join(staging, '.hash'), hash);
  remove(copy);
  renameSync(staging, copy);
  return copy;
}
