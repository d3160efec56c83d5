// Whether a command is worth loading the diagnosis for. Most are not, and most failures are not either.

import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { CommandEvent, MayMatter } from '../agents/events.js';
import type { Situation } from '../agents/types.js';
import { CommandLine } from '../diagnose/command.js';
import { saysNoConnection } from '../diagnose/quiet-exits.js';
import { lstat } from '../gate/look.js';
import { findRepository } from '../git/repository.js';
import { hasQueueFiles, readablePlaces } from '../queue/places.js';
import { startOf } from './memory.js';
import { CRASH, hasPassedOutside, noteFailure, notePass, outcomeOf, wasStopped, type Run } from './outcomes.js';

/** The diagnosis's trigger words, in lower case. The build fills them in, which spares loading the rules. */
declare const TRIGGER_WORDS: string[];

function hasTrigger(output: string): boolean {
  const text = (output.includes('\x1b') ? stripVTControlCharacters(output) : output).toLowerCase();
  return text.includes('rw: ') || TRIGGER_WORDS.some((word) => text.includes(word));
}

/** Whether a wrapper has spoken lately, in output that the command may have thrown away. */
function hasAdviceSince(time: number, cwd: string): boolean {
  const repository = findRepository(cwd);
  const places = repository ? readablePlaces(repository) : [];
  return places.some(({ folder }) => (lstat(join(folder, 'advice/last.json'))?.mtimeMs ?? 0) > time);
}

const isUnseen = (line: CommandLine): boolean => line.goesOnInBackground || line.errorFiles.length > 0;

/** A cheap filter that runs first, before it is known whether the command was sandboxed. */
export function quickLook({ project }: Situation): MayMatter {
  return (output, { command = '', cwd, hasFailed } = { cwd: project, hasFailed: false }) => {
    if (hasTrigger(output)) return true;
    const line = new CommandLine(command, cwd);
    if (line.mayHideOutput && hasAdviceSince(startOf({}), cwd)) return true;
    return (
      !line.onlyQuotes &&
      (hasFailed || isUnseen(line) || CRASH.test(output) || outcomeOf(project, line).read() !== undefined)
    );
  };
}

function showsASign(run: Run): boolean {
  const { event, line } = run;
  const { output, exitCode, cwd } = event;
  const repository = findRepository(cwd);
  return (
    Boolean(event.isCut || wasStopped(event) || event.logFile || event.blockedHosts?.length) ||
    hasTrigger(output) ||
    isUnseen(line) ||
    (exitCode !== undefined && saysNoConnection(line, exitCode)) ||
    CRASH.test(`${output}\nexit code ${exitCode}`) ||
    hasAdviceSince(startOf(event), cwd) ||
    hasPassedOutside(run) ||
    (repository !== undefined && hasQueueFiles(repository))
  );
}

/** Whether to load the diagnosis. If not, a failure is recorded, to compare with a later run outside. */
export function needsDiagnosis(event: CommandEvent, situation: Situation): boolean {
  const run = { event, situation, line: new CommandLine(event.command ?? '', event.cwd) };
  notePass(run);
  if (event.isSandboxed === false) return false;
  if (showsASign(run)) return true;
  noteFailure(run);
  return false;
}
