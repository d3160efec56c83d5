import { isAbsolute } from 'node:path';
import * as v from 'valibot';
import { isFullRefName, OBJECT_ID } from '../git/refs.js';
import { parseGitUrl, publicUrl } from '../git/url.js';
import { Version } from '../user/stored.js';

export const ENTRY_SIZE_LIMIT = 8 * 2 ** 20;

const matching = (pattern: RegExp): v.GenericSchema<string> => v.pipe(v.string(), v.regex(pattern));
const passing = (test: (text: string) => boolean): v.GenericSchema<string> => v.pipe(v.string(), v.check(test));

const ObjectId = matching(OBJECT_ID);
const Ref = passing(isFullRefName);
const Time = passing((text) => /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(text) && !Number.isNaN(Date.parse(text)));
const Argument = passing((text) => !text.includes('\0'));
const Folder = passing((text) => isAbsolute(text) && !text.includes('\0'));
const Url = passing((url) => {
  const parsed = parseGitUrl(url);
  return parsed?.protocol === 'file' ? isAbsolute(url) : parsed !== undefined && publicUrl(url, '/') === url;
});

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
});
export type Update = v.InferOutput<typeof Update>;

const common = {
  version: Version,
  id: matching(/^[0-9a-f]{8,64}$/),
  /** Gives the entry its place in the queue. */
  createdAt: Time,
  /** Gives the entry its age: asking again renews it. */
  askedAt: Time,
  worktree: Folder,
};

const PushEntry = v.strictObject({
  ...common,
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

const PublishEntry = v.strictObject({
  ...common,
  kind: v.literal('publish'),
  name: matching(/^(@[\w~-][\w.~-]*\/)?\w[\w.~-]*$/),
  packageVersion: matching(/^\d[\w.+-]*$/),
  registry: passing((url) => /^https?:\/\//.test(url) && v.is(Url, url)),
  tag: v.nullable(matching(/^\w[\w.+~-]*$/)),
  access: v.nullable(v.picklist(['public', 'restricted'])),
  integrity: matching(/^sha512-[\w+/]{86}==$/),
});

const CommandEntry = v.strictObject({
  ...common,
  kind: v.literal('command'),
  argv: v.pipe(
    v.array(Argument),
    v.check((argv) => /^[^-]/.test(argv[0] ?? '')),
  ),
  cwd: Folder,
});

export const Entry = v.variant('kind', [PushEntry, PublishEntry, CommandEntry]);
export type Entry = v.InferOutput<typeof Entry>;
export type PushEntry = v.InferOutput<typeof PushEntry>;
export type PublishEntry = v.InferOutput<typeof PublishEntry>;
export type CommandEntry = v.InferOutput<typeof CommandEntry>;

/** What is asked for, before the queue gives it an id and a place. */
export type Request<E extends Entry = Entry> = E extends Entry ? Omit<E, keyof typeof common> : never;

/** An entry as found on disk. `digest` is the hash of the bytes that were read. */
export interface Item<E extends Entry = Entry> {
  entry: E;
  file: string;
  digest: string;
}

export function isPush(item: Item): item is Item<PushEntry> {
  return item.entry.kind === 'push';
}

export function isForced(update: Update): boolean {
  return update.force || update.lease !== null;
}

export function isOrdinary(update: Update): boolean {
  return update.oid !== null && !isForced(update);
}
