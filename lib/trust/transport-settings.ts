import { join, resolve } from 'node:path';
import { sha256 } from '../base/hash.js';
import { unique } from '../base/lists.js';
import { isWithin } from '../base/paths.js';
import { linesOf, redact } from '../base/text.js';
import { realPath } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';
import type { GitConfig, GitSetting } from '../git/config.js';
import { workspaceFolders, type Repository } from '../git/repository.js';

/** Settings that decide where a push goes, who it goes as, or which program carries it. */
const TRANSPORT =
  /^(http|credential|ssh|url|protocol)\.|^core\.(sshcommand|gitproxy|askpass)$|^remote\..*\.(proxy|proxyauthmethod|receivepack|uploadpack|vcs)$/s;

export function transportSettings(config: GitConfig): GitSetting[] {
  return config.settings.filter(({ scope, key }) => scope !== 'command' && TRANSPORT.test(key));
}

/** The transport settings that sandboxed code could have written. The user's own files are out of its reach. */
export function exposedSettings(repository: Repository, config: GitConfig): GitSetting[] {
  const folders = workspaceFolders(repository);
  const isExposed = ({ scope, origin }: GitSetting): boolean =>
    scope === 'local' ||
    scope === 'worktree' ||
    folders.some((folder) => isWithin(realPath(resolve(repository.worktree, origin)), folder));
  return transportSettings(config).filter(isExposed);
}

/** The repository's own object store, then those that it borrows. */
export function objectStores({ commonDir }: Repository): string[] {
  const own = realPath(join(commonDir, 'objects'));
  const borrowed = linesOf(readSmallText(join(own, 'info/alternates')) ?? '').filter((line) => !line.startsWith('#'));
  return [own, ...borrowed.map((line) => realPath(resolve(own, line)))];
}

/** Those of `stores` that are not in the repository's git directory. */
export const borrowedStores = ({ commonDir }: Repository, stores: readonly string[]): string[] =>
  stores.filter((store) => store !== join(commonDir, 'objects'));

export type Fingerprint = [name: string, hash: string][];

export function fingerprintOf(
  repository: Repository,
  config: GitConfig,
  stores = objectStores(repository),
): Fingerprint {
  return [
    ...exposedSettings(repository, config).map(({ key, value }): [string, string] => [
      redact(key),
      sha256(`${key}\n${value}`),
    ]),
    ['objects/info/alternates', sha256(stores.join('\n'))],
  ];
}

export function changedNames(before: Fingerprint, now: Fingerprint): string[] {
  const hashes = (fingerprint: Fingerprint, name: string): string =>
    fingerprint.flatMap(([other, hash]) => (other === name ? hash : [])).join();
  return unique([...before, ...now].map(([name]) => name)).filter((name) => hashes(before, name) !== hashes(now, name));
}

/** A setting as shown for review: whole, but for what looks like a secret. */
export function showSetting({ key, value }: GitSetting): string {
  const masked = key.endsWith('.extraheader')
    ? value.replace(/:.*/s, ': ***')
    : value
        .replace(/((?:password|token|secret|proxyauth)\w*=)[\w.:+=@-]+/gi, '$1***')
        .replace(/^[\w.~%+=-]+:[\w.~%+=-]+@/, '***@');
  return `${key} = ${masked}`;
}
