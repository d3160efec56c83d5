import * as v from 'valibot';
import { count, shortList } from '../../base/text.js';
import { isFullRefName, isTag, refLabel, shortId, shortRef } from '../../git/refs.js';
import {
  COMMON_FIELDS,
  matching,
  ObjectId,
  passing,
  Ref,
  Url,
  type Draft,
  type Entry,
  type Kind,
} from '../../queue/entry.js';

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
  setUpstream: v.boolean(),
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
  remote: v.nullable(matching(/^[^-\s\p{Cc}][^\p{Cc}]*$/u)),
  url: Url,
  updates: v.pipe(
    v.array(Update),
    v.nonEmpty(),
    v.check((updates) => new Set(updates.map((update) => update.destination)).size === updates.length),
  ),
  atomic: v.boolean(),
  pushOptions: v.array(matching(/^[^\0\n]*$/)),
  /** The pre-push hook has not passed yet, and must run at replay. */
  hookPending: v.boolean(),
});
export type PushEntry = Entry & v.InferOutput<typeof schema>;

export const isForced = (update: Update): boolean => update.force || update.lease !== null;
export const isOrdinary = (update: Update): boolean => update.oid !== null && !isForced(update);

export const pushKind: Kind<PushEntry> = {
  name: 'push',
  schema,
  // What the tracking refs or the hook said each time makes no difference.
  identity: ({ url, updates, atomic, pushOptions }) => [
    url,
    updates.map(({ source, destination, oid, force, lease, typedDestination: typed }) => [
      source,
      destination,
      oid,
      force,
      lease,
      ...(typed && typed !== shortRef(source ?? '') ? [typed] : []),
    ]),
    atomic,
    pushOptions,
  ],
  summarize: (draft) => summarizePush(draft),
  renew: (draft, earlier) => ({
    ...draft,
    updates: draft.updates.map((update, index) => ({
      ...update,
      setUpstream: update.setUpstream || earlier.updates[index]?.setUpstream === true,
    })),
  }),
};

function summarizeUpdate(update: Update): string {
  const name = refLabel(update.destination);
  if (update.oid === null) return `delete ${name}`;
  return `${name} (${shortId(update.oid)}${isForced(update) ? ', forced' : ''})`;
}

/** One short line, however many refs there are. */
export function summarizePush({ updates, remote, url }: Draft<PushEntry>): string {
  const tags = updates.filter((update) => isTag(update.destination) && update.oid !== null);
  const counted = new Set(tags.length > 2 ? tags : []);
  const parts = updates.filter((update) => !counted.has(update)).map(summarizeUpdate);
  const tagCount = counted.size > 0 ? `${count(counted.size, 'tag')}${tags.some(isForced) ? ' (forced)' : ''}` : '';
  return `${[shortList(parts, 3), tagCount].filter(Boolean).join(', ')} -> ${remote ?? url}`;
}

export function withUpdates(entry: PushEntry, updates: Update[]): PushEntry {
  return { ...entry, updates, summary: summarizePush({ ...entry, updates }) };
}
