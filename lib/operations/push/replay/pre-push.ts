import { readFileSync } from 'node:fs';
import { attempt } from '../../../base/errors.js';
import { isExecutable, readSmallText } from '../../../base/files.js';
import { findPrePushHook, huskyScriptOf, prePushCommands, prePushInput, type PrePushHook } from '../../../git/hook.js';
import { inspectingGit } from '../../../git/inspect.js';
import { allWorktrees, type Repository } from '../../../git/repository.js';
import { runInForeground } from '../../../process/foreground.js';
import type { Workspace } from '../../../trust/workspace.js';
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

/** The text of everything that `runPendingHook` starts, for the user to read. */
export async function pendingHookTexts(workspace: Workspace, entry: PushEntry): Promise<HookText[]> {
  if (!entry.hookPending) return [];
  const { file, commands } = await hookOf(workspace, entry);
  const read = (path: string): string | undefined =>
    isExecutable(path) ? attempt(() => readFileSync(path, 'utf8')) : readSmallText(path);
  const files = file ? [file, huskyScriptOf(file)].flatMap((path) => path ?? []) : [];
  return [
    ...commands.map((text) => ({ name: 'hook.*.command', text })),
    ...files.map((name) => ({ name, text: read(name) ?? '' })),
  ];
}

/** Runs the workspace's hook outside the sandbox: only ever after a yes. Resolves to what went wrong, or to null. */
export async function runPendingHook(
  workspace: Workspace,
  entry: PushEntry,
  updates: readonly Update[],
  remoteRefs: ReadonlyMap<string, string>,
): Promise<string | null> {
  const repository = worktreeOf(workspace, entry);
  const url = actualUrl(workspace, entry);
  const input = prePushInput(updates, ({ destination }) => remoteRefs.get(destination));
  const env = { ...workspace.env, PATH: process.env.PATH, RW_DISABLE: '1' };
  for (const argv of prePushCommands(await hookOf(workspace, entry), liveRemote(workspace, entry) ?? url, url)) {
    const problem = await runInForeground(argv, { cwd: repository.worktree, env, input });
    if (problem) return `the pre-push hook ${problem}`;
  }
  return null;
}
