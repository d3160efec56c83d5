// Every way in which a replay ends without a delivery. A field called `words` holds another program's.

import { quoted, shortList } from '../base/text.js';
import type { ProgramFailure } from '../gate/run.js';
import { shortRef } from '../git/refs.js';
import { wordBy, type Coded } from './coded.js';

export interface RejectedRef {
  ref: string;
  /** `rule` is one of the remote's own, such as a protected branch, which a retry would meet again. */
  why: 'behind' | 'stale-lease' | 'tag-exists' | 'rule' | 'other';
  words: string;
}

type Name = { name: string };
type Words = { words: string };
type Ended = { ending: ProgramFailure };

const ENDINGS = {
  exited: ({ status }: { status: number }) => `exited with ${status}`,
  signalled: ({ signal }: { signal: string }) => `was stopped by ${signal}`,
  'not-started': ({ words }: Words) => `could not start (${words})`,
  'cut-off': () => 'was cut off midway, and may already have taken effect',
};

/** Follows the program's name. */
export const wordEnding = (ending: ProgramFailure): string => wordBy(ENDINGS, ending);

export const FAILURES = {
  rejected({ refs, said }: { refs: RejectedRef[]; said: string[] }): string {
    const rows = refs.map(({ ref, words }) => `${quoted(shortRef(ref), 80)} ${words}`);
    return [shortList(rows, 3), ...said].join('; ').slice(0, 600).replace(/\.+$/, '');
  },
  'ambiguous-name': ({ name }: Name) =>
    `dst refspec ${quoted(name, 80)} matches more than one ref on the remote: push again with its full name`,
  'nothing-to-delete': ({ name }: Name) =>
    `unable to delete ${quoted(name, 80)}, which the remote does not have: push the rest again without it`,
  'no-such-name': ({ name }: Name) =>
    `the remote has no ${quoted(name, 80)}, and git creates none from a bare commit: push again to refs/heads/${quoted(name, 80)}`,
  'hook-failed': ({ ending }: Ended) => `the pre-push hook ${wordEnding(ending)}`,
  'lacks-objects': () =>
    'this partial clone and that remote both lack files that it needs: push by hand, so that git can fetch them first',
  'git-failed': ({ words }: Words) => words,
  unreachable: ({ words }: Words) => `the remote cannot be reached (${words})`,
  'fetch-busy': () => 'another rw is still fetching from the remote',
  'needs-password': ({ without = [] }: { without?: string[] }) =>
    `it needs a password, a key, or ${without.length > 0 ? `this shell's ${shortList(without, 3)}` : 'a variable'} that rw does not use unasked`,
  'other-shell': ({ folder }: { folder: string }) =>
    `it would get the variables of another folder, so run rw-flush in ${quoted(folder)}`,
  'not-on-path': ({ name }: Name) => `${quoted(name, 80)} is not on the PATH`,
  'no-gh': () => 'gh is not on the PATH outside this repository',
  'download-failed': ({ words }: Words) => `the download stopped: ${quoted(words, 500)}`,
  'gh-failed': ({ words }: Words) => `gh said: ${words}`,
  'command-failed': ({ ending }: Ended) => `it ${wordEnding(ending)}`,
  'publish-failed': ({ ending }: Ended) => `npm publish ${wordEnding(ending)}`,
  /** An error that was thrown, or the words that an earlier release stored. */
  described: ({ text }: { text: string }) => text,
};
export type Failure = Coded<typeof FAILURES>;

export const wordFailure = (failure: Failure): string => wordBy(FAILURES, failure);

/** Why git could not finish talking to a remote. */
export class TransportError extends Error {
  constructor(
    readonly kind: 'unreachable' | 'needs-password' | 'failed',
    readonly failure: Failure,
  ) {
    super(wordFailure(failure));
  }
}
