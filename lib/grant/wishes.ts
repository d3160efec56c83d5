// Where a proposal comes from: the project's files, recorded denials, what an agent is known to deny, and earlier grants.

import type { GrantNeed as Need } from '../agents/cures.js';
import type { Agent } from '../agents/types.js';
import { swallow } from '../base/debug.js';
import { abbreviateHome, isWithin } from '../base/paths.js';
import { realPath } from '../gate/look.js';
import { readWorkspaceConfig } from '../git/inspect.js';
import { pushUrls, remoteNames } from '../git/remotes.js';
import type { Repository } from '../git/repository.js';
import { parseGitUrl } from '../git/url.js';
import type { DenialRecord } from '../queue/denials.js';
import { knownCaches, projectNeeds, type ProjectNeed } from '../tools/project.js';
import type { GrantedItem } from './store.js';

/** A tool's cache may be several folders, which are granted together. */
export type Cache = Pick<ProjectNeed, 'why' | 'variables'>;

export interface Wish {
  need: Need;
  why: string;
  cache?: Cache;
  /** A host that only the project's files name. */
  isUnfamiliar?: boolean;
  /** The item that it was granted as before. */
  id?: string;
  /** The tool that needs this host does not use a proxy until the user has run `cure`. */
  ignoresProxy?: { tool: string; cure: string };
}

export function nameOf({ need: { capability, resource, variables }, cache }: Wish): string {
  if (cache) return cache.why;
  if (variables) return `${resource} in the project`;
  if (capability === 'git-write' && resource === null) return '.git';
  if (capability === 'listen') return 'a local port';
  if (capability === 'network') return resource ?? 'the network';
  return [capability, resource && abbreviateHome(resource)].filter(Boolean).join(' ');
}

async function remoteHosts(repository: Repository): Promise<string[]> {
  const config = await readWorkspaceConfig(repository).catch(swallow);
  const urls = config ? remoteNames(config).flatMap((remote) => pushUrls(config, remote)) : [];
  return urls.map(parseGitUrl).flatMap((url) => (url && 'host' in url ? url.host.toLowerCase() : []));
}

const folderNeed = (resource: string): Need => ({ capability: 'write', resource, isFolder: true, isKnown: true });

interface ProjectWishes {
  wishes: Wish[];
  /** For the user: what could not be read, and what is left out. */
  notes: string[];
  /** The hosts of the git remotes. */
  remotes: string[];
}

export async function projectWishes(repository: Repository | undefined): Promise<ProjectWishes> {
  if (!repository) return { wishes: [], notes: [], remotes: [] };
  const [{ needs, notes }, remotes] = await Promise.all([projectNeeds(repository.worktree), remoteHosts(repository)]);
  const onRemote = needs.filter(
    ({ capability, resource }) => capability === 'network' && remotes.includes(resource ?? ''),
  );
  const wishes = needs
    .filter((need) => !onRemote.includes(need))
    .map((need): Wish => {
      const { capability, resource, isUnfamiliar, tool, proxyCure: cure } = need;
      const why = `${need.why} (${need.source})`;
      if (capability === 'write' && resource !== null) return { need: folderNeed(resource), why, cache: need };
      return { need: { capability, resource }, why, isUnfamiliar, ignoresProxy: cure ? { tool, cure } : undefined };
    });
  const left = onRemote.map(
    ({ resource, source }) =>
      `${resource} (${source}) is the git remote's host too, so it is proposed only after a denial. While it is shut, pushes are queued.`,
  );
  return { wishes, notes: [...notes, ...left], remotes };
}

/** One denied file in a known tool's cache stands for the whole of that. */
export async function denialWishes(
  { title }: Agent,
  denials: readonly DenialRecord[],
  remotes: readonly string[],
): Promise<Wish[]> {
  const caches = denials.some(({ capability }) => capability === 'write') ? await knownCaches() : [];
  return denials.flatMap(({ capability, resource, isFolder, detail }): Wish[] => {
    const path = capability === 'write' && resource?.startsWith('/') ? realPath(resource) : undefined;
    const holds = (folder: string | undefined): boolean => Boolean(path && folder && isWithin(path, realPath(folder)));
    const cache = caches.find(({ folders }) => folders.some(holds)) ?? caches.find(({ root }) => holds(root));
    if (cache && detail !== 'read-only')
      return cache.folders.map((folder) => ({
        need: folderNeed(folder),
        why: `${cache.why}, denied in ${title}`,
        cache,
      }));
    const isRemote = capability === 'network' && remotes.includes(resource?.toLowerCase() ?? '');
    const why = `${isRemote ? 'the git remote, ' : ''}denied in ${title}`;
    return [{ need: { capability, resource, isFolder, detail }, why }];
  });
}

/** What was granted before is wished for still, so that a new worktree gets it too. */
export function withEarlier(wishes: readonly Wish[], granted: readonly GrantedItem[]): Wish[] {
  const isNew = ({ capability, resource }: Need): boolean =>
    !wishes.some(({ need }) => need.capability === capability && need.resource === resource);
  return [
    ...wishes,
    ...granted.flatMap(({ id, why, needs }) => needs.filter(isNew).map((need) => ({ need, why, id }))),
  ];
}
