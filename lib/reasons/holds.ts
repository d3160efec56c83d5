// Every reason why an entry needs a person's yes, the worst first.

import { count, quoted, shortList } from '../base/text.js';
import { briefRef, shortId } from '../git/refs.js';
import type { Coded } from './coded.js';
import { wordFailure, type Failure } from './failures.js';

type Ref = { ref: string };
/** `agent` is its title. */
type Agent = { agent: string };
type Host = Agent & { host: string };
type File = { commit: string; path: string };
type Submodule = { commit: string; path: string };

const commitOf = ({ commit, path }: Submodule): string => `commit ${shortId(commit)} of the submodule ${quoted(path)}`;

const MIB = 2 ** 20;

export const HOLDS = {
  secret: ({ commit, path, kind }: File & { kind: string }) =>
    `commit ${shortId(commit)} adds a secret (${kind}) to ${quoted(path)}`,
  'secret-in-message': ({ oid, isTag, kind }: { oid: string; isTag: boolean; kind: string }) =>
    `the message of ${isTag ? 'tag' : 'commit'} ${shortId(oid)} has a secret (${kind})`,
  'key-file': ({ commit, path }: File) => `commit ${shortId(commit)} adds ${quoted(path)}, a file for keys or secrets`,
  'packed-secret': ({ path, kind }: { path: string; kind?: string }) =>
    `the package has ${kind ? `a secret (${kind}) in ${quoted(path)}` : `${quoted(path)}, a file for keys or secrets`}`,
  'cut-off': () => 'it was cut off midway, and may already have taken effect',
  'failed-before': ({ failure }: { failure: Failure }) => `its last try failed (${wordFailure(failure)})`,

  'host-refused': ({ agent }: Host) => `the user refused the connection in ${agent}`,
  'host-denied': ({ agent }: Host) => `the host is on the deny list in ${agent}`,
  'host-asked': ({ agent, host }: Host) => `${agent} asked about ${quoted(host)}, and got no yes`,
  'host-maybe-asked': ({ agent, host, name }: Host & { name: string }) =>
    `without its hooks, rw cannot tell whether ${agent} asked anyone about ${quoted(host)} (for later pushes: rw agents --user ${name})`,
  declined: ({ agent }: Agent) => `the user did not allow a push in ${agent}`,
  unanswered: ({ agent }: Agent) => `a request to push in ${agent} has had no answer`,
  aborted: ({ agent }: Agent) => `the user stopped the turn in ${agent} that queued it`,
  'unknown-setting': ({ agent, setting }: Agent & { setting: string }) =>
    `rw does not know the setting ${quoted(setting)} of ${agent}, which may rule the host out`,
  'needs-hooks': ({ agent, name }: Agent & { name: string }) =>
    `without its hooks, rw cannot learn of a no in ${agent} (for later pushes: rw agents --user ${name})`,
  'no-transcript': ({ agent }: Agent) =>
    `rw cannot learn of a no, as it cannot read this session's transcript (for later pushes: let ${agent} keep its sessions)`,
  'no-record': ({ agent }: Agent) => `rw cannot learn of a no in ${agent}`,
  'stored-refusal': ({ text }: { text: string }) => text,

  'remote-moved': ({ ref }: Ref) => `the remote has commits on ${briefRef(ref)} that the question did not show`,
  deletion: ({ ref }: Ref) => `it deletes ${briefRef(ref)} from the remote`,
  force: ({ ref }: Ref) => `it force-pushes ${briefRef(ref)}`,

  'fetch-off': () => 'the setting fetch is false',
  untrusted: () => 'this repository is not trusted',
  'settings-changed': ({ names }: { names: string[] }) =>
    `transport or credential settings changed since rw init (${shortList(
      names.map((name) => quoted(name)),
      3,
    )})`,
  'names-workspace': ({ name }: { name: string }) =>
    `${quoted(name)} names a file in the workspace or a temporary folder, which a sandbox can edit`,
  'runs-program': ({ key }: { key: string }) =>
    `the repository's ${quoted(key)} runs a program that a sandbox may be able to edit (in your global git settings it would be trusted)`,
  'program-not-found': ({ name, why }: { name: string; why: string }) => `git needs ${quoted(name)}, which ${why}`,
  'other-folder': ({ name }: { name: string }) =>
    `this shell's ${quoted(name)} may be meant for another folder (it goes from a shell in its own, and from any once rw setup has seen that value)`,
  'other-login': ({ name }: { name: string }) =>
    `it was queued under another ${quoted(name)}, and could go out as another account (it goes from a shell in its repository that has the same)`,
  'unreadable-settings': ({ key, fault }: { key: string; fault: string }) =>
    `rw cannot tell whether a sandbox can edit what ${quoted(key)} runs (${fault.replace(/\.$/, '')})`,
  'unlisted-setting': ({ key }: { key: string }) =>
    `rw does not know the repository's ${quoted(key)} to be harmless (in your global git settings it would be trusted)`,
  'linked-objects': ({ path }: { path: string }) =>
    `${quoted(path)} is a link, and could bring in another repository's commits`,
  alternates: ({ path }: { path: string }) =>
    `the repository borrows objects from ${quoted(path)}, which only rw init --alternates accepts`,
  'new-url': ({ url }: { url: string }) => `${quoted(url)} was no remote of this repository at rw init`,
  'url-in-workspace': ({ url }: { url: string }) =>
    `${quoted(url)} lies in the workspace, where a sandbox can edit its hooks`,
  'url-changed': ({ remote }: { remote: string }) => `${quoted(remote)} has another URL now`,

  'deleted-later': ({ id, ref }: Ref & { id: string }) =>
    `${id} deletes ${briefRef(ref)} again, so this push was taken back`,
  'ref-deleted': ({ ref }: Ref) => `${briefRef(ref)} was deleted since it was queued`,
  'ref-moved': ({ ref }: Ref) => `${briefRef(ref)} was amended, reset or moved since it was queued`,
  'commit-moved': ({ commit }: { commit: string }) =>
    `commit ${shortId(commit)} was amended, reset or moved since it was queued`,
  'object-gone': ({ oid }: { oid: string }) => `object ${shortId(oid)} is no longer in the repository`,
  'carries-discarded': ({ commit }: { commit: string; branch: string | null }) =>
    `it carries ${shortId(commit)} or a commit before it, which a newer push has discarded`,
  'branch-dropped': () => 'the push of its branch was dropped',
  'packed-on-discarded': ({ checkout }: { checkout: string }) =>
    `it was packed on ${checkout}, a commit that has since been discarded`,
  'submodule-queued': (needed: Submodule & { id: string }) =>
    `it needs ${commitOf(needed)}, whose push ${needed.id} has not gone out`,
  'submodule-unpushed': (needed: Submodule) =>
    `it needs ${commitOf(needed)}, which is on no remote: push that first, or if it was rebased away, amend or squash the commit that points at it`,

  'other-remote': ({ remote }: { remote: string }) => `it brings commits from ${quoted(remote)} that this remote lacks`,
  'ci-change': ({ path }: { path: string }) => `it changes CI configuration (${quoted(path)})`,
  'policy-change': ({ path }: { path: string }) => `it changes the team's policy (${quoted(path)})`,
  'team-path': ({ path }: { path: string }) => `it changes ${quoted(path)}, which the team's policy holds`,
  'bad-policy': ({ path, problem }: { path: string; problem: string }) =>
    `the team's policy, ${path} on the default branch, cannot be used: ${problem}`,
  'large-file': ({ path, limit }: { path: string; limit: number }) =>
    `${quoted(path)} is too large to check for secrets (over ${limit / MIB} MiB)`,
  'large-push': ({ limit, of }: { limit: number; of: 'commits' | 'files' | 'bytes' }) =>
    `it is too large to check for secrets (over ${of === 'bytes' ? `${limit / MIB} MiB` : `${limit} ${of}`})`,
  unreadable: ({ oid }: { oid: string }) => `object ${shortId(oid)} cannot be checked for secrets`,
  'hook-skipped': () => 'it skips the pre-push hook',
  'hook-changed': () => 'its pre-push hook changed while it was being shown',
  'hook-pending': () => 'its pre-push hook has yet to run',
  'push-option': ({ options }: { options: string[] }) =>
    `it has ${count(options.length, 'push option')} (${shortList(
      options.map((option) => quoted(option, 60)),
      2,
    )})`,
  'garbled-ref': ({ ref }: Ref) => `${briefRef(ref)} may stand for a name that is not UTF-8`,
  'ambiguous-ref': ({ ref }: Ref) => `a branch called ${briefRef(ref)} would be taken for another ref in each clone`,
  'odd-ref': ({ ref }: Ref) => `${briefRef(ref)} is neither a branch nor a tag`,
  'fetch-only': ({ remote }: { remote: string }) =>
    `${quoted(remote)} is trusted for fetching alone (rw init --remote chooses the one for pushes)`,
  'no-push-remote': () => 'no remote of this repository is trusted for pushes',
  'team-ref': ({ ref }: Ref) => `${briefRef(ref)} is outside the refs of the team's policy`,
  'outside-only': ({ ref }: Ref) => `${briefRef(ref)} is outside the refs given to rw init --only`,
  'default-branch': ({ ref }: Ref) => `${briefRef(ref)} is the remote's default branch`,
  'default-unknown': () => 'the remote names no default branch, so this may be it',
  tag: () => 'it pushes a tag',
  'gone-from-remote': ({ ref }: Ref) => `${briefRef(ref)} is gone from the remote, and this would bring it back`,
  'shown-held': () => 'it was shown as held, before the remote had been asked',
  stored: ({ text }: { text: string }) => text,
  'always-asked': ({ what }: { what: string }) => `${what} always needs a yes`,
  'behind-same-ref': () => 'an earlier push of the same ref has not gone out',
  waits: ({ id }: { id: string }) => `it waits for ${id}, which has not gone out`,
  'before-trust': () => 'it was queued before the trust was given or changed',
  old: () => 'it is over a day old',
  'replay-ask': () => '1 operation queued, and replay is set to ask',
};
export type Hold = Coded<typeof HOLDS>;

