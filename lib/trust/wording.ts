// What a trust lets out, in plain words.

import { unique } from '../base/lists.js';
import { quoted, shortList } from '../base/text.js';
import { isNegated } from './ref-globs.js';
import { pushRemoteOf } from './remotes.js';
import type { Trust } from './store.js';

export const ALLOWED = {
  'default-branch': 'the default branch',
  tag: 'tags',
  'other-remote': "the other remotes' commits",
};

export const ALWAYS_HELD =
  'a force, a deletion, a push option, a skipped pre-push hook, a secret, a key or .env file, a CI change';

const listed = (globs: readonly string[]): string =>
  shortList(
    globs.map((glob) => quoted(glob, 40)),
    4,
  );

/** Completes "pushes of …". */
export function allowedRefs({ only, allows }: Pick<Trust, 'only' | 'allows'>): string {
  const named = only.filter((glob) => !isNegated(glob));
  const leftOut = only.filter(isNegated).map((glob) => glob.slice(1));
  const branches = allows.includes('default-branch') ? 'any branch' : 'any branch but the default one';
  const routine = allows.includes('tag') ? `tags, and ${branches}` : branches;
  const chosen = named.includes('*') ? 'any branch or tag, the default branch too' : listed(named) || routine;
  return leftOut.length > 0 ? `${chosen} (not ${listed(leftOut)})` : chosen;
}

export function trustLines(trust: Trust): string[] {
  const { urls, pushUrls, names } = trust;
  if (urls.length === 0) return ['It has no remote yet: add one, then run rw init again.'];
  const remote = pushRemoteOf(trust);
  const others = unique(names.map((one) => one.remote)).filter((name) => name !== remote);
  const urlsOf = (name: string): string => names.flatMap((one) => (one.remote === name ? one.url : [])).join(', ');
  return [
    remote === undefined
      ? 'No remote is trusted for pushes, so each waits for your yes. To choose one: rw init --remote NAME.'
      : `Goes out unasked, to ${remote} (${pushUrls.join(', ')}): ${allowedRefs(trust)}.`,
    ...others.map((name) => `Only fetched from: ${name} (${urlsOf(name)}).`),
    ...(trust.allows.includes('other-remote') ? [`A push may bring ${ALLOWED['other-remote']}.`] : []),
  ];
}

/** For a model, at the start of its session. */
export function policyLine(trust: Trust | undefined): string {
  const remote = trust && trust.pushUrls.length > 0 && (pushRemoteOf(trust) ?? trust.pushUrls.join());
  return remote
    ? `Sent unasked, to ${quoted(remote)}: ${allowedRefs(trust)}. Other refs, forces, secrets, CI changes and skipped hooks wait for the user.`
    : "Here every queued push waits for the user's yes.";
}
