import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { UserError } from '../base/errors.js';
import { isWithin } from '../base/paths.js';
import { installHusky } from '../gate/husky.js';
import { exists, isExecutable, listFolder, lstat, readLink, realPath } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';
import { writablePath } from '../gate/writable.js';
import { makeFolder, makeLink, rename } from '../gate/write.js';
import type { GitConfig } from '../git/config.js';
import { hooksFolder, huskyScriptOf } from '../git/hook.js';
import type { Repository } from '../git/repository.js';
import { hasBlock } from './blocks.js';
import { isTracked } from './committed.js';
import { addBlock } from './edit.js';
import { excludeFromGit } from './exclude.js';
import type { Row } from './ledger-format.js';
import { noteChange, readLedger } from './ledger.js';
import { sameNameFolder, undoChanges } from './undo.js';
import { inWorktree } from './user-file.js';

const PROGRAM = '"${XDG_DATA_HOME:-$HOME/.local/share}/rw-flush/post-commit"';
/** Names no path of this machine, and does nothing for a teammate without rw. */
export const CALL = `[ ! -x ${PROGRAM} ] || ${PROGRAM} || true`;
const SCRIPT = { comment: 'hash', position: 'start', header: '#!/bin/sh\n', mode: 0o755 } as const;

export const initOwner = ({ commonDir }: Repository): string => `init ${commonDir}`;

/** The file in which the user keeps their post-commit hook. */
export function postCommitFile(repository: Repository, config: GitConfig): string {
  const file = join(hooksFolder(repository, config), 'post-commit');
  return huskyScriptOf(file) ?? file;
}

export const callsRw = (file: string): boolean => hasBlock(readSmallText(file) ?? '');

export const asideOf = (file: string): string => `${file}.before-rw`;

function isPlainShellScript(file: string): boolean {
  return isExecutable(file) && /^#!\s*\S*(\/| )(ba|da|k|z)?sh\b|^(?!#!)[^\0]*$/.test(readSmallText(file) ?? '\0');
}

/**
 * Moves a hook that cannot take a line of shell, and returns its new name. A script keeps its folder, where its imports
 * are. A link keeps its name, which a dispatcher shared by several hooks goes by.
 */
async function setAside(owner: string, file: string): Promise<string> {
  const link = readLink(file);
  const aside = asideOf(file);
  if (lstat(aside)) throw new UserError(`${aside} is in the way. Move it, then run rw init again.`);
  await noteChange(owner, { type: 'set-aside', file, aside });
  rename(file, aside);
  if (link === undefined) return basename(aside);
  makeFolder(sameNameFolder(aside));
  makeLink(isAbsolute(link) ? link : `../${link}`, join(sameNameFolder(aside), basename(file)));
  return join(basename(sameNameFolder(aside)), basename(file));
}

/** rw's notes go by path. In a repository that has been moved, they are made anew from what is there. */
export async function adoptMovedHook(repository: Repository): Promise<void> {
  const file = join(repository.commonDir, 'hooks/post-commit');
  if (!callsRw(file) || readLedger().changes.some(({ change }) => change.type === 'block' && change.file === file))
    return;
  const [owner, aside] = [initOwner(repository), asideOf(file)];
  if (lstat(aside)) await noteChange(owner, { type: 'set-aside', file, aside });
  await noteChange(owner, { type: 'block', file, lead: '', created: { header: SCRIPT.header, folders: [] } });
}

async function addToGitHooks(repository: Repository, file: string): Promise<void> {
  const owner = initOwner(repository);
  writablePath(dirname(file));
  if (callsRw(file)) return adoptMovedHook(repository);
  const chained = lstat(file) && !isPlainShellScript(file) ? `"\${0%/*}/${await setAside(owner, file)}"` : undefined;
  await addBlock(owner, file, {
    ...SCRIPT,
    body: [CALL, ...(chained ? [`[ ! -x ${chained} ] || exec ${chained} "$@"`] : [])],
  });
}

async function addToHusky(repository: Repository, file: string, body: string[]): Promise<void> {
  await addBlock(initOwner(repository), inWorktree(repository.worktree, file), { ...SCRIPT, header: '', body });
}

