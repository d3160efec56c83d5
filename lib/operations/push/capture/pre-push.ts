import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { realDenials } from '../../../diagnose/confirm.js';
import { probesFromHere } from '../../../diagnose/evidence/probes.js';
import { thisMachine } from '../../../diagnose/machine.js';
import { Scanner } from '../../../diagnose/scanner.js';
import { withScratch } from '../../../gate/scratch.js';
import { mustSucceed, type Git } from '../../../git/command.js';
import { GitConfig } from '../../../git/config.js';
import { findPrePushHook, prePushCommands, prePushInput, wouldRun } from '../../../git/hook.js';
import { runChild } from '../../../process/child.js';
import { readCopy, runnerCommand, thisRunner } from '../../../process/runner.js';
import type { Update } from '../entry.js';
import type { PushCause } from './cause.js';
import type { PushContext } from './context.js';

export type HookEnding = 'passed' | 'refused' | 'pending';

const SET_BY_GIT = ['PATH', 'GIT_EXEC_PATH', 'GIT_PREFIX', 'GIT_CONFIG_PARAMETERS'];

/** The host is known to be cut off, and Git LFS would go on trying it for half a minute. */
const NO_RETRIES = ['-c', 'lfs.transfer.maxretries=1', '-c', 'lfs.transfer.maxretrydelay=0'];

/** Git gives an alias the same variables that it gives a hook. */
async function variablesOfHook(git: Git): Promise<NodeJS.ProcessEnv> {
  const print = `!printf '%s\\0' ${SET_BY_GIT.map((name) => `"$${name}"`).join(' ')}`;
  const values = (await mustSucceed(git([...NO_RETRIES, '-c', `alias.rw-print=${print}`, 'rw-print']))).split('\0');
  return Object.fromEntries(SET_BY_GIT.map((name, index) => [name, values[index]]));
}

/** How husky, lefthook, pre-commit, overcommit, simple-git-hooks and Git LFS are told to do nothing. */
const SWITCHES: Record<string, RegExp> = {
  HUSKY: /^0$/,
  HUSKY_SKIP_HOOKS: /^(1|true)$/,
  LEFTHOOK: /^(0|false)$/,
  LEFTHOOK_EXCLUDE: /./,
  SKIP: /./,
  OVERCOMMIT_DISABLE: /^[^0]/,
  SKIP_SIMPLE_GIT_HOOKS: /^1$/,
  GIT_LFS_SKIP_PUSH: /^(1|true|on|yes)$/i,
};

/** Whether the repository has a pre-push hook that this command passes over: by an option, a `-c` or a variable. */
export async function skipsHook(
  { args, repository, config, git }: PushContext,
  env: NodeJS.ProcessEnv,
): Promise<boolean> {
  const lasting = new GitConfig(config.settings.filter(({ scope }) => scope !== 'command'));
  const usual = await findPrePushHook(repository, lasting, git);
  if (!wouldRun(usual)) return false;
  if (args.options.has('no-verify') || Object.entries(SWITCHES).some(([name, off]) => off.test(env[name] ?? '')))
    return true;
  return !isDeepStrictEqual(usual, await findPrePushHook(repository, config, git));
}

/** Git connects before it runs the pre-push hook, so most blocked pushes have not run it. This does, inside the sandbox.
 * It stays pending, for the replay, where the sandbox broke it or where rw cannot tell how git's own run ended. */
export async function runPrePush(
  { push, findings, gitsOwnRun }: PushCause,
  url: string,
  updates: Update[],
  env: NodeJS.ProcessEnv,
): Promise<HookEnding> {
  const { args, repository, config, target } = push;
  const { shell, ignored } = thisRunner;
  const commands = args.options.has('no-verify')
    ? []
    : prePushCommands(await findPrePushHook(repository, config, push.git), target, url);
  if (commands.length > 0 && gitsOwnRun !== 'none') return gitsOwnRun === 'passed' ? 'passed' : 'pending';
  for (const [real = '', ...hookArgs] of commands) {
    if (!shell) return 'pending';
    const scanner = new Scanner(thisMachine());
    // As under git, what the hook runs is not wrapped: a push of its own must fail, not be queued.
    const hookEnv = { ...env, ...(await variablesOfHook(push.git)), RW_DISABLE: '1', RW_VIA: undefined };
    const ending = await withScratch(async (folder) => {
      const [input, copy] = [join(folder, 'input'), join(folder, 'copy')];
      writeFileSync(
        input,
        prePushInput(updates, (update) => update.base),
      );
      const [inputFd, copyFd] = [openSync(input, 'r'), openSync(copy, 'w+')];
      const start = runnerCommand(shell, { tool: 'pre-push', real, kind: 'hook', ignore: ignored, copy });
      const options = { env: hookEnv, cwd: repository.worktree, stdio: [inputFd, 1, 2] };
      const ended = await runChild([...start, ...hookArgs], options);
      for (const chunk of readCopy(copyFd)) scanner.write(chunk);
      for (const fd of [inputFd, copyFd]) closeSync(fd);
      return ended;
    });
    if (ending.code === 0) continue;
    if (ending.signal) return 'refused';
    const { suspicions } = scanner.finish();
    // The push's own host may be one that no probe can ask about.
    const isCutOffToo = suspicions.some(
      ({ resource }) => resource && findings.some((one) => one.resource === resource),
    );
    return isCutOffToo || (await realDenials(suspicions, await probesFromHere())).findings.length > 0
      ? 'pending'
      : 'refused';
  }
  return 'passed';
}
