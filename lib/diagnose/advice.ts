// Advice is the cause, the one thing to do now, and one line for the user. The details are `rw grant`'s.

import { basename } from 'node:path';
import type { Cures } from '../agents/cures.js';
import { findAgent } from '../agents/index.js';
import type { SandboxName } from '../agents/needs.js';
import { causeLine } from './describe.js';
import { lastingLines } from './lasting.js';
import { nowLine, type Asking } from './now.js';
import type { Diagnosis } from './types.js';

/** Programs that run none of the project's code, so that letting one out of the sandbox lets no script out. */
const SELF_CONTAINED = /^(gh|glab|aws|az|gcloud|op|ps|pgrep|pbcopy|pbpaste|security)$/;

function exemptionLine(sandbox: SandboxName, command: readonly string[] = []): string | undefined {
  const program = basename(command[0] ?? '');
  const setting = SELF_CONTAINED.test(program) && findAgent(sandbox)?.howToExclude?.(program);
  if (!setting) return undefined;
  return `for good, the user can ${setting}. Then any plain ${program} command runs with no sandbox, with their files, network and credentials.`;
}

export { deferHint } from './defer.js';

/** For all the lines together. A model reads them, and a tired person. */
export const ADVICE_LIMIT = 600;

/** What the user's line takes in its short form. */
const USER_LINE_ROOM = 55;

const lengthOf = (lines: readonly string[]): number => lines.map((line) => `rw: ${line}\n`).join('').length;

function userLines(diagnosis: Diagnosis, cures: Cures, { command }: Asking): string[] {
  const { findings, sandbox } = diagnosis;
  const lines = lastingLines(diagnosis, cures);
  if (lines.length > 0 || cures.once(findings).some(({ liftsEverything }) => !liftsEverything)) return lines;
  return [exemptionLine(sandbox ?? '', command) ?? []].flat();
}

/**
 * What follows the cause. `said` is the rest of the advice, by which the user's line knows how long it may be. Without
 * it there is room for the cause and for a line on what was queued.
 */
export async function fixLines(
  diagnosis: Diagnosis,
  asking: Asking | string = {},
  said: readonly string[] = [causeLine(diagnosis), ' '.repeat(170)],
): Promise<string[]> {
  const options = typeof asking === 'string' ? { goal: asking } : asking;
  const cures = await findAgent(diagnosis.sandbox ?? diagnosis.suspect)?.cures(diagnosis.situation);
  const full = options.instead ?? nowLine(diagnosis, cures, options);
  const fits = lengthOf([...said, full ?? '']) + USER_LINE_ROOM <= ADVICE_LIMIT;
  const now = fits ? full : (options.instead ?? nowLine(diagnosis, cures, { ...options, isBrief: true }));
  const first = now === undefined ? [] : [now];
  const choices = cures && diagnosis.sandbox !== null && !options.isQueued ? userLines(diagnosis, cures, options) : [];
  return [...first, ...choices.filter((line) => lengthOf([...said, ...first, line]) <= ADVICE_LIMIT).slice(0, 1)];
}

/** All of the advice. `cause` is its first line. */
export async function adviceLines(diagnosis: Diagnosis, cause: string, asking: Asking = {}): Promise<string[]> {
  return [cause, ...(await fixLines(diagnosis, asking, [cause]))];
}
