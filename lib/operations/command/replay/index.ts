import { commandLine, indent } from '../../../base/text.js';
import { findTool } from '../../../base/which.js';
import { runInForeground } from '../../../process/foreground.js';
import { holdFor } from '../../../trust/holds.js';
import { earlierFromWorktree } from '../../earlier.js';
import type { ReplayContext, Replayer } from '../../types.js';
import type { CommandEntry } from '../entry.js';

export function openCommands({ workspace, all }: ReplayContext<CommandEntry>): Replayer<CommandEntry> {
  const { env } = workspace;
  return {
    holds: () => [holdFor('a deferred command always needs a yes')],
    waitsFor: (entry) => earlierFromWorktree(entry, all),
    async review({ argv, cwd }) {
      const [name = ''] = argv;
      const program = name.includes('/')
        ? `${name}, which a sandbox may have edited`
        : (findTool(name, env.PATH) ?? 'not found');
      return [`run, outside any sandbox: ${commandLine(argv)}`, ...indent([`in ${cwd}`, `program: ${program}`])];
    },
    async perform({ argv, cwd }) {
      const problem = await runInForeground(argv, { cwd, env: { ...env, PWD: cwd, RW_DISABLE: '1' } });
      return problem ? { state: 'failed', reason: `it ${problem}` } : { state: 'done', reason: null };
    },
  };
}
