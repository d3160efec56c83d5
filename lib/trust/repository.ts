import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { attempt, UserError } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { configDir, isWithin } from '../base/paths.js';
import { realPath } from '../gate/look.js';
import type { GitConfig } from '../git/config.js';
import { recordRepository } from '../git/exposure.js';
import { repositoryAt, vouchedWorktrees, type Repository } from '../git/repository.js';
import { queuedDigests } from '../queue/read.js';
import type { Hold } from '../reasons/holds.js';
import { programHolds } from './programs.js';
import { isNegated } from './ref-globs.js';
import { choosePushRemote, pushRemoteOf, remoteUrls, usablePushUrls } from './remotes.js';
import { readTrusts, writeTrust, type Trust } from './store.js';
import { borrowedStores, changedNames, fingerprintOf, objectStores } from './transport-settings.js';

export function findTrust(repository: Repository): Trust | undefined {
  const trust = readTrusts().find(({ commonDir }) => commonDir === repository.commonDir);
  // Any folder can point its `.git` at a trusted repository. Only one that the repository points back at shares its trust.
  // A bare repository is its own, and so is the folder that holds it, as in the `.bare` layout.
  const owned = [
    trust?.worktree,
    repository.commonDir,
    dirname(repository.commonDir),
    ...vouchedWorktrees(repository).map(({ worktree }) => worktree),
  ];
  return owned.includes(repository.worktree) ? trust : undefined;
}

/** A queue may have thousands of entries, and each is named. */
const namesIn = new WeakMap<Repository, Trust['names']>();

/** The name that the URL had when it was trusted, or else the URL itself. */
export function trustedNameOf(url: string, repository: Repository): string {
  const names = namesIn.get(repository) ?? attempt(() => findTrust(repository))?.names ?? [];
  namesIn.set(repository, names);
  return names.find((one) => one.url === url)?.remote ?? url;
}

/** How the repository has departed from what the user trusted. These hold every push. */
export function repositoryHolds(
  repository: Repository,
  config: GitConfig,
  stores = objectStores(repository),
  settingsFault?: string,
): Hold[] {
  const trust = findTrust(repository);
  const holds: Hold[] = trust ? [] : [{ code: 'untrusted' }];
  const changed = trust ? changedNames(trust.fingerprint, fingerprintOf(repository, config, stores)) : [];
  if (changed.length > 0) holds.push({ code: 'settings-changed', names: changed });
  for (const path of trust ? borrowedStores(repository, stores) : [])
    if (!trust?.alternates.includes(path)) holds.push({ code: 'alternates', path });
  return [...holds, ...programHolds(repository, config, settingsFault)];
}

/** What the user has chosen. Whatever is left out stays as it was, so that renewing a trust does not widen it. */
export interface TrustChoices extends Partial<Pick<Trust, 'only' | 'allows'>> {
  remote?: string;
  acceptsAlternates?: boolean;
}

/** The trust that the repository would get with the URLs and settings of `config`. */
export function proposeTrust(
  repository: Repository,
  config: GitConfig,
  choices: TrustChoices = {},
  stores = objectStores(repository),
): Trust {
  const { commonDir, worktree } = repository;
  if ([homedir(), configDir()].some((folder) => isWithin(realPath(folder), worktree))) {
    throw new UserError(
      "this repository holds your home folder or rw's settings, so its agents could rewrite their own trust. Its pushes stay held; review them with rw-flush.",
    );
  }
  if (/\n/.test(commonDir + worktree)) throw new UserError('the path has a line break in it. Rename the folder.');
  // The first worktree that the git directory vouches for is the main one, which outlives the linked ones.
  const vouched = vouchedWorktrees(repository).map((other) => other.worktree);
  const [main = worktree] = vouched.includes(worktree) ? vouched : [];
  const earlier = findTrust(repository);
  const remote = choosePushRemote(repository, config, {
    typed: choices.remote,
    earlier: earlier && pushRemoteOf(earlier),
  });
  // To leave a ref out never lets another one in.
  const kept = !choices.only || (choices.only.length > 0 && choices.only.every(isNegated)) ? earlier : undefined;
  // A ref that was left out, perhaps because it deploys, stays out until it is named or `--routine` starts afresh.
  const typed = choices.only ?? [];
  const stillOut = earlier?.only.filter(
    (glob) => isNegated(glob) && typed.length > 0 && !typed.includes(glob.slice(1)),
  );
  // Two remotes may share a URL, which then goes by the name of the one for pushes.
  const names = remoteUrls(repository, config).sort(
    (a, b) => Number(b.remote === remote) - Number(a.remote === remote),
  );
  const trust = {
    commonDir,
    worktree: main,
    urls: unique(names.map(({ url }) => url)),
    pushUrls: remote === undefined ? [] : usablePushUrls(repository, config, remote),
    names,
    only: unique([...(kept?.only ?? []), ...typed, ...(stillOut ?? [])]),
    allows: choices.allows ?? kept?.allows ?? [],
    alternates: borrowedStores(repository, stores).filter(
      (one) => choices.acceptsAlternates || earlier?.alternates.includes(one),
    ),
    fingerprint: fingerprintOf(repository, config, stores),
    queuedBefore: earlier?.queuedBefore ?? [],
  };
  return isDeepStrictEqual(trust, earlier) ? trust : { ...trust, queuedBefore: queuedDigests(repository) };
}

export function giveTrust(trust: Trust): Promise<void> {
  const repository = repositoryAt(trust.worktree);
  if (repository) recordRepository(repository);
  return writeTrust(trust.commonDir, trust);
}

/** Lets these go unasked from now on, and changes nothing else. */
export async function allowFromNowOn(repository: Repository, trust: Trust, more: Trust['allows']): Promise<void> {
  await giveTrust({ ...trust, allows: unique([...trust.allows, ...more]), queuedBefore: queuedDigests(repository) });
}
