// Starts each agent's sandbox, where that takes no model, and tries what rw needs in it.

import { join } from 'node:path';
import type { BareSandbox, Cures } from '../../agents/cures.js';
import type { Agent, Situation } from '../../agents/types.js';
import { attempt } from '../../base/errors.js';
import { abbreviateHome, packageRoot, stateDir, wrappersDir } from '../../base/paths.js';
import { clipped, commandLine, linesOf } from '../../base/text.js';
import { startFault } from '../../diagnose/start-fault.js';
import { findProgram, whyNotFound } from '../../gate/programs.js';
import { readSmallText } from '../../gate/read.js';
import { runAgentIn } from '../../gate/run.js';
import { withScratch } from '../../gate/scratch.js';
import { makeUniqueFolder, writeQuickly } from '../../gate/write.js';
import { hooksInEffect } from '../../install/in-effect.js';
import { isSandboxed } from '../../probe/sandbox.js';
import { hasRunSetup } from '../../user/set-up.js';
import { firstProblem, type Check } from './check.js';

const TIMEOUT_MS = 30_000;

/** Resolves to what the sandbox printed. The script goes as an argument, as the sandbox may not be able to read rw's files. */
function runScript(start: (folder: string) => BareSandbox, args: (sandbox: BareSandbox) => string[]): Promise<string> {
  return withScratch(
    async (scratch) => {
      const [home = '', folder = ''] = ['home-', 'project-'].map((name) => makeUniqueFolder(join(scratch, name)));
      const sandbox = start(folder);
      for (const [name, text] of Object.entries(sandbox.files)) writeQuickly(join(home, name), text);
      const script = readSmallText(join(packageRoot, 'hooks/trial.sh')) ?? '';
      const { argv, ...talk } = sandbox.run(commandLine(['/bin/sh', '-c', script, 'sh', ...args(sandbox)]));
      const env = { ...process.env, ...sandbox.env, [sandbox.homeVariable]: home };
      const { stdout, stderr } = await runAgentIn(sandbox.cwd, argv, { ...talk, env, timeoutMs: TIMEOUT_MS });
      return `${attempt(() => sandbox.outputIn?.(stdout)) ?? stdout}\n${stderr}`;
    },
    [join(stateDir(), 'trial')],
  );
}

function whyNotTried({ programs: [program = ''] }: Agent, cures: Cures, { commonDir }: Situation): string | undefined {
  if (cures.isOff) return 'its settings have the sandbox off';
  if (!cures.bareSandbox) return 'it cannot be started without a model';
  if (isSandboxed()) return 'that takes rw doctor in your own shell';
  if (!commonDir) return 'that takes rw doctor in a repository';
  return findProgram(program) ? undefined : `${program} ${whyNotFound(program)}`;
}

export async function trialCheck(agent: Agent, situation: Situation): Promise<Check> {
  const name = `${agent.title} trial`;
  const cures = await agent.cures(situation);
  const why = whyNotTried(agent, cures, situation);
  if (why || !cures.bareSandbox) return { name, status: 'not-tried', detail: `its sandbox was not started: ${why}` };
  const policy = cures.forGood({});
  const isOnline = policy.allowed.some(({ kind }) => kind === 'network');
  const { scope, obstacle } = await hooksInEffect(agent, situation);
  const output = await runScript(cures.bareSandbox, ({ getsWrappersFromHook }) => [
    isOnline ? 'no-push' : 'push',
    getsWrappersFromHook && scope && !obstacle ? wrappersDir() : '',
  ]);
  const [, result, said = ''] = [...output.matchAll(/^trial (\S+) ?(.*)/gm)].at(-1) ?? [];
  if (!result) {
    const words = linesOf(output).filter((line) => !/^(warning|exit code)/i.test(line));
    const { cause, repair } = startFault(words.slice(0, 3).join(' '));
    return { name, status: 'blocked', detail: `its sandbox does not start, as ${cause}: ${repair}`, cure: repair };
  }
  if (result === 'no-folder')
    return { name, status: 'not-tried', detail: 'a command runs, but a push needs a temporary folder to be tried in' };
  const readable = policy.hides?.(wrappersDir()) && 'run rw grant, which makes rw readable there';
  return firstProblem(
    name,
    `a command runs, and git is rw's wrapper; ${isOnline ? 'the network is open, so a push goes out directly' : 'a push is queued'}`,
    result === 'other-git' && {
      problem: `git there is ${abbreviateHome(said) || 'missing'}, so nothing is queued`,
      cure:
        readable || (hasRunSetup() ? "move rw's block to the end of your login shell's start-up file" : 'run rw setup'),
    },
    result === 'read-only' && {
      problem: 'the project is read-only there, so nothing can be queued',
      cure: 'run rw grant --choose',
    },
    result !== 'passed' && {
      problem: `a push is not queued (${clipped(said, 300)})`,
      cure: readable || 'run rw setup',
    },
  );
}