/**
 * With a hold of one of these kinds, rw does not even contact the URL before a yes. `rw init` lifts `untrusted` and `changed`, and with an option
 * `unaccepted`. Nothing lifts `exposed`: a sandbox can edit what it names. `refused` is a person's no to the
 * host, and `declined` one to the push.
 */
type Doubt = 'untrusted' | 'changed' | 'unaccepted' | 'exposed' | 'refused' | 'declined';

const DOUBTS: Partial<Record<Hold['code'], Doubt>> = {
  'host-refused': 'refused',
  'host-denied': 'refused',
  'host-asked': 'refused',
  'host-maybe-asked': 'refused',
  'unknown-setting': 'refused',
  'stored-refusal': 'refused',
  declined: 'declined',
  unanswered: 'declined',
  aborted: 'declined',
  untrusted: 'untrusted',
  'settings-changed': 'changed',
  'new-url': 'changed',
  'names-workspace': 'exposed',
  'runs-program': 'exposed',
  'program-not-found': 'exposed',
  'other-folder': 'exposed',
  'other-login': 'exposed',
  'unreadable-settings': 'exposed',
  'unlisted-setting': 'exposed',
  'linked-objects': 'exposed',
  alternates: 'unaccepted',
  'url-in-workspace': 'exposed',
};

