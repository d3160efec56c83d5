// A sandbox can read the user's warm cache, and some tools work from that alone. So a cache in the project gets links to
// what is there, and only adds to it.

import { basename, dirname, join } from 'node:path';
import { attempt } from '../../base/errors.js';
import { isWithin, lineage } from '../../base/paths.js';
import { exists, listFolder, listWithTypes, lstat } from '../../gate/look.js';
import { readSmallText } from '../../gate/read.js';
import { copyFiles, makeFolder, makeLink } from '../../gate/write.js';
import { LOCKFILE_LIMIT } from '../project/survey.js';
import type { KnownCache } from '../project/types.js';

/** `warm` is the user's folder for the tool, and `own` the project's. */
type Lender = (warm: string, own: string, parts: readonly KnownCache[]) => void;

/** A tool must be able to write these itself. */
const NOT_LENT = /\.(lock|lck|tmp|partial)$|^(list|\.links|__dirlock|CACHEDIR\.TAG|pnpm-store-operation-locks.*)$/;

function link(warm: string, own: string, ...paths: string[]): void {
  for (const path of paths.filter((one) => !lstat(join(own, one)) && exists(join(warm, one)))) {
    makeFolder(dirname(join(own, path)));
    attempt(() => makeLink(join(warm, path), join(own, path)));
  }
}

/** The folders down to `depth` are the project's own, so that the tool can add to them. What is in those is linked. */
function mirror(warm: string, own: string, path: string, depth: number): void {
  for (const entry of listWithTypes(join(warm, path)).filter(({ name }) => !NOT_LENT.test(name))) {
    if (entry.isDirectory() && depth > 0) mirror(warm, own, join(path, entry.name), depth - 1);
    else link(warm, own, join(path, entry.name));
  }
}

/** Those of the current folder and above, and of the folders in it, for a command with --prefix. */
function nearbyFiles(...names: string[]): string[] {
  const folders = [...lineage(process.cwd()), ...listFolder(process.cwd())];
  return folders.flatMap((folder) => names.flatMap((name) => readSmallText(join(folder, name), LOCKFILE_LIMIT) ?? []));
}

/** npm finds a locked package by its hash. Only for a lockfile with no addresses does it need its index too. */
const lendToNpm: Lender = (warm, own) => {
  mirror(warm, own, '_npx', 0);
  for (const lock of nearbyFiles('package-lock.json', 'npm-shrinkwrap.json')) {
    const hashes = [...lock.matchAll(/\b(sha\d+)-([\w+/]{20,100}=*)/g)].map(([, kind = '', digest = '']) => {
      const hex = Buffer.from(digest, 'base64').toString('hex');
      return join('_cacache/content-v2', kind, hex.slice(0, 2), hex.slice(2, 4), hex.slice(4));
    });
    link(warm, own, ...hashes);
    const index = '_cacache/index-v5';
    if (hashes.length === 0 || lock.includes('"resolved": "http') || exists(join(own, index))) continue;
    mirror(warm, own, '_cacache/content-v2', Infinity);
    attempt(() => copyFiles(join(warm, index), join(own, index)));
  }
};

/** Yarn takes no link for an archive. */
const lendToBerry: Lender = (warm, own) => {
  const resolutions = nearbyFiles('yarn.lock').flatMap((lock) => [
    ...lock.matchAll(/resolution: "(.+)@npm:([\w.-]+)/g),
  ]);
  const locked = new Set(resolutions.map(([, name = '', version]) => `${name.replace('/', '-')}-npm-${version}`));
  for (const name of listFolder(join(warm, 'cache'))) {
    if (locked.has(name.replace(/-[0-9a-f]{10}-\w+\.zip$/, '')) && !exists(join(own, 'cache', name)))
      copyFiles(join(warm, 'cache', name), join(own, 'cache', name));
  }
};

const lendToGo: Lender = (_, own, parts) => {
  const modules = parts.flatMap(({ folders }) => folders).find((folder) => basename(folder) !== 'sumdb');
  if (modules) mirror(modules, join(own, 'pkg/mod'), 'cache/download', Infinity);
  for (const { root } of parts) if (root) link(root, own, 'bin', 'src');
};

const lendToCargo: Lender = (warm, own) => {
  // cargo reads the .cargo of each folder above the project by itself, and would add up its lists twice.
  const isReadAnyway = basename(warm) === '.cargo' && isWithin(process.cwd(), dirname(warm));
  link(warm, own, 'bin', 'credentials', 'credentials.toml', ...(isReadAnyway ? [] : ['config', 'config.toml']));
  mirror(warm, own, 'registry/index', Infinity);
  for (const path of ['registry/cache', 'registry/src', 'git/checkouts']) mirror(warm, own, path, 1);
  mirror(warm, own, 'git/db', 0);
};

const lendToGradle: Lender = (warm, own) => {
  link(warm, own, 'gradle.properties', 'init.d', 'init.gradle', 'init.gradle.kts');
  mirror(warm, own, 'wrapper/dists', 2);
  mirror(warm, own, 'jdks', 0);
};

/** By the cache's name. The other tools make no use of a cache that they cannot write to. */
export const LENDERS: Partial<Record<string, Lender>> = {
  npm: lendToNpm,
  'yarn-berry': lendToBerry,
  go: lendToGo,
  cargo: lendToCargo,
  gradle: lendToGradle,
  playwright: (warm, own) => mirror(warm, own, '', 0),
};

/** pnpm refuses to work on packages that were installed from another store than `own`. */
export const isTiedElsewhere = (name: string, own: string): boolean =>
  name === 'pnpm' &&
  lineage(process.cwd())
    .flatMap((folder) => readSmallText(join(folder, 'node_modules/.modules.yaml'), LOCKFILE_LIMIT) ?? [])
    .slice(0, 1)
    .some((record) => !record.includes(own));

/** pnpm 12 keeps its locks in XDG_RUNTIME_DIR, or else in /tmp whatever TMPDIR says. Its scripts still find the user's sockets. */
export function lendRuntimeFolder(own: string): string {
  makeFolder(own, 0o700);
  if (process.env.XDG_RUNTIME_DIR) mirror(process.env.XDG_RUNTIME_DIR, own, '', 0);
  return own;
}
