import { contains } from '../git/history.js';
import { inspectingGit } from '../git/inspect.js';
import { shortId, shortRef } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import type { Workspace } from '../workspace/open.js';
import type { Checkout } from './checkout-field.js';

export async function readCheckout(worktree: Repository): Promise<Checkout> {
  const git = inspectingGit(worktree);
  const [branch, commit] = await Promise.all([
    git(['symbolic-ref', '-q', 'HEAD']),
    git(['rev-parse', '-q', '--verify', 'HEAD']),
  ]);
  return { branch: branch.stdout.trim() || null, commit: commit.stdout.trim() || null };
}

export function describeCheckout({ branch, commit }: Checkout): string {
  return `${branch ? shortRef(branch) : 'a detached HEAD'} (${commit ? shortId(commit) : 'no commit'})`;
}

/** Whether the commit has since been taken off its branch, as by an amend. */
export async function isDiscarded({ refs, view }: Workspace, { branch, commit }: Checkout): Promise<boolean> {
  const tip = refs.get(branch ?? '');
  return tip !== undefined && commit !== null && !(await contains(view, tip, commit));
}