/** husky switches off the hooks that were there, so each gets a husky hook that calls it. */
async function startHusky(repository: Repository, config: GitConfig): Promise<Map<string, string[]>> {
  const { worktree } = repository;
  const folders = ['.husky', '.husky/_'].map((name) => inWorktree(worktree, name));
  const previous = config.get('core.hookspath');
  const oldFolder = hooksFolder(repository, config);
  const hooksPath =
    config.settings.findLast(({ key, scope }) => key === 'core.hookspath' && scope === 'local')?.value ?? null;
  await noteChange(initOwner(repository), {
    type: 'husky',
    worktree,
    hooksPath,
    made: folders.filter((folder) => !exists(folder)),
  });
  const problem = await installHusky(worktree, join(repository.commonDir, 'config'));
  if (problem) throw new UserError(`husky could not be installed: ${problem.trim()}. Run rw init without --husky.`);
  if (oldFolder === folders[0]) return new Map();
  const lookUp =
    previous === undefined
      ? '$(git rev-parse --git-common-dir)/hooks'
      : previous.replace(/["$`\\]/g, '\\$&').replace(/^~/, '$HOME');
  const names = listFolder(oldFolder).filter(
    (name) => exists(join(worktree, '.husky/_', name)) && isExecutable(join(oldFolder, name)),
  );
  return new Map(names.map((name) => [name, [`[ ! -x "${lookUp}/${name}" ] || "${lookUp}/${name}" "$@"`]]));
}

/**
 * A hook in the working tree would be committed by the agent, and then stand in the way of `git switch`. So one that rw
 * makes is kept out of git, and one that git tracks is left alone. Resolves to whether the file calls rw.
 */
async function addUnseen(repository: Repository, file: string, add: () => Promise<void>): Promise<boolean> {
  const isInTree = isWithin(file, repository.worktree) && !isWithin(file, repository.commonDir);
  if (isInTree && (await isTracked(repository, file))) return callsRw(file);
  const isMadeByRw = ({ change }: Row): boolean => change.type === 'block' && change.file === file && !!change.created;
  if (isInTree && (!lstat(file) || readLedger().changes.some(isMadeByRw)))
    await excludeFromGit(repository, relative(repository.worktree, writablePath(file)), initOwner(repository));
  await add();
  return true;
}

/** Resolves to the files that now call rw. With `wantsHusky` they are the team's, to be committed. */
export async function installPostCommit(
  repository: Repository,
  config: GitConfig,
  wantsHusky: boolean,
): Promise<string[]> {
  const current = postCommitFile(repository, config);
  const huskyFile = join(repository.worktree, '.husky/post-commit');
  const hasHusky = dirname(current) !== hooksFolder(repository, config);
  const callInHusky = async (file: string): Promise<void> =>
    callsRw(file) ? undefined : addToHusky(repository, file, [CALL]);
  if (wantsHusky) await undoChanges((owner, file) => owner === initOwner(repository) && file.endsWith('/info/exclude'));
  if (wantsHusky && hasHusky) return callInHusky(current).then(() => [current]);
  if (hasHusky) return (await addUnseen(repository, current, () => callInHusky(current))) ? [current] : [];
  if (wantsHusky) {
    const chains = await startHusky(repository, config);
    chains.set('post-commit', [CALL, ...(chains.get('post-commit') ?? [])]);
    for (const [name, body] of chains) await addToHusky(repository, `.husky/${name}`, body);
    return [huskyFile];
  }
  // core.hooksPath=/dev/null is how people switch all hooks off.
  if (
    dirname(current) === '/dev/null' ||
    !(await addUnseen(repository, current, () => addToGitHooks(repository, current)))
  )
    return [];
  // In a fresh clone husky takes over at the first `npm install`, and git's own folder is then ignored.
  if (current === huskyFile || !exists(dirname(huskyFile))) return [current];
  return (await addUnseen(repository, huskyFile, () => callInHusky(huskyFile))) ? [current, huskyFile] : [current];
}

/** Takes rw's lines out of the hook that git itself runs, as `rw init --undo` would. Resolves to whether they were there. */
export async function liftPostCommit(repository: Repository, config: GitConfig): Promise<boolean> {
  const file = realPath(join(hooksFolder(repository, config), 'post-commit'));
  if (!callsRw(file)) return false;
  await adoptMovedHook(repository);
  return (await undoChanges((_, changed) => changed === file)).length > 0;
}
