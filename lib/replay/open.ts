import { groupBy } from '../base/lists.js';
import { requestHolds } from '../fetch/refresh.js';
import { isRequest } from '../fetch/request.js';
import type { Repository } from '../git/repository.js';
import { hostOfUrl } from '../git/target.js';
import { KINDS, operationOf } from '../operations/index.js';
import type { Replayer, Terminal } from '../operations/types.js';
import { readDeparted, undelivered } from '../queue/departed.js';
import type { Entry } from '../queue/entry.js';
import { byPlace, readQueue, type Problem } from '../queue/read.js';
import type { Hold } from '../reasons/holds.js';
import { worstFirst } from '../reasons/index.js';
import { withWorkspace, type Workspace } from '../workspace/open.js';
import { readAnswers, spreadAnswers } from './answers.js';
import { Judge, type Verdict } from './judge.js';
import { refusalsAt, spreadRefusals } from './refusals.js';
import { readMemory, readVerdicts, withHold, type StoredVerdict } from './stored-verdicts.js';

/** One look at one repository's queue. */
export interface OpenQueue {
  workspace: Workspace;
  judge: Judge;
  /** Entries that newer ones have replaced. The judge does not see them. */
  replaced: Map<Entry, Entry>;
  /** Holds that this look has found, and that are to be stored. */
  lastingHolds: Map<Entry, StoredVerdict>;
  /** Where each request for a fetch stands. */
  requests(): Verdict[];
  memory(): Record<string, unknown>;
}

interface Contents {
  entries: Entry[];
  /** Taken out without the remote getting their commits. */
  dropped: Entry[];
  terminal?: Terminal;
}

/** Opens the repository, and each kind of operation that has entries in it. Nothing is changed on disk. */
export function withOpenQueue<T>(
  repository: Repository,
  { entries: everything, dropped: allDropped, terminal }: Contents,
  work: (queue: OpenQueue) => Promise<T> | T,
): Promise<T> {
  const isOperation = (entry: Entry): boolean => !isRequest(entry);
  const [entries, dropped] = [everything.filter(isOperation), allDropped.filter(isOperation)];
  return withWorkspace(repository, async (workspace) => {
    const [stored, { memory, ...answers }] = [readVerdicts(repository.commonDir), readMemory(repository.commonDir)];
    const hasFailed = ({ digest }: Entry): boolean => stored[digest]?.state === 'failed';
    const replayers = new Map<string, Replayer>();
    let all = entries;
    for (const [kind, own] of groupBy(entries, (entry) => [entry.kind])) {
      const context = {
        workspace,
        own,
        all: () => all,
        dropped: dropped.filter((entry) => entry.kind === kind),
        hasFailed,
        refusalsAt: (url: string) => refusalsAt(hostOfUrl(url), everything, stored),
        memory: memory[kind],
        terminal,
      };
      replayers.set(kind, await operationOf({ kind }).open(context));
    }
    const replaced = new Map([...replayers.values()].flatMap((replayer) => [...(replayer.replaced ?? [])]));
    const planned = new Map([...replayers.values()].flatMap((one) => one.entries ?? []).map((one) => [one.file, one]));
    const staying = entries.filter((entry) => !replaced.has(entry)).map((entry) => planned.get(entry.file) ?? entry);
    all = staying.sort(byPlace);
    const lastingHolds = new Map<Entry, StoredVerdict>();
    function keep(hold: Hold, entry: Entry): void {
      lastingHolds.set(entry, (stored[entry.digest] = withHold(stored[entry.digest], hold)));
    }
    for (const replayer of replayers.values()) replayer.lastingHolds?.forEach(keep);
    spreadRefusals(all, [...entries, ...dropped], stored).forEach(keep);
    const answersTo = readAnswers(answers);
    for (const [entry, hold] of spreadAnswers(
      { staying: all, known: [...entries, ...dropped], replaced },
      stored,
      answersTo,
    ))
      keep(hold, entry);
    const judge = new Judge(staying, ({ kind }) => replayers.get(kind) as Replayer, stored, answersTo);
    const currentMemory = (): Record<string, unknown> => ({
      ...memory,
      ...Object.fromEntries([...replayers].map(([kind, replayer]) => [kind, replayer.memory])),
    });
    const requests = (): Verdict[] =>
      everything.filter(isRequest).map((entry) => {
        const holds = worstFirst([
          ...refusalsAt(hostOfUrl(entry.url), everything, stored),
          ...requestHolds(workspace, entry),
        ]);
        return { entry, state: holds.length > 0 ? 'held' : 'ready', reasons: holds, holds, next: null };
      });
    return work({ workspace, judge, replaced, lastingHolds, requests, memory: currentMemory });
  });
}

/** A repository's queue, with where each entry stands. */
export interface Listing {
  repository: Repository;
  verdicts: Verdict[];
  /** The same for the requests for a fetch. */
  requests: Verdict[];
  problems: Problem[];
}

/** The entries whose ids are in `forecastFor` also get the reason why they would fail, if one can be seen. */
export async function listQueue(repository: Repository, forecastFor: readonly string[] = []): Promise<Listing> {
  const { entries, problems } = await readQueue(repository, KINDS);
  if (entries.length === 0) return { repository, verdicts: [], requests: [], problems };
  const dropped = undelivered(await readDeparted(repository, KINDS));
  return withOpenQueue(repository, { entries, dropped }, async ({ judge, requests }) => {
    const verdicts = judge.preview();
    for (const verdict of verdicts.filter(({ entry }) => forecastFor.includes(entry.id))) {
      Object.assign(verdict, await judge.replayerOf(verdict.entry).forecast?.(verdict.entry));
    }
    return { repository, verdicts, requests: requests(), problems };
  });
}
