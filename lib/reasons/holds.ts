// Every reason why an entry needs a person's yes, the worst first.

import { shortList } from '../base/text.js';
import { refLabel, shortId } from '../git/refs.js';
import type { Coded } from './coded.js';
import { wordFailure, type Failure } from './failures.js';

type Ref = { ref: string };
type Host = { agent: string; host: string };
type Submodule = { commit: string; path: string };

const commitOf = ({ commit, path }: Submodule): string => `commit ${shortId(commit)} of the submodule ${path}`;

export const HOLDS = {
  'cut-off': () => 'it was cut off midway, and may already have taken effect',
  'failed-before': ({ failure }: { failure: Failure }) => `its last try failed (${wordFailure(failure)})`,

  'host-refused': ({ agent }: Host) => `the user refused the connection in ${agent}`,
  'host-denied': ({ agent }: Host) => `the host is on the deny list in ${agent}`,
  'host-asked': ({ agent, host }: Host) => `${agent} asked about ${host}, and got no yes`,
  'stored-refusal': ({ text }: { text: string }) => text,

  'fetch-off': () => 'the setting fetch is false',
  untrusted: () => 'this repository is not trusted',
  'settings-changed': ({ names }: { names: string[] }) =>
    `transport or credential settings changed since rw init (${shortList(names, 3)})`,
  'names-workspace': ({ name }: { name: string }) => `${name} names a file in the workspace, which a sandbox can edit`,
  'runs-program': ({ key }: { key: string }) =>
    `the repository's ${key} runs a program that a sandbox may be able to edit (in your global git settings it would be trusted)`,
  'linked-objects': ({ path }: { path: string }) =>
    `${path} is a link, and could bring in another repository's commits`,
  'new-url': ({ url }: { url: string }) => `${url} was not a push URL at rw init`,
  'url-in-workspace': ({ url }: { url: string }) => `${url} lies in the workspace, where a sandbox can edit its hooks`,
  'url-changed': ({ remote }: { remote: string }) => `${remote} has another URL now`,

  'deleted-later': ({ id, ref }: Ref & { id: string }) =>
    `${id} deletes ${refLabel(ref)} again, so this push was taken back`,
  'ref-deleted': ({ ref }: Ref) => `${refLabel(ref)} was deleted since it was queued`,
  'ref-moved': ({ ref }: Ref) => `${refLabel(ref)} was amended, reset or moved since it was queued`,
  'commit-moved': ({ commit }: { commit: string }) =>
    `commit ${shortId(commit)} was amended, reset or moved since it was queued`,
  'object-gone': ({ oid }: { oid: string }) => `object ${shortId(oid)} is no longer in the repository`,
  'carries-discarded': ({ commit }: { commit: string }) =>
    `it carries ${shortId(commit)} or a commit before it, which a newer push has discarded`,
  'branch-dropped': () => 'the push of its branch was dropped',
  'packed-on-discarded': ({ checkout }: { checkout: string }) =>
    `it was packed on ${checkout}, a commit that has since been discarded`,
  'submodule-queued': (needed: Submodule & { id: string }) =>
    `it needs ${commitOf(needed)}, whose push ${needed.id} has not gone out`,
  'submodule-unpushed': (needed: Submodule) =>
    `it needs ${commitOf(needed)}, which is on no remote: push that first, or if it was rebased away, amend or squash the commit that points at it`,

  deletion: ({ ref }: Ref) => `it deletes ${refLabel(ref)} from the remote`,
  force: ({ ref }: Ref) => `it force-pushes ${refLabel(ref)}`,
  'garbled-ref': ({ ref }: Ref) => `${refLabel(ref)} may stand for a name that is not UTF-8`,
  'odd-ref': ({ ref }: Ref) => `${refLabel(ref)} is neither a branch nor a tag`,
  'outside-only': ({ ref }: Ref) => `${refLabel(ref)} is outside the refs given to rw init --only`,
  'hook-changed': () => 'its pre-push hook changed while it was being shown',
  'hook-pending': () => 'its pre-push hook has yet to run',
  'gone-from-remote': ({ ref }: Ref) => `${refLabel(ref)} is gone from the remote, and this would bring it back`,
  stored: ({ text }: { text: string }) => text,
  'always-asked': ({ what }: { what: string }) => `${what} always needs a yes`,
  'behind-same-ref': () => 'an earlier push of the same ref has not gone out',
  waits: ({ id }: { id: string }) => `it waits for ${id}, which has not gone out`,
  old: () => 'it is over a day old',
  'replay-ask': () => '1 operation queued, and replay is set to ask',
};
export type Hold = Coded<typeof HOLDS>;

/**
 * Under a doubt rw does not so much as contact the URL. `rw init` lifts `untrusted` and `changed`. Nothing lifts
 * `exposed`: a sandbox can edit what it names. `refused` is a person's no to the host.
 */
type Doubt = 'untrusted' | 'changed' | 'exposed' | 'refused';

const DOUBTS: Partial<Record<Hold['code'], Doubt>> = {
  'host-refused': 'refused',
  'host-denied': 'refused',
  'host-asked': 'refused',
  'stored-refusal': 'refused',
  untrusted: 'untrusted',
  'settings-changed': 'changed',
  'new-url': 'changed',
  'names-workspace': 'exposed',
  'runs-program': 'exposed',
  'linked-objects': 'exposed',
  'url-in-workspace': 'exposed',
};

export const doubtOf = ({ code }: Hold): Doubt | undefined => DOUBTS[code];
export const isRefusal = (hold: Hold): boolean => doubtOf(hold) === 'refused';
export const isLiftedByInit = (hold: Hold): boolean => doubtOf(hold) === 'untrusted' || doubtOf(hold) === 'changed';
