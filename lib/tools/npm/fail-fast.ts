import { join } from 'node:path';
import { lineage } from '../../base/paths.js';
import { exists } from '../../gate/look.js';
import type { Starter } from '../../gate/run.js';
import { proxyFor } from '../../gate/network/proxy.js';
import type { Additions, Command } from '../../process/launch.js';
import { query } from './query.js';
import { registryUseOf } from './verbs.js';

const NO_RETRIES = { npm_config_fetch_retries: '0', pnpm_config_fetch_retries: '0', YARN_HTTP_RETRY: '0' };

/** What makes a package manager fail at once, or succeed from its cache, where the registry is known to be cut off. */
export async function failFast(command: Command, areAllCutOff: boolean, starter: Starter): Promise<Additions> {
  const { tool, program } = command;
  // A lockfile may name other hosts than the registry, which a proxy may allow.
  const mayReachOthers =
    proxyFor('', 'https') !== undefined && lineage(process.cwd()).some((folder) => exists(join(folder, 'yarn.lock')));
  const mayGoOffline = areAllCutOff && !mayReachOthers && registryUseOf(command) === 'install';
  // Yarn 1 has no setting for its retries.
  const isYarn1 =
    tool === 'yarn' && mayGoOffline && (await query([program, '--version'], starter)).stdout.startsWith('1.');
  return { edits: isYarn1 ? [{ at: command.args.length, insert: ['--offline'] }] : [], env: NO_RETRIES };
}
