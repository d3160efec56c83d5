import { isAbsolute } from 'node:path';
import * as v from 'valibot';
import { isFullRefName, OBJECT_ID } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { parseGitUrl, publicUrl } from '../git/url.js';
import { Version } from '../user/stored.js';

export const ENTRY_SIZE_LIMIT = 8 * 2 ** 20;

export const ATTACHMENT_SIZE_LIMIT = 2 ** 30;

/** Longer than any name, path or URL. */
const FIELD_LIMIT = 4096;

export const passing = (test: (text: string) => boolean, limit = FIELD_LIMIT): v.GenericSchema<string> =>
  v.pipe(
    v.string(),
    v.check((text) => text.length <= limit && test(text)),
  );
export const matching = (pattern: RegExp, limit?: number): v.GenericSchema<string> =>
  passing((text) => pattern.test(text), limit);

/** An argument or a body, which only a question shows whole. */
export const Text = passing((text) => !text.includes('\0'), ENTRY_SIZE_LIMIT);

export const ObjectId = matching(OBJECT_ID);
export const Ref = passing(isFullRefName);
export const Folder = passing((text) => isAbsolute(text) && !text.includes('\0'));
export const Url = passing((url) => {
  const parsed = parseGitUrl(url);
  return parsed?.protocol === 'file' ? isAbsolute(url) : parsed !== undefined && publicUrl(url, '/') === url;
});
export const Time = passing((text) => /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(text) && !Number.isNaN(Date.parse(text)));

const AgentName = matching(/^[a-z-]{1,64}$/);

/**
 * The host was on the agent's deny list, or the agent asked its user about it and then blocked it; or either may be so,
 * as rw cannot tell whether anyone was there, or does not know a `setting`.
 */
const Refusal = v.strictObject({
  agent: AgentName,
  host: matching(/^\S{1,255}$/),
  how: v.picklist(['deny-list', 'asked', 'maybe-asked', 'unknown-setting']),
  setting: v.optional(matching(/^/, 255)),
});
export type Refusal = v.InferOutput<typeof Refusal>;

export const SESSION_LIMIT = 20;

/** An agent's session that has asked for an entry. `home` is that agent's folder. Without an `id` nothing has a record of it. */
const Session = v.strictObject({ agent: AgentName, id: v.optional(matching(/^[^\0]+$/)), home: v.optional(Folder) });
export type Session = v.InferOutput<typeof Session>;

/** What every entry's file holds, beside the fields of its kind. */
export const COMMON_FIELDS = {
  version: Version,
  id: matching(/^[0-9a-f]{8,64}$/),
  /** Gives the entry its place in the queue. */
  createdAt: Time,
  /** Gives the entry its age: asking again renews it. */
  askedAt: Time,
  worktree: Folder,
  refusal: v.optional(Refusal),
  sessions: v.optional(v.pipe(v.array(Session), v.maxLength(SESSION_LIMIT))),
};

/** One queued operation, as it was read from its file. */
export interface Entry {
  version: number;
  id: string;
  kind: string;
  createdAt: string;
  askedAt: string;
  worktree: string;
  refusal?: Refusal;
  sessions?: Session[];
  file: string;
  /** The hash of the bytes that were read. */
  digest: string;
  /** What to call the place that it goes to. The name stored in the entry may be forged. */
  target?: string;
  summary: string;
}

/** What is asked for, before the queue gives it an id and a file. `attachment` is stored beside it. */
export type Draft<E extends Entry = Entry> = Omit<E, Exclude<keyof Entry, 'kind'>> & { attachment?: Buffer };

/** What the queue needs to know to store one kind of operation. */
export interface Kind<E extends Entry = Entry> {
  name: E['kind'];
  schema: v.GenericSchema<unknown, Omit<E, 'file' | 'digest' | 'target' | 'summary'>>;
  /** Equal for the same thing asked twice. */
  identity(draft: Draft<E>): unknown[];
  targetOf?(draft: Draft<E>, repository: Repository): string;
  /** One short line, with every field bounded and quoted. */
  summarize(draft: Draft<E>, target?: string): string;
  /** The host that it would contact unasked. */
  hostOf?(entry: E): string | undefined;
  /** What to store when the same thing is asked again, if that is more than the new draft. */
  renew?(draft: Draft<E>, earlier: E): Draft<E>;
}

/** The fields of an entry that are not stored. */
export function described<E extends Entry>(
  kind: Kind<E>,
  draft: Draft<E>,
  repository: Repository,
): Pick<Entry, 'target' | 'summary'> {
  const target = kind.targetOf?.(draft, repository);
  return { target, summary: kind.summarize(draft, target) };
}
