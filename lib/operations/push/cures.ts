// What to do about a push that the remote has rejected, or is going to.

import { commandLine } from '../../base/text.js';
import { isBranch, shortId, shortRef } from '../../git/refs.js';
import { repositoryAt } from '../../git/repository.js';
import { readSettings } from '../../user/settings.js';
import { readCopy } from '../fetch/store.js';
import { fetchCommand, intoSubmodule } from '../fetch/wording.js';
import { isOrdinary, type PushEntry, type Update } from './entry.js';
import { contains } from './plan/force.js';
import { refKey, type PushMemory } from './plan/memory.js';
import type { QueueFacts } from './plan/types.js';

const PASSING_FAULT =
  /\((failed to (update|lock|write|delete)|cannot lock|unpacker error|incorrect old value|Internal)/;

/** Whether git's words are of a rule of the remote's own, such as a protected branch, which a retry would meet again. */
export const isRefusal = (words: string): boolean => words.includes('[remote rejected]') && !PASSING_FAULT.test(words);

/** The branch is named, as another may be checked out by now. */
function rebaseOn(remote: string, { source, destination }: Update): string {
  const own = source !== null && isBranch(source) ? [shortRef(source)] : [];
  return commandLine(['git', 'rebase', `${remote}/${shortRef(destination)}`, ...own]);
}

/** Without a copy a fetch is blocked in a sandbox, and that asks for one. */
function hasCopy({ url, worktree }: PushEntry, { destination }: Update): boolean {
  const commonDir = repositoryAt(worktree)?.commonDir;
  return Boolean(commonDir && readSettings().fetch && readCopy({ commonDir, url })?.refs[destination]);
}

function rebaseCure(entry: PushEntry, update: Update): string {
  const { remote, url, worktree } = entry;
  const pull =
    intoSubmodule(worktree) + commandLine(['git', 'pull', '--rebase', remote ?? url, shortRef(update.destination)]);
  const how =
    remote && hasCopy(entry, update)
      ? `in a sandbox: ${fetchCommand(remote, worktree)} && ${rebaseOn(remote, update)}; elsewhere: ${pull}`
      : `${pull}, which needs the network`;
  return `the remote has other commits, so fetch and rebase ${shortRef(update.source ?? 'HEAD')} (${how}) and push again`;
}

/** A rebase would put a rewritten branch back on its old commits, so the new ones of the remote's go on top of it. */
function leaseCure(entry: PushEntry, update: Update): string {
  const { remote, worktree } = entry;
  const { source, destination, lease } = update;
  if (!remote || !lease || !source || !isBranch(source)) return rebaseCure(entry, update);
  const theirs = `${shortId(lease)}..${remote}/${shortRef(destination)}`;
  const take = [
    ['git', 'switch', shortRef(source)],
    ['git', 'cherry-pick', theirs],
  ]
    .map(commandLine)
    .join(' && ');
  const fetch = commandLine(['git', 'fetch', remote]);
  const how = hasCopy(entry, update)
    ? `in a sandbox: ${fetchCommand(remote, worktree)} && ${take}; elsewhere with ${fetch}`
    : `${intoSubmodule(worktree)}${fetch} && ${take}`;
  return `someone has pushed to ${shortRef(destination)} since, so take their commits (${how}) and push with --force-with-lease again`;
}

/** For a failure that trying again would not mend. */
export function cureFor(entry: PushEntry, reason: string): string | undefined {
  const [, name, why] = /(?:^|, )(\S+) \[rejected\] \((fetch first|non-fast-forward|stale info)\)/.exec(reason) ?? [];
  const behind = entry.updates.find(
    ({ destination, typedDestination }) => name && [shortRef(destination), typedDestination].includes(name),
  );
  if (behind) return (why === 'stale info' ? leaseCure : rebaseCure)(entry, behind);
  if (reason.includes('[rejected] (already exists)'))
    return 'the remote has another tag of that name, so push a new name';
  if (reason.startsWith('the pre-push hook exited')) return 'fix what the hook reported, then commit and push again';
  if (/: push (the rest )?again /.test(reason)) return 'push again in that form';
  if (!isRefusal(reason)) return undefined;
  const isBranchPush = entry.updates.some(({ destination, oid }) => oid !== null && isBranch(destination));
  const otherwise = isBranchPush ? ' (for a protected branch: push to another one, and open a pull request)' : '';
  return `the remote will refuse the same push again, so do what it asks${otherwise}. Then rw drop ${entry.id}`;
}

/** Why a push is going to fail, and the cure, if that can be seen without asking the remote. */
export async function forecastOf(
  entry: PushEntry,
  memory: PushMemory,
  facts: Pick<QueueFacts, 'notIn' | 'onceHeld'>,
): Promise<string | undefined> {
  for (const update of entry.updates.filter(({ destination }) => isBranch(destination))) {
    const [name, key] = [shortRef(update.destination), refKey(entry, update)];
    const refusal = memory.refused?.[key];
    if (refusal)
      return `the remote refused the last push of ${name} ${refusal.replace('[remote rejected] ', '')}, and will refuse this one too unless that is mended`;
    const rejectedAt = memory.rejectedAt[key];
    const tip = rejectedAt ?? update.base;
    if (!isOrdinary(update) || tip === null || (await contains(facts, update.oid ?? '', tip))) continue;
    if (tip !== update.base || entry.remote === null) return `${name} will be rejected: ${rebaseCure(entry, update)}`;
    // A lease on commits that the branch never had would overwrite someone else's work.
    const isRewrite = !rejectedAt && (await facts.onceHeld(update, tip));
    const rewrite = isRewrite ? '; or, if you rewrote it on purpose, push with --force-with-lease' : '';
    return `${name} will be rejected: the remote has other commits, so run ${rebaseOn(entry.remote, update)} and push again${rewrite}`;
  }
  return undefined;
}
