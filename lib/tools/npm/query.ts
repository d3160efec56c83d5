import { join } from 'node:path';
import { attempt, UserError } from '../../base/errors.js';
import { lineage } from '../../base/paths.js';
import { linesOf, quoted } from '../../base/text.js';
import { realPath } from '../../gate/look.js';
import { MIB, readSmallText } from '../../gate/read.js';
import type { ExecOptions, ExecResult, Starter } from '../../gate/run.js';
import { withScratch } from '../../gate/scratch.js';
import { closeFile, openNewFile } from '../../gate/write.js';

export type Json = Record<string, unknown>;

/** Runs a package manager for its standard output, which goes through a file so that Codex does not swallow it. */
export function query(
  argv: readonly string[],
  { execute, env: given }: Starter,
  options: ExecOptions = {},
): Promise<ExecResult> {
  return withScratch(async (folder) => {
    const file = join(folder, 'stdout');
    const stdoutFd = openNewFile(file);
    const env = { ...given, npm_config_update_notifier: 'false', RW_DISABLE: '1' };
    const result = await execute(argv, { ...options, env, stdoutFd }).finally(() => closeFile(stdoutFd));
    return { ...result, stdout: readSmallText(file, 64 * MIB) ?? '' };
  });
}

function readManifest(folder: string): Json | undefined {
  return attempt(() => JSON.parse(readSmallText(realPath(join(folder, 'package.json')), 16 * MIB) ?? '') as Json);
}

/** The package.json files from this folder upwards. */
export function manifestsAbove(): { folder: string; manifest: Json }[] {
  return lineage(process.cwd()).flatMap((folder) => {
    const manifest = readManifest(folder);
    return manifest ? [{ folder, manifest }] : [];
  });
}

const CONFIGURING =
  /^--(registry|userconfig|globalconfig|prefix|proxy|https-proxy|tag|access|(no-)?provenance|@[^=]+)(=|$)/;

async function listConfig(program: string, args: readonly string[], starter: Starter): Promise<Json> {
  const takesNext = (arg = ''): boolean => CONFIGURING.test(arg) && !arg.includes('=') && !arg.endsWith('provenance');
  const options = args.filter((arg, index) => CONFIGURING.test(arg) || takesNext(args[index - 1]));
  const ask = (cwd?: string): Promise<ExecResult> =>
    query([program, 'config', 'list', '--json', ...options], starter, { cwd, timeoutMs: 10_000 });
  let result = await ask();
  // Inside a workspace `npm config` refuses to run, and the root's configuration is the one that counts.
  if (!result.ok) result = await ask(manifestsAbove().find(({ manifest }) => manifest.workspaces)?.folder);
  const config = result.ok ? attempt(() => JSON.parse(result.stdout) as Json) : undefined;
  const reason = linesOf(result.stderr).filter((line) => !/^npm (error|ERR!) (code|A complete log)/.test(line))[0];
  if (!config) throw new UserError(`npm could not list its configuration${reason ? ` (${quoted(reason, 200)})` : ''}`);
  return config;
}

const listed = new Map<string, Promise<Json>>();

/** The configuration that a command with these arguments runs under, from the package manager itself, which is slow to start. */
export function readNpmConfig(program: string, args: readonly string[], starter: Starter): Promise<Json> {
  const key = JSON.stringify([program, args]);
  const config = listed.get(key) ?? listConfig(program, args, starter);
  listed.set(key, config);
  return config;
}

export function text(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}
