import { isDeepStrictEqual } from 'node:util';
import { commandLine, indent } from '../../../base/text.js';
import { findProgram, safeEnv } from '../../../gate/environment.js';
import { runApprovedInForeground } from '../../../gate/run.js';
import { repositoryAt } from '../../../git/repository.js';
import { holdFor } from '../../../trust/holds.js';
import { describeCheckout, readCheckout } from '../../checkout.js';
import { earlierFromWorktree } from '../../earlier.js';
import type { ReplayContext, Replayer } from '../../types.js';
import type { CommandEntry } from '../entry.js';
import { findRecorder, runRecorded } from './record.js';

/** A command works on whatever is checked out when it runs, which an earlier command may just have changed. */
async function checkoutLines({ checkout, worktree }: CommandEntry): Promise<string[]> {
  if (!checkout) return [];
  const repository = repositoryAt(worktree);
  const now = repository && (await readCheckout(repository));
  const change = now ? `it would now run on ${describeCheckout(now)}` : 'that worktree is gone';
  return [
    `queued on ${describeCheckout(checkout)}`,
    ...(isDeepStrictEqual(now, checkout) ? [] : [`WARNING: this has changed: ${change}`]),
  ];
}

export function openCommands({ workspace, all }: ReplayContext<CommandEntry>): Replayer<CommandEntry> {
  const { env, scratch } = workspace;
  return {
    holds: () => [holdFor('a deferred command always needs a yes')],
    waitsFor: (entry) => earlierFromWorktree(entry, all()),
    async review(entry) {
      const { argv, cwd } = entry;
      const [name = ''] = argv;
      const program = name.includes('/')
        ? `${name}, which a sandbox may have edited`
        : (findProgram(name) ?? 'not found');
      return [
        `run, outside any sandbox: ${commandLine(argv)}`,
        ...indent([`in ${cwd}`, `program: ${program}`, ...(await checkoutLines(entry))]),
        `the agent will see its exit status${findRecorder() ? ' and the end of its output' : ''}`,
      ];
    },
    async perform({ argv: [name = '', ...args], cwd }) {
      const program = name.includes('/') ? name : findProgram(name);
      if (!program) return { state: 'failed', reason: `${name} is not on the PATH outside the project` };
      const [recorder, place] = [findRecorder(), { cwd, env: { ...safeEnv(env), PWD: cwd, RW_DISABLE: '1' } }];
      const { problem, output } = recorder
        ? await runRecorded(recorder, [program, ...args], place, scratch)
        : { problem: await runApprovedInForeground([program, ...args], place), output: [] };
      if (problem) return { state: 'failed', reason: `it ${problem}`, results: output };
      return { state: 'done', reason: null, results: [...output, '(exit status 0)'] };
    },
  };
}
