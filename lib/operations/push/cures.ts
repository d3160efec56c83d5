// What to do about a push that the remote has rejected, or is going to.

import { commandLine } from '../../base/text.js';
import { isBranch, shortRef } from '../../git/refs.js';
import { repositoryAt } from '../../git/repository.js';
import { readSettings } from '../../user/settings.js';
import { readCopy } from '../fetch/store.js';
import { fetchCommand } from '../fetch/wording.js';
import { isOrdinary, type PushEntry } from './entry.js';
import { contains } from './plan/force.js';
import { refKey, type PushMemory } from './plan/memory.js';
import type { Ancestry } from './plan/types.js';

const PASSING_FAULT =
  /\((failed to (update|lock|write|delete)|cannot lock|unpacker error|incorrect old value|Internal)/;

/** Whether git's words are of a rule of the remote's own, such as a protected branch, which a retry would meet again. */
export const isRefusal = (words: string): boolean => words.includes('[remote rejected]') && !PASSING_FAULT.test(words);

const rebaseOn = (remote: string, branch: string): string => commandLine(['git', 'rebase', `${remote}/${branch}`]);

/** Without a copy the pull is blocked in a sandbox, and that asks for one. */
function rebaseCure({ remote, url, worktree }: PushEntry, branch: string): string {
  const commonDir = repositoryAt(worktree)?.commonDir;
  const isCopied = commonDir && readSettings().fetch && readCopy({ commonDir, url })?.refs[`refs/heads/${branch}`];
  const offline =
    remote && isCopied && `in a sandbox: ${fetchCommand(remote)} && ${rebaseOn(remote, branch)}; elsewhere: `;
  const pull = commandLine(['git', 'pull', '--rebase', remote ?? url, branch]);
  return `the remote has other commits, so fetch and rebase (${offline || ''}${pull}) and push again`;
}

/** For a failure that trying again would not mend. */
export function cureFor(entry: PushEntry, reason: string): string | undefined {
  const behind = /(?:^|, )(\S+) \[rejected\] \((?:fetch first|non-fast-forward|stale info)\)/.exec(reason)?.[1];
  if (behind) return rebaseCure(entry, behind);
  if (reason.includes('[rejected] (already exists)'))
    return 'the remote has another tag of that name, so push a new name';
  if (reason.startsWith('the pre-push hook exited')) return 'fix what the hook reported, then commit and push again';
  if (/: push (the rest )?again /.test(reason)) return 'push again in that form';
  if (!isRefusal(reason)) return undefined;
  const isBranchPush = entry.updates.some(({ destination, oid }) => oid !== null && isBranch(destination));
  const otherwise = isBranchPush ? ' (for a protected branch: push to another one, and open a pull request)' : '';
  return `the remote will refuse the same push again, so do what it asks${otherwise}`;
}

/** Why a push is going to fail, and the cure, if that can be seen without asking the remote. */
export async function forecastOf(
  entry: PushEntry,
  memory: PushMemory,
  ancestry: Ancestry,
): Promise<string | undefined> {
  for (const update of entry.updates.filter(({ destination }) => isBranch(destination))) {
    const [name, key] = [shortRef(update.destination), refKey(entry, update)];
    const refusal = memory.refused?.[key];
    if (refusal)
      return `the remote refused the last push of ${name} ${refusal.replace('[remote rejected] ', '')}, and will refuse this one too unless that is mended`;
    const rejectedAt = memory.rejectedAt[key];
    const tip = rejectedAt ?? update.base;
    if (!isOrdinary(update) || tip === null || (await contains(ancestry, update.oid ?? '', tip))) continue;
    if (tip !== update.base || entry.remote === null) return `${name} will be rejected: ${rebaseCure(entry, name)}`;
    // After a rejection those commits are someone else's, and a lease on them would overwrite them.
    const rewrite = rejectedAt ? '' : '; or, if you rewrote it on purpose, push with --force-with-lease';
    return `${name} will be rejected: the remote has other commits, so run ${rebaseOn(entry.remote, name)} and push again${rewrite}`;
  }
  return undefined;
}
