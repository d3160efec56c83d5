// What to do next about an entry that has not gone out.

import { commandLine } from '../base/text.js';
import { briefRef, shortId, shortRef } from '../git/refs.js';
import { wordBy, type Coded } from './coded.js';

type Id = { id: string };

/** A branch that the remote has other commits on. */
export interface Diverged {
  /** The remote's name, or its URL where it has none. */
  remote: string;
  ref: string;
  /** The local branch, which is named since another may be checked out by now. */
  branch?: string;
  /** Whether `rw fetch` can read those commits in a sandbox. */
  hasCopy: boolean;
  /** Its folder, for an agent that stands in the repository around it. */
  submodule?: string;
}

export const changeInto = (folder: string | undefined): string => (folder ? `${commandLine(['cd', folder])} && ` : '');

const readCopy = ({ remote, submodule }: Diverged): string =>
  changeInto(submodule) + commandLine(['rw', 'fetch', remote]);

const rebaseOn = ({ remote, ref, branch }: Diverged): string =>
  commandLine(['git', 'rebase', `${remote}/${shortRef(ref)}`, ...(branch ? [shortRef(branch)] : [])]);

function fetchAndRebase(diverged: Diverged): string {
  const { remote, ref, branch, hasCopy, submodule } = diverged;
  const pull = changeInto(submodule) + commandLine(['git', 'pull', '--rebase', remote, shortRef(ref)]);
  const how = hasCopy
    ? `in a sandbox: ${readCopy(diverged)} && ${rebaseOn(diverged)}; elsewhere: ${pull}`
    : `${pull}, which needs the network`;
  return `the remote has other commits, so fetch and rebase ${briefRef(branch ?? 'HEAD')} (${how}) and push again`;
}

/** A rebase would put a rewritten branch back on its old commits, so the new ones of the remote's go on top of it. */
function takeTheirs(diverged: Diverged & { branch: string; lease: string }): string {
  const { remote, ref, branch, lease, hasCopy, submodule } = diverged;
  const theirs = `${shortId(lease)}..${remote}/${shortRef(ref)}`;
  const take = `${commandLine(['git', 'switch', shortRef(branch)])} && ${commandLine(['git', 'cherry-pick', theirs])}`;
  const fetch = commandLine(['git', 'fetch', remote]);
  const how = hasCopy
    ? `in a sandbox: ${readCopy(diverged)} && ${take}; elsewhere with ${fetch}`
    : `${changeInto(submodule)}${fetch} && ${take}`;
  return `someone has pushed to ${briefRef(ref)} since, so take their commits (${how}) and push with --force-with-lease again`;
}

/** A tag on a commit that an amend or a rebase has replaced. */
export interface StrandedTag {
  remote: string;
  ref: string;
  branch: string;
  isAnnotated: boolean;
}

function tagAgain({ remote, ref, branch, isAnnotated }: StrandedTag): string {
  // With an editor that changes nothing, git keeps the tag's message.
  const tag = isAnnotated ? ['GIT_EDITOR=true', 'git', 'tag', '-f', '-a'] : ['git', 'tag', '-f'];
  const commands = [
    [...tag, shortRef(ref), shortRef(branch)],
    ['git', 'push', remote, 'tag', shortRef(ref)],
  ];
  return `tag again, on the commit that took the old one's place (for the tip of ${briefRef(branch)}: ${commands.map(commandLine).join(' && ')})`;
}

const orDrop = (cure: string, { id }: Id): string => `${cure}, or rw drop ${id}`;

/** The person types these. */
const AT_A_TERMINAL = {
  flush: () => 'rw-flush',
  'type-password': () => 'rw-flush at a terminal, in that repository',
  review: (entry: Id) => orDrop(`rw-flush ${entry.id} to review it`, entry),
  'review-or-trust': (entry: Id) =>
    `${orDrop(`rw-flush ${entry.id} to review it`, entry)}; after rw init, later routine pushes to one remote go unasked`,
  retry: (entry: Id) => orDrop(`rw-flush ${entry.id} to retry it`, entry),
};

const CURES = {
  ...AT_A_TERMINAL,
  'other-first': ({ id }: Id) => `see to ${id} first, which rw status shows`,
  rebase: (entry: Id & Diverged) => orDrop(fetchAndRebase(entry), entry),
  'take-theirs': (entry: Id & Diverged & { branch: string; lease: string }) => orDrop(takeTheirs(entry), entry),
  'remove-secret': ({ id }: Id) =>
    `take it out with an amend or a rebase (a later commit does not), and push again. If it is meant to go out: rw-flush ${id}`,
  'tag-again': (stranded: Id & StrandedTag) => orDrop(tagAgain(stranded), stranded),
  'rename-tag': (entry: Id) => orDrop('the remote has another tag of that name, so push a new name', entry),
  'satisfy-hook': (entry: Id) => orDrop('fix what the hook reported, then commit and push again', entry),
  'push-again': (entry: Id) => orDrop('push again in that form', entry),
  'obey-remote': ({ id, hasBranch }: Id & { hasBranch: boolean }) =>
    `the remote will refuse the same push again, so do what it asks${hasBranch ? ' (for a protected branch: push to another one, and open a pull request)' : ''}. Then rw drop ${id}`,
  'other-shell': (entry: Id) => orDrop('run rw-flush in a shell that has it on the PATH', entry),
};
export type Cure = Coded<typeof CURES>;

export const wordCure = (cure: Cure): string => wordBy(CURES, cure);
export const needsTerminal = ({ code }: Cure): boolean => code in AT_A_TERMINAL;

/** Why a push is going to fail, with the cure. */
const FORECASTS = {
  'refused-again': ({ ref, words }: { ref: string; words: string }) =>
    `the remote refused the last push of ${briefRef(ref)} ${words}, and will refuse this one too unless that is mended`,
  'behind-remote': (diverged: Diverged) => `${briefRef(diverged.ref)} will be rejected: ${fetchAndRebase(diverged)}`,
  'behind-tracking': (diverged: Diverged & { mayBeRewrite: boolean }) =>
    `${briefRef(diverged.ref)} will be rejected: the remote has other commits, so run ${rebaseOn(diverged)} and push again${diverged.mayBeRewrite ? '; or, if you rewrote it on purpose, push with --force-with-lease' : ''}`,
};
export type Forecast = Coded<typeof FORECASTS>;

export const wordForecast = (forecast: Forecast): string => wordBy(FORECASTS, forecast);

/** What only the remote can settle, and would hold a push that is ready. */
const PROVISOS = {
  'is-default': ({ ref }: { ref: string }) => `${briefRef(ref)} is the remote's default branch`,
  'lacks-tag': () => 'the remote lacks one of its older tags',
};
export type Proviso = Coded<typeof PROVISOS>;

export const wordProviso = (proviso: Proviso): string => wordBy(PROVISOS, proviso);
