import { join } from 'node:path';
import { sha256 } from '../base/hash.js';
import { dataDir, packageRoot } from '../base/paths.js';
import { exists, isExecutable, listFolder, realPath, stat } from '../gate/look.js';
import { MIB, readPlainFile, readSmallText } from '../gate/read.js';
import { copyFiles, remove, rename, writeQuickly } from '../gate/write.js';

const OWN_FILES = ['package.json', 'bin', 'dist', 'hooks'];

function isGlobalInstall(): boolean {
  return packageRoot.endsWith('/lib/node_modules/rw-flush') && !exists(join(packageRoot, '../../package.json'));
}

function contentHash(path: string): string {
  if (!stat(path)?.isDirectory()) return sha256(readPlainFile(realPath(path), 64 * MIB));
  return sha256(
    listFolder(path)
      .sort()
      .map((name) => contentHash(join(path, name)))
      .join(),
  );
}

/**
 * The package that the hooks will run outside any sandbox. A checkout or a project's dependency lies where a sandbox can
 * write, so it is copied to the user's own folder. A global install is used where it is, and upgrades in place.
 */
export function safePackageRoot(): string {
  const copy = join(dataDir(), 'package');
  if (isGlobalInstall() || packageRoot === realPath(copy)) return packageRoot;
  const hash = sha256(OWN_FILES.map((name) => contentHash(join(packageRoot, name))).join());
  if (readSmallText(join(copy, '.hash')) === hash && isExecutable(join(copy, 'bin/rw'))) return copy;
  const staging = `${copy}.new`;
  remove(staging);
  for (const name of OWN_FILES) copyFiles(join(packageRoot, name), join(staging, name));
  writeQuickly(join(staging, '.hash'), hash);
  remove(copy);
  rename(staging, copy);
  return copy;
}
