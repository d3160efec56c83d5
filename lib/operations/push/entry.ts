import * as v from 'valibot';
import { count, quoted, shortList } from '../../base/text.js';
import { briefRef, isFullRefName, isTag, shortId, shortRef } from '../../git/refs.js';
import {
  COMMON_FIELDS,
  matching,
  ObjectId,
  passing,
  Ref,
  Time,
  Url,
  type Draft,
  type Entry,
  type Kind,
} from '../../queue/entry.js';
import { trustedNameOf } from '../../trust/repository.js';

const Update = v.strictObject({
  /** The local ref that was named; null for a deletion, a detached HEAD or an expression such as `HEAD~1`. */
  source: v.nullable(Ref),
  destination: Ref,
  /** Null deletes the destination. */
  oid: v.nullable(ObjectId),
  /** What the tracking ref said the remote held. */
  base: v.nullable(ObjectId),
  force: v.boolean(),
  /** What the remote must hold; the empty string for "nothing". */
  lease: v.nullable(v.union([v.literal(''), ObjectId])),
  /** The command named the lease's commit, which therefore does not follow the tracking ref. */
  isLeaseSpelled: v.optional(v.boolean()),
  setUpstream: v.boolean(),
  /** When -u was given, where the push has since been asked for again without it. */
  upstreamAskedAt: v.optional(Time),
  /** Added by --follow-tags, which leaves alone a tag that the remote has under that name. */
  followed: v.boolean(),
  /** For a tag: the checked-out branch, if it contained the tagged commit. */
  onBranch: v.nullable(Ref),
  /** What git tells the pre-push hook, where that is not `source`: `HEAD`, or an expression. */
  typedSource: v.optional(matching(/^[^\0\n]{1,1024}$/)),
  /** A destination that was typed short. Only the remote can say what it means, and `destination` is the best guess. */
  typedDestination: v.optional(passing((name) => isFullRefName(`refs/${name}`))),
});
/** What a push does to one ref. */
export type Update = v.InferOutput<typeof Update>;

const schema = v.strictObject({
  ...COMMON_FIELDS,
  kind: v.literal('push'),
  remote: v.nullable(matching(/^[^-\s\p{Cc}][^\p{Cc}]*$/u, 255)),
  url: Url,
  updates: v.pipe(
    v.array(Update),
    v.nonEmpty(),
    v.check((updates) => new Set(updates.map((update) => update.destination)).size === updates.length),
  ),
  atomic: v.boolean(),
  pushOptions: v.array(matching(/^[^\0\n]*$/, 2 ** 16)),
  /** The pre-push hook has not passed yet, and must run at replay. */
  hookPending: v.boolean(),
  /** The repository has a pre-push hook, and the command switched that off. */
  hookSkipped: v.optional(v.boolean()),
  /** A short hash of each variable by which git would have logged in. */
  logins: v.optional(v.record(matching(/^\w{1,100}$/), matching(/^[\da-f]{4}$/))),
});
export type PushEntry = Entry & v.InferOutput<typeof schema>;

export const upstreamTimeOf = ({ askedAt }: PushEntry, { upstreamAskedAt = askedAt }: Update): string =>
  upstreamAskedAt;

export const isForced = (update: Update): boolean => update.force || update.lease !== null;
export const isOrdinary = (update: Update): boolean => update.oid !== null && !isForced(update);

export const pushKind: Kind<PushEntry> = {
  name: 'push',
  schema,
  // What the tracking refs or the hook said each time makes no difference.
  identity: ({ url, updates, atomic, pushOptions }) => [
    url,
    updates.map(({ source, destination, oid, force, lease, isLeaseSpelled, typedDestination: typed }) => [
      source,
      destination,
      oid,
      force,
      lease,
      ...(typed && typed !== shortRef(source ?? '') ? [typed] : []),
      ...(isLeaseSpelled ? [true] : []),
    ]),
    atomic,
    pushOptions,
  ],
  targetOf: ({ url }, repository) => trustedNameOf(url, repository),
  summarize: summarizePush,
  renew: (draft, earlier) => ({
    ...draft,
    // Keep the first request's hook state: plain git would have run the hook then, and had nothing to send the second time.
    ...(draft.hookSkipped && { hookPending: earlier.hookPending, hookSkipped: earlier.hookSkipped }),
    updates: draft.updates.map((update, index) => {
      const { setUpstream, upstreamAskedAt = earlier.askedAt } = earlier.updates[index] ?? update;
      return setUpstream && !update.setUpstream ? { ...update, setUpstream, upstreamAskedAt } : update;
    }),
  }),
};

function summarizeUpdate(update: Update): string {
  const name = briefRef(update.destination);
  if (update.oid === null) return `delete ${name}`;
  return `${name} (${shortId(update.oid)}${isForced(update) ? ', forced' : ''})`;
}

/** One short line, however many refs there are. */
function summarizePush({ updates, url }: Draft<PushEntry>, target = url): string {
  const tags = updates.filter((update) => isTag(update.destination) && update.oid !== null);
  const counted = new Set(tags.length > 2 ? tags : []);
  const parts = updates.filter((update) => !counted.has(update)).map(summarizeUpdate);
  const tagCount = counted.size > 0 ? `${count(counted.size, 'tag')}${tags.some(isForced) ? ' (forced)' : ''}` : '';
  return `${[shortList(parts, 3), tagCount].filter(Boolean).join(', ')} -> ${quoted(target)}`;
}

export function withUpdates(entry: PushEntry, updates: Update[]): PushEntry {
  return { ...entry, updates, summary: summarizePush({ ...entry, updates }, entry.target) };
}
