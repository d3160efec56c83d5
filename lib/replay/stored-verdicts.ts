import { basename, dirname, join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { stateDir } from '../base/paths.js';
import { listFolder } from '../gate/look.js';
import { writeAtomically } from '../gate/write.js';
import type { Repository } from '../git/repository.js';
import { FAILURES, type Failure } from '../reasons/failures.js';
import { HOLDS, type Hold } from '../reasons/holds.js';
import { worstFirst } from '../reasons/index.js';
import { FORMAT_VERSION, readStored, Version } from '../user/stored.js';

/** What a replay learned about an entry. It is kept with the user, where a sandbox cannot forge or erase it. */
export type StoredVerdict =
  { state: 'started' } | { state: 'failed'; failure: Failure } | { state: 'held'; holds: Hold[] };

const coded = <T>(table: object): v.GenericSchema<T> =>
  v.custom<T>((value) => v.is(v.object({ code: v.picklist(Object.keys(table)) }), value));

/** The first releases stored a sentence. It is shown as it is. */
const WordedVerdict = v.pipe(
  v.object({ state: v.picklist(['failed', 'held']), reason: v.string(), isRefusal: v.optional(v.boolean()) }),
  v.transform(({ state, reason: text, isRefusal }): StoredVerdict =>
    state === 'failed'
      ? { state, failure: { code: 'described', text } }
      : { state, holds: [{ code: isRefusal ? 'stored-refusal' : 'stored', text }] },
  ),
);

const StoredVerdict = v.union([
  v.object({ state: v.literal('started') }),
  v.object({ state: v.literal('failed'), failure: coded<Failure>(FAILURES) }),
  v.object({ state: v.literal('held'), holds: v.array(coded<Hold>(HOLDS)) }),
  WordedVerdict,
]);

export const holdsIn = (verdict: StoredVerdict | undefined): Hold[] => (verdict?.state === 'held' ? verdict.holds : []);

/** The stored verdict, with one more hold. */
export const withHold = (verdict: StoredVerdict | undefined, hold: Hold): StoredVerdict => ({
  state: 'held',
  holds: worstFirst([...holdsIn(verdict), hold]),
});

/** Keyed by the hash of the entry's file. */
export type StoredVerdicts = Record<string, StoredVerdict>;

const VerdictsFile = v.object({
  version: Version,
  worktree: v.string(),
  marks: v.record(v.string(), StoredVerdict),
  /** When the person last said yes to a push that they had declined, in milliseconds. */
  yesAt: v.optional(v.number()),
  /** Each worktree in which the person has declined rw's question about a push, and the agent's title. */
  declinedIn: v.optional(v.record(v.string(), v.string())),
  /** For each kind of operation, what its replay must remember. */
  memory: v.optional(v.record(v.string(), v.unknown())),
});

const verdictsDir = (): string => join(stateDir(), 'repositories');
export const repositoryKey = (commonDir: string): string => sha256(commonDir).slice(0, 16);
export const verdictsFile = (commonDir: string): string => join(verdictsDir(), `${repositoryKey(commonDir)}.json`);

type VerdictsFile = v.InferOutput<typeof VerdictsFile>;

function readAll(except?: string): VerdictsFile[] {
  return listFolder(verdictsDir())
    .map((name) => join(verdictsDir(), name))
    .flatMap((file) => (file !== except && attempt(() => readStored(VerdictsFile, file))) || []);
}

const foundElsewhere = new Map<string, StoredVerdicts>();

/** A repository that is moved or copied takes its entries along, and what is known of them must follow. */
function verdictsElsewhere(commonDir: string): StoredVerdicts {
  const verdicts =
    foundElsewhere.get(commonDir) ??
    Object.fromEntries(readAll(verdictsFile(commonDir)).flatMap(({ marks }) => Object.entries(marks)));
  foundElsewhere.set(commonDir, verdicts);
  return verdicts;
}

export function readVerdicts(commonDir: string): StoredVerdicts {
  return { ...verdictsElsewhere(commonDir), ...readStored(VerdictsFile, verdictsFile(commonDir))?.marks };
}

export type Remembered = Required<Pick<VerdictsFile, 'memory' | 'yesAt' | 'declinedIn'>>;

export function readMemory(commonDir: string): Remembered {
  const { memory = {}, yesAt = 0, declinedIn = {} } = readStored(VerdictsFile, verdictsFile(commonDir)) ?? {};
  return { memory, yesAt, declinedIn };
}

/** Starts from what is on disk, since `rw drop` does not wait for a replay's lock. Returns the new verdicts. */
export function changeVerdicts(
  { commonDir, worktree }: Repository,
  change: (verdicts: StoredVerdicts) => void,
  more: Partial<Remembered> = {},
): StoredVerdicts {
  const stored = readStored(VerdictsFile, verdictsFile(commonDir));
  const before = JSON.stringify(stored);
  const { marks = {}, memory, yesAt, declinedIn } = stored ?? {};
  change(marks);
  // A linked worktree may go, and the repository must stay known.
  const main = basename(commonDir) === '.git' ? dirname(commonDir) : worktree;
  const content = {
    version: FORMAT_VERSION,
    worktree: main,
    marks,
    yesAt: more.yesAt ?? yesAt,
    declinedIn: more.declinedIn ?? declinedIn,
    memory: more.memory ?? memory,
  };
  const text = JSON.stringify(content);
  if (text !== before) writeAtomically(verdictsFile(commonDir), `${text}\n`, { mode: 0o600 });
  return { ...verdictsElsewhere(commonDir), ...marks };
}

/** It holds the worktree's later pushes too, which carry the same commits. */
export function noteNo(repository: Repository, worktree: string, agent: string): void {
  const declinedIn = { ...readMemory(repository.commonDir).declinedIn, [worktree]: agent };
  changeVerdicts(repository, () => {}, { declinedIn });
}

/** The person has said yes to a push of these worktrees that they had declined. */
export function noteYesAfterNo(repository: Repository, worktrees: readonly string[]): void {
  const rest = Object.entries(readMemory(repository.commonDir).declinedIn).filter(([one]) => !worktrees.includes(one));
  changeVerdicts(repository, () => {}, { yesAt: Date.now(), declinedIn: Object.fromEntries(rest) });
}

/** Every repository in which a replay has found a queue, trusted or not. */
export function visitedWorktrees(): string[] {
  return readAll().map(({ worktree }) => worktree);
}

export function makeKnown(repository: Repository): void {
  changeVerdicts(repository, () => {});
}
