import { listsHost } from '../access/match.js';
import type { CommandEvent } from '../agents/events.js';
import type { Agent, Situation } from '../agents/types.js';
import type { Repository } from '../git/repository.js';
import { hasQueueFiles } from '../queue/places.js';
import { wordReason } from '../reasons/index.js';
import { holdRefused } from '../replay/refusals.js';

/** Holds the queued pushes to a host that the user has refused or ruled out. Resolves to what the agent must know. */
export async function holdRefusedPushes(
  agent: Agent,
  repository: Repository,
  situation: Situation,
  { blockedHosts = [] }: Partial<CommandEvent> = {},
): Promise<string[]> {
  if (!hasQueueFiles(repository)) return [];
  const { denyList = [] } = await agent.cures(situation);
  const refused = blockedHosts.filter(({ refusal }) => refusal);
  const held = await holdRefused(repository, (host) => {
    const found = refused.find((one) => one.host.toLowerCase() === host);
    const code = found?.refusal ?? (listsHost(denyList, host) ? 'host-denied' : undefined);
    return code && { code, agent: agent.title, host };
  });
  return held.map(
    ([{ id }, reason]) =>
      `${id} is now HELD, and does not replay by itself: ${wordReason(reason)}. Do not try another way. The user can send it with rw-flush ${id}.`,
  );
}
