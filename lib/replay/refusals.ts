import { listsHost } from '../access/match.js';
import { findAgent, runningAgent } from '../agents/index.js';
import type { Finding } from '../diagnose/types.js';
import { isRequest } from '../fetch/request.js';
import type { Repository } from '../git/repository.js';
import { situationAt } from '../git/situation.js';
import { hostOf, KINDS } from '../operations/index.js';
import type { Entry, Refusal } from '../queue/entry.js';
import { readQueue } from '../queue/read.js';
import { isRefusal, type Hold } from '../reasons/holds.js';
import { changeVerdicts, holdsIn, readVerdicts, type StoredVerdicts } from './stored-verdicts.js';

/**
 * Whether someone said no to this host, as far as can be told from inside the sandbox. Claude Code asks about each host
 * that its settings do not name, so there a block is the answer. It goes into the entry, and needs no hook to hold.
 */
export async function refusalOf(findings: readonly Finding[]): Promise<Refusal | undefined> {
  const agent = runningAgent();
  if (!agent) return undefined;
  const cures = await agent.cures(situationAt());
  for (const { capability, resource: host, reach, detail } of findings) {
    if (capability !== 'network' || host === null) continue;
    if (listsHost(cures.denyList ?? [], host)) return { agent: agent.name, host, how: 'deny-list' };
    const refusal = { agent: agent.name, host };
    if (cures.unknownNetworkKey)
      return { ...refusal, how: 'unknown-setting', setting: cures.unknownNetworkKey.slice(0, 255) };
    // Only the proxy asks, and a direct connection never gets there. ssh goes through it, whatever a probe has found.
    if ((reach === 'blocked' && detail !== 'ssh') || !cures.wouldAskAbout?.(host)) continue;
    const isAttended = cures.isAttended?.();
    if (isAttended !== false) return { ...refusal, how: isAttended ? 'asked' : 'maybe-asked' };
  }
  return undefined;
}

/** What a hook has learned of a refusal says more than the entry's own note of it. */
export function refusalHolds({ refusal, digest }: Entry, verdicts: StoredVerdicts): Hold[] {
  const learned = holdsIn(verdicts[digest]).filter(isRefusal);
  if (learned.length > 0 || !refusal) return learned;
  const agent = findAgent(refusal.agent)?.title ?? 'the agent';
  const { how, host, setting = '' } = refusal;
  if (how === 'unknown-setting') return [{ code: how, agent, setting }];
  if (how === 'maybe-asked')
    return [{ code: 'host-maybe-asked', agent, host, name: findAgent(refusal.agent)?.name ?? '' }];
  return [{ code: how === 'asked' ? 'host-asked' : 'host-denied', agent, host }];
}

/** A no that was given to any of these entries is a no to their host. */
export function refusalsAt(host: string | undefined, entries: readonly Entry[], verdicts: StoredVerdicts): Hold[] {
  return entries
    .filter((entry) => refusalHolds(entry, verdicts).length > 0)
    .filter((entry) => host !== undefined && hostOf(entry)?.toLowerCase() === host.toLowerCase())
    .flatMap((entry) => refusalHolds(entry, verdicts));
}

/**
 * The refusals that `staying` take over from `known`, each with its reason. Otherwise a later push, from an agent that asks
 * nobody, would replace the refused one and carry out its commits.
 */
export function spreadRefusals(
  staying: readonly Entry[],
  known: readonly Entry[],
  verdicts: StoredVerdicts,
): Map<Entry, Hold> {
  const refused = known.filter((entry) => refusalHolds(entry, verdicts).length > 0);
  const pairs = staying
    .filter((entry) => refusalHolds(entry, verdicts).length === 0 && verdicts[entry.digest]?.state !== 'failed')
    .flatMap((entry) => {
      const [hold] = refusalsAt(hostOf(entry), refused, verdicts);
      return hold ? [[entry, hold] as const] : [];
    });
  return new Map(pairs);
}

/** For what an agent's hook has learned: holds each entry for which `whyRefused` has a reason. Resolves to the work that was not held before. */
export async function holdRefused(
  repository: Repository,
  whyRefused: (host: string) => Hold | undefined,
): Promise<[Entry, Hold][]> {
  const stored = readVerdicts(repository.commonDir);
  const refused = (await readQueue(repository, KINDS)).entries.flatMap((entry): [Entry, Hold][] => {
    // Behind an ssh alias only the refusal has the host's real name.
    const host = entry.refusal?.host ?? hostOf(entry);
    const reason = host && stored[entry.digest]?.state !== 'held' && whyRefused(host.toLowerCase());
    return reason ? [[entry, reason]] : [];
  });
  if (refused.length === 0) return [];
  changeVerdicts(repository, (verdicts) => {
    for (const [{ digest }, reason] of refused) verdicts[digest] = { state: 'held', holds: [reason] };
  });
  return refused.filter(([entry]) => !isRequest(entry));
}
