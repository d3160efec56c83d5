import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withScratch } from '../../../base/scratch.js';
import { realDenials } from '../../../diagnose/confirm.js';
import { probesFromHere } from '../../../diagnose/evidence/probes.js';
import { thisMachine } from '../../../diagnose/machine.js';
import { Scanner } from '../../../diagnose/scanner.js';
import { findPrePushHook, prePushCommands, prePushInput } from '../../../git/hook.js';
import { watch } from '../../../process/watch.js';
import type { Update } from '../entry.js';
import type { PushContext } from './context.js';

export type HookEnding = 'passed' | 'refused' | 'broken-by-sandbox';

/** Git connects before it runs the pre-push hook, so a blocked push has not run it. This does, inside the sandbox. */
export async function runPrePush(
  push: PushContext,
  url: string,
  updates: Update[],
  env: NodeJS.ProcessEnv,
): Promise<HookEnding> {
  const { args, repository, config, target } = push;
  const commands = args.options.has('no-verify')
    ? []
    : prePushCommands(findPrePushHook(repository, config), target, url);
  for (const [program = '', ...hookArgs] of commands) {
    const stdinFd = await withScratch(async (folder) => {
      writeFileSync(
        join(folder, 'input'),
        prePushInput(updates, (update) => update.base),
      );
      return openSync(join(folder, 'input'), 'r');
    });
    const scanner = new Scanner(thisMachine());
    // As under git, what the hook runs is not wrapped: a push of its own must fail, not be queued.
    const launch = {
      program,
      args: hookArgs,
      env: { ...env, RW_DISABLE: '1', RW_VIA: undefined },
      cwd: repository.worktree,
      stdinFd,
    };
    const ending = await watch(launch, {
      streams: 'both',
      readTerminal: false,
      pipeTerminal: true,
      observe: (chunk, fd) => scanner.write(chunk, fd),
    });
    closeSync(stdinFd);
    if (ending.code === 0) continue;
    return !ending.signal &&
      (await realDenials(scanner.finish().suspicions, await probesFromHere())).findings.length > 0
      ? 'broken-by-sandbox'
      : 'refused';
  }
  return 'passed';
}
