// `rw run` makes a folder with wrappers of its own, so that no set-up is needed. The one called .run starts the command.

import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { swallow } from '../base/debug.js';
import { isDisabled } from '../base/disabled.js';
import { attempt, errorCode, EXIT, UserError } from '../base/errors.js';
import { packageRoot, stateDir, wrappersDir } from '../base/paths.js';
import { count, isGarbled } from '../base/text.js';
import { isExecutable, stat } from '../gate/look.js';
import { findTool } from '../gate/programs.js';
import { makeScratch } from '../gate/scratch.js';
import { say, writeAll } from '../gate/show.js';
import { remove } from '../gate/write.js';
import { findRepository } from '../git/repository.js';
import { STARTER, wrappedTools, writeWrappers } from '../install/wrappers.js';
import type { Call } from '../operations/types.js';
import { isSandboxed } from '../probe/sandbox.js';
import { runChild } from '../process/child.js';
import { exitAs } from '../process/launch.js';
import { explain } from '../reasons/index.js';
import { repositoriesAt } from '../replay/repositories.js';
import { readJournal, runJournal } from '../user/journal.js';
import { after, type Facts } from '../wrap/steps.js';
import { listQueues } from './shared/listing.js';
import { requireUtf8 } from './shared/terminal.js';

const SUMMARY_LIMIT = 10;

async function summarizeQueues(journal: string): Promise<void> {
  const worktrees = [findRepository()?.worktree ?? '', ...readJournal(journal)];
  const repositories = repositoriesAt(worktrees.filter(Boolean));
  const verdicts = (await listQueues(repositories)).flatMap((listing) => listing.verdicts);
  if (verdicts.length === 0) return;
  const lines = verdicts.map(
    ({ entry, state, reasons }) =>
      `  ${entry.id} ${entry.summary} (${state}${reasons.length > 0 ? `: ${explain(reasons)}` : ''})`,
  );
  say(
    `${count(verdicts.length, 'operation has', 'operations have')} NOT gone out, and will wait for the user's shell or rw-flush:`,
    ...lines.slice(0, SUMMARY_LIMIT),
    ...(lines.length > SUMMARY_LIMIT ? ['  and more: see rw status'] : []),
  );
}

/** Undefined where the command is not to be watched, or cannot start. */
function makeStarter(program: string): string | undefined {
  const canStart = isGarbled(program) || (program.includes('/') ? isExecutable(program) : findTool(program));
  if (isDisabled() || !canStart) return undefined;
  // Outside a sandbox these wrappers must lie where no sandbox can change them. Inside one, the first place is shut.
  const places = [join(stateDir(), 'runs'), tmpdir(), '/tmp', attempt(process.cwd) ?? '/tmp'];
  const folder = join(makeScratch(places), 'bin');
  writeWrappers(folder, packageRoot, { extra: wrappedTools(wrappersDir()), withStarter: true });
  return join(folder, STARTER);
}

/** For `bin/rw`, which then starts it with the caller's own bytes. If this fails, `run` gets the command. */
export function printStarter(program: string): void {
  const starter = makeStarter(program);
  if (!starter || isGarbled(starter)) throw new Error('there is no starter');
  writeAll(1, starter);
}

export async function afterRun(call: Call, facts: Facts): Promise<void> {
  const journal = runJournal() ?? '';
  if (Number(facts.status) > 0) await after({ ...call, maybeSandboxed: isSandboxed() }, facts);
  await summarizeQueues(journal).catch(swallow);
  const folder = dirname(dirname(journal));
  if (basename(folder).startsWith('.rw-')) remove(folder);
}

function whyItCannotRun(program: string, code: string): UserError {
  const cannot = (cause: string, exitCode: number): UserError =>
    new UserError(`cannot run ${program}: ${cause}`, exitCode);
  if (code !== 'ENOENT') return cannot(stat(program)?.isDirectory() ? 'it is a folder.' : 'it is not executable.', 126);
  const cure = /[\s=]/.test(program) ? ' For a line of shell, use rw run -- sh -c LINE.' : '';
  return cannot(`there is no such command.${cure}`, 127);
}

/** The fallback for `node bin/rw run`, and for when the shell lines of `bin/rw` could not start the command. */
export async function run([program = '', ...args]: string[]): Promise<void> {
  if (program === '') throw new UserError('give a command to run, as in rw run -- npm test.', EXIT.usage);
  const argv = [program, ...args];
  requireUtf8([...argv, ...Object.values(process.env).map(String)], 'Put the command in a script, and run that.');
  let starter: string | undefined;
  if (!attempt(() => ((starter = makeStarter(program)), true)))
    say('no temporary folder is writable, so the command runs without the wrappers.');
  try {
    exitAs(await runChild(starter ? [starter, 'run', '--', ...argv] : argv, { env: process.env }));
  } catch (error) {
    throw whyItCannotRun(program, errorCode(error));
  }
}
