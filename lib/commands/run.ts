import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { swallow } from '../base/debug.js';
import { isDisabled } from '../base/disabled.js';
import { attempt, EXIT, UserError } from '../base/errors.js';
import { packageRoot, wrappersDir } from '../base/paths.js';
import { count, isGarbled } from '../base/text.js';
import { makeScratch } from '../gate/scratch.js';
import { say } from '../gate/show.js';
import { remove } from '../gate/write.js';
import { findRepository } from '../git/repository.js';
import { wrappedTools, writeWrappers } from '../install/wrappers.js';
import { isConfined } from '../probe/sandbox.js';
import { exitAs, type Ending, type Launch } from '../process/launch.js';
import { asChild, type Watched } from '../process/runner.js';
import { watch } from '../process/watch.js';
import { repositoriesAt } from '../replay/repositories.js';
import { readJournal } from '../user/journal.js';
import { handle } from '../wrap/handle.js';
import { listQueues } from './shared/listing.js';
import { requireUtf8 } from './shared/terminal.js';

const SUMMARY_LIMIT = 10;

async function summarizeQueues(journal: string): Promise<void> {
  const worktrees = [findRepository()?.worktree ?? '', ...readJournal(journal)];
  const verdicts = (await listQueues(repositoriesAt(worktrees.filter(Boolean)))).flatMap((listing) => listing.verdicts);
  if (verdicts.length === 0) return;
  const lines = verdicts.map(
    ({ entry, state, reason }) => `  ${entry.id} ${entry.summary} (${state}${reason ? `: ${reason}` : ''})`,
  );
  say(
    `${count(verdicts.length, 'operation has', 'operations have')} NOT gone out, and will wait for the user's shell or rw-flush:`,
    ...lines.slice(0, SUMMARY_LIMIT),
    ...(lines.length > SUMMARY_LIMIT ? ['  and more: see rw status'] : []),
  );
}

/** A folder with wrappers of its own, so that no set-up is needed, and with the journal that they write to. */
function prepare(): string {
  const folder = makeScratch();
  writeWrappers(join(folder, 'bin'), packageRoot, { extra: wrappedTools(wrappersDir()) });
  writeFileSync(join(folder, 'journal'), '');
  return folder;
}

async function runWrapped(folder: string, launch: Launch): Promise<Ending & Partial<Watched>> {
  const journal = join(folder, 'journal');
  const env = { ...launch.env, PATH: `${join(folder, 'bin')}:${launch.env.PATH}`, RW_RUN: journal };
  const call = { ...launch, env, tool: 'rw', isPush: false, maybeSandboxed: isConfined() };
  const ending = await handle(call, asChild(call));
  await summarizeQueues(journal).catch(swallow);
  remove(folder);
  return ending;
}

export async function run([program = '', ...args]: string[]): Promise<void> {
  if (program === '') throw new UserError('give a command to run, as in rw run -- npm test.', EXIT.usage);
  requireUtf8([program, ...args], 'Put the command in a script, and run that.');
  const garbled = Object.keys(process.env).find((name) => isGarbled(process.env[name]));
  if (garbled)
    throw new UserError(
      `the variable ${garbled} is not UTF-8, which rw run cannot hand on. Set it inside the script.`,
      EXIT.usage,
    );
  const launch = { program, args, env: process.env };
  const isEnabled = !isDisabled();
  const folder = isEnabled ? attempt(prepare) : undefined;
  if (isEnabled && !folder) say('no temporary folder is writable, so the command runs without the wrappers.');
  const ending = await (folder ? runWrapped(folder, launch) : watch(launch));
  if (ending.startError)
    say(
      `cannot run ${program}: ${ending.startError === 'ENOENT' ? 'there is no such command' : 'it is not executable'}.`,
    );
  exitAs(ending);
}
