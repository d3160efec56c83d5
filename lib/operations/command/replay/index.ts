import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { abbreviateHome } from '../../../base/paths.js';
import { commandLine, indent } from '../../../base/text.js';
import { isExposed } from '../../../gate/exposed.js';
import { exists } from '../../../gate/look.js';
import { findTool } from '../../../gate/programs.js';
import { runApprovedInForeground } from '../../../gate/run.js';
import { repositoryAt, type Repository } from '../../../git/repository.js';
import { isShellIn, shellRepository } from '../../../trust/logins.js';
import { describeCheckout, readCheckout } from '../../checkout.js';
import { earlierFromWorktree } from '../../earlier.js';
import { findSecrets, maskSecrets } from '../../push/content/secrets.js';
import { onlyAfterYes, type ReplayContext, type Replayer } from '../../types.js';
import type { CommandEntry } from '../entry.js';
import { findRecorder, runRecorded } from './record.js';

const SECRET_NAME = /TOKEN|SECRET|PASSW|(API|ACCESS|PRIVATE)_?KEY/i;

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

/** The command gets this shell's variables, and direnv and its like set them by the folder. */
function hasOtherVariables(repository: Repository, { worktree }: CommandEntry): boolean {
  const hasOwn = ['.envrc', 'mise.toml', '.mise.toml'].some((name) => exists(join(worktree, name)));
  return !isShellIn(repository) && (hasOwn || shellRepository() !== undefined);
}

/** The agent will read these lines. */
async function withoutSecrets(lines: readonly string[]): Promise<string[]> {
  const own = Object.entries(process.env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.length >= 8 ? value : [],
  );
  const found = (await findSecrets(lines.join('\n'))).map(({ text }) => text);
  return lines.map((line) => maskSecrets(line, [...own, ...found]));
}

export function openCommands({ workspace, all }: ReplayContext<CommandEntry>): Replayer<CommandEntry> {
  const { scratch } = workspace;
  /** What is run is the very path that the question has shown. */
  const programs = new Map<CommandEntry, string>();
  return {
    holds: () => [{ code: 'always-asked', what: 'a deferred command' }],
    waitsFor: (entry) => earlierFromWorktree(entry, all()),
    async prepare(entry) {
      if (hasOtherVariables(workspace.repository, entry))
        return { state: 'unreachable', reason: { code: 'other-shell', folder: abbreviateHome(entry.worktree) } };
      const [name = ''] = entry.argv;
      // It is the one that the person's shell would run, also if that lies in the project's virtual environment.
      const program = name.includes('/') ? name : findTool(name);
      if (!program) return { state: 'failed', reason: { code: 'not-on-path', name } };
      programs.set(entry, name.includes('/') ? name : resolve(program));
      return undefined;
    },
    async review(entry) {
      const { argv, cwd } = entry;
      const path = programs.get(entry) ?? '';
      const program = isExposed(resolve(cwd, path)) ? `${path}, which a sandbox may have edited` : path;
      return [
        `run, outside any sandbox: ${commandLine(argv)}`,
        ...indent([`in ${cwd}`, `program: ${program}`, ...(await checkoutLines(entry))]),
        `the agent will see its exit status${findRecorder() ? ' and the end of its output' : ''}`,
      ];
    },
    perform: onlyAfterYes(async (entry, approval) => {
      const { argv, cwd } = entry;
      const command = [programs.get(entry) ?? '', ...argv.slice(1)];
      // It is as if the person had typed it: a variable that was dropped could send it to another cluster or account.
      const [recorder, place] = [findRecorder(), { cwd, env: { ...process.env, PWD: cwd, RW_DISABLE: '1' } }];
      const { problem, output } = recorder
        ? await runRecorded(approval, recorder, command, place, scratch)
        : { problem: await runApprovedInForeground(approval, command, place), output: [] };
      const results = await withoutSecrets(output);
      if (problem) return { state: 'failed', reason: { code: 'command-failed', ending: problem }, results };
      return { state: 'done', reason: null, results: [...results, '(exit status 0)'] };
    }),
  };
}
