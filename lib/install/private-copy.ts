import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isExecutable, readSmallText, remove } from '../base/files.js';
import { sha256 } from '../base/hash.js';
import { dataDir, lineage, packageRoot, realPath } from '../base/paths.js';

const OWN_FILES = ['package.json', 'bin', 'dist', 'hooks'];
const NOT_RUN = /(^|\/)node_modules$|\.(d\.[cm]?ts|map)$/;

function isGlobalInstall(): boolean {
  return packageRoot.endsWith('/lib/node_modules/rw-flush') && !existsSync(join(packageRoot, '../../package.json'));
}

function contentHash(): string {
  const files = OWN_FILES.slice(1).flatMap((name) =>
    readdirSync(join(packageRoot, name), { recursive: true }).map((file) => join(name, String(file))),
  );
  return sha256(
    ['package.json', ...files.sort()].map((file) => readSmallText(join(packageRoot, file)) ?? '').join('\0'),
  );
}

/** Lays each dependency at the top, or under the package that needs it where another version is already there. */
function copyDependencies(from: string, to: string, top: string, placed: Map<string, string>): void {
  const { dependencies = {} } = JSON.parse(readFileSync(join(from, 'package.json'), 'utf8')) as {
    dependencies?: object;
  };
  const fresh = Object.keys(dependencies).flatMap((name): [string, string][] => {
    const candidates = (folder: string): string[] => lineage(folder).map((above) => join(above, 'node_modules', name));
    const source = realpathSync(candidates(from).find(existsSync) ?? join(from, 'node_modules', name));
    const visible = candidates(to).find((candidate) => placed.has(candidate));
    if (visible && placed.get(visible) === source) return [];
    const target = join(visible ? to : top, 'node_modules', name);
    placed.set(target, source);
    cpSync(source, target, { recursive: true, filter: (file) => !NOT_RUN.test(relative(source, file)) });
    return [[source, target]];
  });
  for (const [source, target] of fresh) copyDependencies(source, target, top, placed);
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
  copyDependencies(packageRoot, staging, staging, new Map());
  writeFileSync(join(staging, '.hash'), hash);
  remove(copy);
  renameSync(staging, copy);
  return copy;
}
