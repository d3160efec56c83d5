import { join, resolve } from 'node:path';
import { unique } from '../base/lists.js';
import { expandHome } from '../base/paths.js';
import { exists, isExecutable } from '../gate/look.js';
import type { Git } from './command.js';
import { isFalse, type GitConfig } from './config.js';
import type { Repository } from './repository.js';

export function hooksFolder(repository: Repository, config: GitConfig): string {
  const configured = config.get('core.hookspath');
  return configured ? resolve(repository.worktree, expandHome(configured)) : join(repository.commonDir, 'hooks');
}

/** Husky's generated hook runs the file of the same name one folder up, if there is one. */
export function huskyScriptOf(hookFile: string): string | undefined {
  return /\/_\/[^/]+$/.test(hookFile) ? hookFile.replace(/\/_(\/[^/]+)$/, '$1') : undefined;
}

export interface PrePushHook {
  file: string | undefined;
  /** Shell commands from `hook.<name>.command`, which newer versions of git run as well. */
  commands: string[];
}

/** Only a git that has `git hook list` runs the hooks that its configuration names. */
export async function findPrePushHook(repository: Repository, config: GitConfig, git: Git): Promise<PrePushHook> {
  const file = join(hooksFolder(repository, config), 'pre-push');
  const isEnabled = (name: string): boolean => !isFalse(config.get(`hook.${name}.enabled`));
  const names = unique(config.named('hook', 'event').map(([name]) => name)).filter(
    (name) => config.list(`hook.${name}.event`).includes('pre-push') && isEnabled(name) && isEnabled('pre-push'),
  );
  const isSupported = names.length > 0 && (await git(['hook', 'list', 'pre-push'])).ok;
  const commands = isSupported ? names.flatMap((name) => config.get(`hook.${name}.command`) ?? []) : [];
  return { file: isExecutable(file) ? file : undefined, commands };
}

/** Each program to run, in git's order. Going through sh lets a hook without a `#!` line run, as it does under git. */
export function prePushCommands({ file, commands }: PrePushHook, remote: string, url: string): string[][] {
  return [
    ...commands.map((command) => ['/bin/sh', '-c', `${command} "$@"`, command, remote, url]),
    ...(file ? [['/bin/sh', '-c', 'exec "$0" "$@"', file, remote, url]] : []),
  ];
}

interface HookUpdate {
  typedSource?: string;
  source: string | null;
  destination: string;
  oid: string | null;
}

/** The hook's standard input, as githooks(5) gives it. */
export function prePushInput<U extends HookUpdate>(
  updates: readonly U[],
  remoteOid: (update: U) => string | null | undefined,
): string {
  const zero = '0'.repeat(updates.map((update) => update.oid ?? remoteOid(update)).find(Boolean)?.length ?? 40);
  return updates
    .filter((update) => update.oid === null || update.oid !== remoteOid(update))
    .map((update) => {
      const local =
        update.oid === null ? `(delete) ${zero}` : `${update.typedSource ?? update.source ?? update.oid} ${update.oid}`;
      return `${local} ${update.destination} ${remoteOid(update) ?? zero}\n`;
    })
    .join('');
}

/** Husky's generated hook does nothing without the user's own script. */
export function wouldRun({ file, commands }: PrePushHook): boolean {
  return commands.length > 0 || (file !== undefined && exists(huskyScriptOf(file) ?? file));
}
