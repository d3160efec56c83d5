// What rw has granted, and what is open that it has no record of.

import { basename, dirname } from 'node:path';
import { covers } from '../access/match.js';
import type { Access } from '../access/types.js';
import { AGENTS } from '../agents/index.js';
import { unique } from '../base/lists.js';
import { abbreviateHome, isWithin } from '../base/paths.js';
import { exists } from '../gate/look.js';
import type { Repository } from '../git/repository.js';
import { ownerOf, type Grant } from '../install/ledger-format.js';
import { readLedger } from '../install/ledger.js';
import { readGrantsFile } from '../install/migrate.js';
import { ownersOf } from '../settings/undo.js';
import { knownCaches } from '../tools/project.js';
import { workplacesOf, type Workplace } from './workplace.js';

export type Granted = Grant & { files: string[] };

export const checkoutOf = (commonDir: string): string =>
  basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;

/** Without `commonDir`, those of every repository. */
export function recordedGrants(commonDir?: string, agent?: string): Granted[] {
  // The ledger ignores an old grants file that it cannot read. A listing must report it.
  readGrantsFile();
  const { grants, settings } = readLedger();
  return grants
    .filter((grant) => (commonDir ?? grant.repository) === grant.repository && (agent ?? grant.agent) === grant.agent)
    .map((grant) => {
      const records = settings.filter((record) => ownersOf(record).includes(ownerOf(grant)));
      return { ...grant, files: records.map(({ path }) => path) };
    });
}

/** A file that is gone, as with its worktree, grants nothing. */
export const listGranted = (commonDir?: string, agent?: string): Granted[] =>
  recordedGrants(commonDir, agent)
    .map((grant) => ({ ...grant, files: grant.files.filter(exists) }))
    .filter(({ files }) => files.length > 0);

export const accessesOf = ({ kind, values }: Grant): Access[] =>
  values.length > 0 ? values.map((value) => ({ kind, value })) : [{ kind }];

/** The ways out that an agent's settings have here, and that no grant on record accounts for. */
export async function openWithoutRecord(workplace: Workplace): Promise<Access[]> {
  const { agent, policy, cures } = workplace;
  const recorded = listGranted(undefined, agent.name).filter(
    ({ repository, files }) =>
      repository === workplace.situation.commonDir || files.some((file) => isWithin(file, agent.home(process.env))),
  );
  const open = cures.isOff ? [] : policy.allowed.filter((one) => !covers(recorded.flatMap(accessesOf), one));
  const caches = open.some(({ kind }) => kind === 'write')
    ? (await knownCaches()).flatMap(({ folders }) => folders)
    : [];
  const isCache = (path: string): boolean => caches.some((one) => isWithin(one, path) || isWithin(path, one));
  return open.filter(
    ({ kind, value = '', place }) => place && (kind === 'write' ? isCache(value) : ['network', 'git'].includes(kind)),
  );
}

const WIDE: Partial<Record<Access['kind'], string>> = { network: 'reach the whole network', git: 'write .git' };

export const wordOpening = ({ kind, value = '', place }: Access): string =>
  `${WIDE[kind] ?? `write ${abbreviateHome(value)}`}, by ${place}`;

export async function linesOnUnrecorded(repository: Repository | undefined): Promise<string[]> {
  const lines = AGENTS.map(async (agent) => {
    const open = await Promise.all((await workplacesOf(agent, repository)).map(openWithoutRecord));
    return open
      .flat()
      .map((one) => `${agent.title} can still ${wordOpening(one)}. rw has no record of that: take it out by hand.`);
  });
  return unique((await Promise.all(lines)).flat());
}
