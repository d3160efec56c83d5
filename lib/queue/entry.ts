import { isAbsolute } from 'node:path';
import * as v from 'valibot';
import { isFullRefName, OBJECT_ID } from '../git/refs.js';
import { parseGitUrl, publicUrl } from '../git/url.js';
import { Version } from '../user/stored.js';

export const ENTRY_SIZE_LIMIT = 8 * 2 ** 20;

export const ATTACHMENT_SIZE_LIMIT = 2 ** 30;

export const matching = (pattern: RegExp): v.GenericSchema<string> => v.pipe(v.string(), v.regex(pattern));
export const passing = (test: (text: string) => boolean): v.GenericSchema<string> => v.pipe(v.string(), v.check(test));

export const ObjectId = matching(OBJECT_ID);
export const Ref = passing(isFullRefName);
export const Folder = passing((text) => isAbsolute(text) && !text.includes('\0'));
export const Url = passing((url) => {
  const parsed = parseGitUrl(url);
  return parsed?.protocol === 'file' ? isAbsolute(url) : parsed !== undefined && publicUrl(url, '/') === url;
});
const Time = passing((text) => /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(text) && !Number.isNaN(Date.parse(text)));

/** The host was on the agent's deny list, or the agent asked its user about it and then blocked it. */
const Refusal = v.strictObject({
  agent: matching(/^[a-z-]{1,64}$/),
  host: matching(/^\S{1,255}$/),
  how: v.picklist(['deny-list', 'asked']),
});
export type Refusal = v.InferOutput<typeof Refusal>;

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
  file: string;
  /** The hash of the bytes that were read. */
  digest: string;
  summary: string;
}

/** What is asked for, before the queue gives it an id and a file. `attachment` is stored beside it. */
export type Draft<E extends Entry = Entry> = Omit<E, Exclude<keyof Entry, 'kind'>> & { attachment?: Buffer };

/** What the queue needs to know to store one kind of operation. */
export interface Kind<E extends Entry = Entry> {
  name: E['kind'];
  schema: v.GenericSchema<unknown, Omit<E, 'file' | 'digest' | 'summary'>>;
  /** Equal for the same thing asked twice. */
  identity(draft: Draft<E>): unknown[];
  /** One short line. */
  summarize(draft: Draft<E>): string;
  /** What to store when the same thing is asked again, if that is more than the new draft. */
  renew?(draft: Draft<E>, earlier: E): Draft<E>;
}
