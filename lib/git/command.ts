import { UserError } from '../base/errors.js';
import { linesOf, redact } from '../base/text.js';
import { run, type ExecOptions, type ExecResult, type Execute } from '../gate/run.js';

/** A git program, already aimed at a repository and given an environment. */
export type Git = (args: readonly string[], options?: ExecOptions) => Promise<ExecResult>;

export function makeGit(prefix: readonly string[], defaults: ExecOptions = {}, execute: Execute = run): Git {
  return (args, options = {}) =>
    execute([...prefix, ...args], {
      ...defaults,
      ...options,
      env: { ...(defaults.env ?? process.env), LC_ALL: 'C', LANGUAGE: 'C', ...options.env },
    });
}

/** The first lines of git's complaint, as one line. */
export function complaintOf(stderr: string): string {
  const lines = linesOf(redact(stderr).replaceAll('\r', '\n'))
    .filter(
      (line) => !/^(hint:|error: failed to push some refs|Please make sure you have|and the repository)/.test(line),
    )
    .map((line) => line.replace(/^(fatal|error): /, '').trim());
  return lines.slice(0, 3).join('; ').slice(0, 400).replace(/\.$/, '');
}

export async function mustSucceed(result: Promise<ExecResult>): Promise<string> {
  const { ok, stdout, stderr } = await result;
  if (!ok) throw new UserError(`git failed: ${complaintOf(stderr)}`);
  return stdout;
}

/** Full ref names and their object ids, from output whose lines are "<id> <name>". */
export function parseRefs(listing: string): Map<string, string> {
  return new Map(linesOf(listing).map((line) => line.split(/[ \t]/, 2).reverse() as [string, string]));
}

export async function listRefs(git: Git, ...filters: string[]): Promise<Map<string, string>> {
  return parseRefs(await mustSucceed(git(['for-each-ref', '--format=%(objectname) %(refname)', ...filters])));
}
