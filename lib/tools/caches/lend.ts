// A sandbox can read the user's warm cache, and some tools work from that alone. So a cache in the project gets links to
// what is there, and only adds to it. No link leads to a secret or to source: an archiver or `grep -R` would follow it.

import { basename, dirname, join } from 'node:path';
import { attempt } from '../../base/errors.js';
import { isWithin, lineage } from '../../base/paths.js';
import { exists, listFolder, listWithTypes, lstat, realPath } from '../../gate/look.js';
import { MIB, readPlainFile, readSmallText } from '../../gate/read.js';
import { copyFiles, makeFolder, makeLink, removeFile, writeAtomically, writeQuickly } from '../../gate/write.js';
import { isWriteDenied } from '../../probe/files.js';
import { goVariables } from '../go/project.js';
import { PROPERTIES, TOML } from '../project/formats.js';
import { keysAt, stringsAt, userFile } from '../project/settings.js';
import { LOCKFILE_LIMIT } from '../project/survey.js';
import type { KnownCache } from '../project/types.js';

type Variables = Record<string, string>;

/** `warm` is the user's folder for the tool, and `own` the project's. It may give more variables for the command. */
type Lender = (warm: string, own: string, parts: readonly KnownCache[]) => void | Promise<Variables>;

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

const lendToGo: Lender = (warm, own, parts) => {
  const modules = parts.flatMap(({ folders }) => folders).find((folder) => basename(folder) !== 'sumdb');
  if (modules) mirror(modules, join(own, 'pkg/mod'), 'cache/download', Infinity);
  return goVariables(parts.findLast(({ root }) => root)?.root ?? warm);
};

const SECRET = /^[^=:]*(token|passw|secret|key)[\w.-]*["']?\s*[=:]|:\/\/[^/\s]+@/i;

/** Gives the lines that it has left out. */
function copyWithoutSecrets(warm: string, own: string, name: string): string[] {
  const text = attempt(() => readPlainFile(realPath(join(warm, name)), MIB).toString('latin1'));
  const lines = text?.split(/(?<=[^\\\r]\r?\n)/) ?? [];
  const kept = lines.filter((line) => !SECRET.test(line));
  removeFile(join(own, name));
  if (text !== undefined) writeQuickly(join(own, name), Buffer.from(kept.join(''), 'latin1'));
  return lines.filter((line) => SECRET.test(line));
}

const lendToCargo: Lender = async (warm, own) => {
  // cargo reads the .cargo of each folder above the project by itself, and would add up its lists twice.
  const isReadAnyway = basename(warm) === '.cargo' && isWithin(process.cwd(), dirname(warm));
  if (!isReadAnyway) for (const name of ['config', 'config.toml']) copyWithoutSecrets(warm, own, name);
  link(warm, own, 'bin');
  for (const path of ['registry/index', 'registry/cache']) mirror(warm, own, path, Infinity);
  const locked = nearbyFiles('Cargo.lock').join('').toLowerCase();
  for (const name of listFolder(join(warm, 'git/db'))) {
    const [path, repository] = [join('git/db', name), name.replace(/-\w+$/, '').toLowerCase()];
    if (locked.includes(`/${repository}`) && !exists(join(own, path))) copyFiles(join(warm, path), join(own, path));
  }
  // A private registry may want its token for a download.
  const { data } = await userFile(join(warm, 'credentials.toml'), TOML);
  const variableOf = (name: string): string => `CARGO_REGISTRIES_${name.toUpperCase().replaceAll('-', '_')}_TOKEN`;
  return Object.fromEntries(
    keysAt(data, 'registries').flatMap((name) =>
      stringsAt(data, 'registries', name, 'token').map((token) => [
        variableOf(name),
        process.env[variableOf(name)] ?? token,
      ]),
    ),
  );
};

const lendToGradle: Lender = async (warm, own) => {
  mirror(warm, own, 'wrapper/dists', 2);
  mirror(warm, own, 'jdks', 0);
  const scripts = [
    'init.gradle',
    'init.gradle.kts',
    ...listFolder(join(warm, 'init.d')).map((name) => `init.d/${name}`),
  ]
    .map((name) => join(warm, name))
    .filter((file) => /\.gradle(\.kts)?$/.test(file) && exists(file));
  const lines = scripts.map((file) => `apply from: new File('${file.replace(/[\\']/g, '\\$&')}')\n`);
  writeAtomically(join(own, 'init.gradle'), lines.join(''), { sync: false });
  const secrets = await PROPERTIES.parse(copyWithoutSecrets(warm, own, 'gradle.properties').join(''));
  return Object.fromEntries(
    keysAt(secrets).map((name) => [`ORG_GRADLE_PROJECT_${name}`, stringsAt(secrets, name).join('')]),
  );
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

/** An agent that was started in a subfolder can write only there. */
export const highestWritable = (worktree: string): string | undefined =>
  lineage(realPath(process.cwd()))
    .filter((folder) => isWithin(folder, worktree))
    .findLast((folder) => !isWriteDenied(folder));
