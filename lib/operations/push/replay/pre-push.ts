import { errorMessage, UserError } from '../../../base/errors.js';
import { abbreviateHome } from '../../../base/paths.js';
import type { Approval } from '../../../gate/approval.js';
import { lstat, realPath } from '../../../gate/look.js';
import { MIB, readPlainFile } from '../../../gate/read.js';
import { runApprovedInForeground, type ProgramFailure } from '../../../gate/run.js';
import { findPrePushHook, huskyScriptOf, prePushCommands, prePushInput, type PrePushHook } from '../../../git/hook.js';
import { inspectingGit } from '../../../git/inspect.js';
import { allWorktrees, type Repository } from '../../../git/repository.js';
import type { Workspace } from '../../../workspace/open.js';
import type { PushEntry, Update } from '../entry.js';
import { actualUrl, liveRemote } from './transport.js';

function worktreeOf({ repository }: Workspace, entry: PushEntry): Repository {
  return allWorktrees(repository).find(({ worktree }) => worktree === entry.worktree) ?? repository;
}

export function hookOf(workspace: Workspace, entry: PushEntry): Promise<PrePushHook> {
  const repository = worktreeOf(workspace, entry);
  return findPrePushHook(repository, workspace.config, inspectingGit(repository));
}

export interface HookText {
  name: string;
  text: string;
}

/** A hook is often a link to a script. It is that which will run, so it is that which is shown. */
function readHook(file: string): string {
  try {
    return readPlainFile(realPath(file), MIB).toString();
  } catch (error) {
    throw new UserError(`${abbreviateHome(file)} cannot be shown, and so is not run: ${errorMessage(error)}`);
  }
}

/** The text of everything that `runPendingHook` starts, for the user to read. */
export async function pendingHookTexts(workspace: Workspace, entry: PushEntry): Promise<HookText[]> {
  if (!entry.hookPending) return [];
  const { file, commands } = await hookOf(workspace, entry);
  const files = file ? [file, huskyScriptOf(file)].flatMap((path) => path ?? []) : [];
  return [
    ...commands.map((text) => ({ name: 'hook.*.command', text })),
    ...files.filter(lstat).map((name) => ({ name, text: readHook(name) })),
  ];
}

/** Runs the workspace's hook outside the sandbox: only ever after a yes. Resolves to what went wrong, or to null. */
export async function runPendingHook(
  approval: Approval,
  workspace: Workspace,
  entry: PushEntry,
  updates: readonly Update[],
  remoteRefs: ReadonlyMap<string, string>,
): Promise<ProgramFailure | null> {
  const repository = worktreeOf(workspace, entry);
  const url = actualUrl(workspace, entry);
  const input = prePushInput(updates, ({ destination }) => remoteRefs.get(destination));
  const env = { ...workspace.env, RW_DISABLE: '1' };
  for (const argv of prePushCommands(await hookOf(workspace, entry), liveRemote(workspace, entry) ?? url, url)) {
    const problem = await runApprovedInForeground(approval, argv, { cwd: repository.worktree, env, input });
    if (problem) return problem;
  }
  return null;
}
