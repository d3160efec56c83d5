// Keeping the end of a command's output. Behind a pipe npm would not ask for a one-time password, so script(1) lends the
// command a terminal, and writes down what appears on it.

import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { attempt } from '../../../base/errors.js';
import { linesOf, quoteForShell } from '../../../base/text.js';
import type { Approval } from '../../../gate/approval.js';
import { findProgram } from '../../../gate/programs.js';
import { readPart, readSmallText } from '../../../gate/read.js';
import { runApprovedInForeground, type ProgramFailure } from '../../../gate/run.js';
import { makeUniqueFolder } from '../../../gate/write.js';

const TAIL_BYTES = 16_384;

interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export const findRecorder = (): string | undefined => findProgram('script');

function tailOf(file: string): string[] {
  const text = stripVTControlCharacters(attempt(() => readPart(file, -TAIL_BYTES, TAIL_BYTES).toString()) ?? '');
  // Of a line that a progress bar has redrawn, the last state is what stays on the screen.
  return linesOf(text)
    .map((line) => line.trimEnd().split('\r').at(-1)?.replaceAll('\t', '  ') ?? '')
    .filter((line) => line !== '' && !/^Script (started|done) on /.test(line));
}

/** `problem` is what went wrong, or null. */
export async function runRecorded(
  approval: Approval,
  recorder: string,
  argv: readonly string[],
  { cwd, env }: Place,
  scratch: string,
): Promise<{ problem: ProgramFailure | null; output: string[] }> {
  const folder = makeUniqueFolder(join(scratch, 'command-'));
  const [output, status] = [join(folder, 'output'), join(folder, 'status')];
  // Not every script(1) hands on the exit status. And util-linux's starts $SHELL, which must be one that knows this syntax.
  const line = 'SHELL=$1; shift; (exec "$@"); echo $? >"$0"';
  const noting = ['/bin/sh', '-c', line, status, env.SHELL ?? '/bin/sh', ...argv];
  const args =
    process.platform === 'linux'
      ? ['-qc', `exec ${noting.map(quoteForShell).join(' ')}`, output]
      : ['-q', output, ...noting];
  const failure = await runApprovedInForeground(approval, [recorder, ...args], {
    cwd,
    env: { ...env, SHELL: '/bin/sh' },
  });
  const code = readSmallText(status)?.trim();
  const problem: ProgramFailure | null =
    code === '0' ? null : code ? { code: 'exited', status: Number(code) } : (failure ?? { code: 'cut-off' });
  return { problem, output: tailOf(output) };
}
