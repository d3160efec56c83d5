// Where a proposal comes from: the project's files, recorded denials, rw's own files, and what the user has asked for.

import { dirname, join } from 'node:path';
import type { Risk } from '../access/risks.js';
import type { Policy } from '../agents/cures.js';
import type { Need } from '../agents/needs.js';
import type { Agent } from '../agents/types.js';
import { swallow } from '../base/debug.js';
import { sha256 } from '../base/hash.js';
import { abbreviateHome, configDir, dataDir, isWithin, packageRoot } from '../base/paths.js';
import { exists, listFolder, realPath } from '../gate/look.js';
import { readWorkspaceConfig } from '../git/inspect.js';
import { pushUrls, remoteNames } from '../git/remotes.js';
import type { Repository } from '../git/repository.js';
import { parseGitUrl } from '../git/url.js';
import type { Grant } from '../install/ledger-format.js';
import { wrappersHome } from '../install/runtime.js';
import type { DenialRecord } from '../queue/denials.js';
import { newsFolder } from '../queue/news-folder.js';
import { verdictsFile } from '../replay/stored-verdicts.js';
import { knownCaches, projectNeeds } from '../tools/project.js';
import type { Cache } from '../tools/types.js';
import { readTrusts } from '../trust/store.js';
import { notesFolder } from '../user/notes.js';

/** A need, and why it is one. */
export interface GrantNeed extends Need {
  why: string;
  /** The folder comes from rw, the user's own settings or a tool's default, and not from a sandbox. */
  isKnown?: boolean;
  /** The item that it is a part of, with others. */
  id?: string;
  /** What it opens, where its kind does not say. Without one, a host or a known folder is safe. */
  risk?: Risk;
  /** The cache that this folder belongs to. */
  cache?: Cache;
  /** The user has named it, now or for an earlier grant. */
  isAsked?: boolean;
  isDenied?: boolean;
  /** The tool that needs this host does not use a proxy until the user has run `cure`. */
  ignoresProxy?: { tool: string; cure: string };
}

export const OWN_FILES = "rw's own files";

export function nameOf({ capability, resource, id, detail }: GrantNeed): string {
  if (id) return id.replace(/^cache /, '');
  if (detail === 'read-only') return "the project's files";
  if (capability === 'git-write' && resource === null) return '.git';
  if (capability === 'listen') return 'a local port';
  if (capability === 'network') return resource ?? 'the network';
  return [capability, resource && abbreviateHome(resource)].filter(Boolean).join(' ');
}

/** Of this repository and of every trusted one: the user's keys work there. */
export async function remoteHosts(repository: Repository | undefined): Promise<string[]> {
  const config = repository && (await readWorkspaceConfig(repository).catch(swallow));
  const own = config ? remoteNames(config).flatMap((remote) => pushUrls(config, remote)) : [];
  return [...own, ...readTrusts().flatMap(({ urls }) => urls)]
    .map(parseGitUrl)
    .flatMap((url) => (url && 'host' in url ? url.host.toLowerCase() : []));
}

function cacheGrantNeed(resource: string, name: string, why: string, cache: Cache): GrantNeed {
  const id = `cache ${name}`;
  return { capability: 'write', resource, isKnown: true, id, why, cache, risk: 'shared-cache' };
}

export async function projectGrantNeeds({
  worktree,
}: Repository): Promise<{ grantNeeds: GrantNeed[]; notes: string[] }> {
  const { needs, notes } = await projectNeeds(worktree);
  const grantNeeds = needs.map((need): GrantNeed => {
    const { capability, resource, cache, tool, proxyCure: cure } = need;
    const why = `${need.why} (${need.source})`;
    if (cache && resource !== null) return cacheGrantNeed(resource, need.why, why, cache);
    const risk = need.hasLogin ? 'login' : need.isUnfamiliar ? 'host' : undefined;
    return { capability, resource, why, risk, ignoresProxy: cure ? { tool, cure } : undefined };
  });
  return { grantNeeds, notes };
}

/** A record may be forged, so it is a request. One denied file in a known tool's cache stands for the whole of that. */
export async function denialGrantNeeds({ title }: Agent, denials: readonly DenialRecord[]): Promise<GrantNeed[]> {
  const caches = denials.some(({ capability }) => capability === 'write') ? await knownCaches() : [];
  return denials.flatMap(({ capability, resource, isFolder, detail }): GrantNeed[] => {
    const path = capability === 'write' && resource?.startsWith('/') ? realPath(resource) : undefined;
    const holds = (folder: string | undefined): boolean => Boolean(path && folder && isWithin(path, realPath(folder)));
    const known = caches.find(({ folders }) => folders.some(holds)) ?? caches.find(({ root }) => holds(root));
    const why = `denied in ${title}`;
    if (!known || detail === 'read-only') return [{ capability, resource, isFolder, detail, why, risk: 'host' }];
    return known.folders.map((one) => ({
      ...cacheGrantNeed(one, known.why, `${known.why}, ${why}`, known.cache),
      isDenied: true,
    }));
  });
}

/** What a sandbox must be able to read for rw to work in it. Nothing here holds another project's content. */
export function ownFileGrantNeeds(policy: Policy, repository: Repository | undefined): GrantNeed[] {
  const node = realPath(process.execPath);
  const libraries = join(dirname(dirname(node)), 'lib');
  const program = [node, ...(listFolder(libraries).some((name) => name.startsWith('libnode')) ? [libraries] : [])];
  const installed = exists(join(dataDir(), 'package')) ? join(dataDir(), 'package') : packageRoot;
  const paths = [
    dataDir(),
    join(dataDir(), 'launch'),
    wrappersHome(),
    installed,
    ...program,
    configDir(),
    notesFolder(),
  ];
  if (repository) {
    const { commonDir } = repository;
    paths.push(verdictsFile(commonDir), newsFolder(sha256(commonDir)));
  }
  const why = 'rw does nothing there until it can read them';
  return paths
    .filter((path) => policy.hides?.(path))
    .map((resource) => ({ capability: 'read', resource, isKnown: true, id: OWN_FILES, why }));
}

const CAPABILITY_OF = { host: 'network', network: 'network', ports: 'listen', git: 'git-write' } as const;

/** What the user has asked for by name or by an option is still wanted, so that a new worktree gets it too. */
export function earlierGrantNeeds(grants: readonly Grant[]): GrantNeed[] {
  return grants
    .filter(({ isAsked }) => isAsked)
    .flatMap(({ kind, values, id, why }): GrantNeed[] => {
      const same = { why, isAsked: true };
      if (kind === 'read' || kind === 'write') {
        const risk = id.startsWith('cache ') ? ('shared-cache' as const) : undefined;
        const known = id.startsWith(`${kind} `) ? {} : { id, isKnown: true, risk };
        return values.map((resource) => ({ ...same, capability: kind, resource, isFolder: true, ...known }));
      }
      if (kind === 'project') return [{ ...same, capability: 'write', resource: null, detail: 'read-only' }];
      if (!(kind in CAPABILITY_OF)) return [];
      return [{ ...same, capability: CAPABILITY_OF[kind as 'host'], resource: values[0] ?? null, risk: 'host' }];
    });
}