export const doubtOf = ({ code }: Hold): Doubt | undefined => DOUBTS[code];
export const isRefusal = (hold: Hold): boolean => doubtOf(hold) === 'refused';
export const isLiftedByInit = (hold: Hold): boolean =>
  doubtOf(hold) === 'untrusted' || doubtOf(hold) === 'changed' || hold.code === 'no-push-remote';

const among =
  (...codes: Hold['code'][]) =>
  ({ code }: Hold): boolean =>
    codes.includes(code);

/** The agent can take these out of its commits. */
export const isAboutSecret = among('secret', 'secret-in-message', 'key-file');

/** Holds that come from the entry's age alone. */
export const isAboutAge = among('old', 'before-trust');

/** A question always shows the URL and the refs. So its yes covers these, even if they come to light after it. */
export const isAboutDestination = among(
  'default-branch',
  'default-unknown',
  'tag',
  'fetch-only',
  'no-push-remote',
  'shown-held',
);

/** A refusal, or a possible one. A later push of the same commits inherits the hold. */
export const outlastsEntry = among('declined', 'needs-hooks', 'no-transcript', 'no-record');

const isAboutContent = among('other-remote', 'ci-change', 'policy-change', 'team-path', 'team-ref', 'hook-skipped');

/** The agent is not told to escalate: that would bypass the hold, and its prompt would not mention the reason. */
export const rulesOutAsking = (hold: Hold): boolean =>
  isAboutSecret(hold) || isAboutContent(hold) || doubtOf(hold) === 'refused' || doubtOf(hold) === 'declined';
