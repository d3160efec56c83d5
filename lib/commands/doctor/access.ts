import { attempt, errorMessage } from '../../base/errors.js';
import { exists } from '../../gate/look.js';
import { hasResolver, lookUp } from '../../gate/network/dns.js';
import { isListenDenied, isUnixSocketDenied, tryConnect } from '../../gate/network/sockets.js';
import { PROBE_DEADLINE_MS, type Endpoint } from '../../gate/network/types.js';
import { findProgram } from '../../gate/programs.js';
import { throughTheGate } from '../../gate/run.js';
import { GitConfig } from '../../git/config.js';
import { situationAt } from '../../git/situation.js';
import { isHomeReadOnly, isWriteDenied } from '../../probe/files.js';
import { endpointOf } from '../../probe/git-remote.js';
import { probeEndpoint } from '../../probe/network.js';
import { isSandboxed } from '../../probe/sandbox.js';
import { areChildPipesBroken } from '../../probe/services.js';
import { requirementsOf } from '../../tools/npm/registries.js';
import { remoteUrls } from '../../trust/remotes.js';
import { findTrust } from '../../trust/repository.js';
import { exposedSettings } from '../../trust/transport-settings.js';
import type { Check, CurrentRepository } from './check.js';

function check(name: string, isBlocked: boolean, [works, fails]: [string, string]): Check {
  return { name, status: isBlocked ? 'blocked' : 'ok', detail: isBlocked ? fails : works };
}

async function endpointCheck(name: string, endpoint: Endpoint): Promise<Check> {
  const { host, port, proxy } = endpoint;
  const where = `${host}:${port}${proxy ? ', through the proxy' : ''}`;
  if ((await probeEndpoint(endpoint)) !== 'open') return { name, status: 'blocked', detail: where };
  // No sandbox blocks it, but the host may still not exist or not listen.
  const found = proxy ? undefined : await lookUp(host, PROBE_DEADLINE_MS);
  if (typeof found === 'string') return { name, status: 'warn', detail: `${host} is not in the DNS` };
  const isRefused = found && (await tryConnect({ host: found.address, port }, PROBE_DEADLINE_MS)) !== null;
  return isRefused
    ? { name, status: 'warn', detail: `${where} refuses connections` }
    : { name, status: 'ok', detail: where };
}

function remoteChecks({ repository, config }: CurrentRepository): Promise<Check>[] {
  // The doctor may be outside any sandbox, and must not run an ssh command that the workspace names.
  const exposed = new Set(exposedSettings(repository, config).filter(({ key }) => key === 'core.sshcommand'));
  const safe = new GitConfig(config.settings.filter((setting) => !exposed.has(setting)));
  // A sandbox may have written a URL, and a host's name can carry data out.
  const trusted = attempt(() => findTrust(repository))?.urls ?? [];
  const mayContact = (url: string): boolean => isSandboxed() || trusted.includes(url);
  return remoteUrls(repository, config).map(async ({ remote, url }): Promise<Check> => {
    const name = `remote ${remote}`;
    if (!mayContact(url)) return { name, status: 'not-tried', detail: `${url}, as rw init has not trusted it` };
    const endpoint = await endpointOf(safe, url, remote);
    if (endpoint) return endpointCheck(name, endpoint);
    if (!exists(url)) return { name, status: 'not-tried', detail: `${url} cannot be probed` };
    return check(name, isWriteDenied(url), [url, `${url} is read-only`]);
  });
}

async function registryChecks(): Promise<Check[]> {
  const program = findProgram('npm');
  if (!program) return [];
  // npm runs away from the project, where a version manager's shim would pick a program by the project's files.
  // Outside a sandbox it does not read the project's .npmrc either: a host's name there could carry a variable out.
  const args = ['install', ...(isSandboxed() ? [`--prefix=${situationAt().project}`] : [])];
  const required = await requirementsOf({ tool: 'npm', program, args, env: process.env }, throughTheGate()).catch(
    errorMessage,
  );
  if (typeof required === 'string') return [{ name: 'registry', status: 'not-tried', detail: required }];
  return Promise.all(required.registries.map((endpoint) => endpointCheck('registry', endpoint)));
}

/** What this shell may do. */
export async function accessChecks(here: CurrentRepository | undefined): Promise<Check[]> {
  const [resolves, remotes, registries] = await Promise.all([
    hasResolver(),
    Promise.all(here ? remoteChecks(here) : []),
    registryChecks(),
  ]);
  const writable: [string, string] = ['writable', 'read-only'];
  return [
    check('DNS', !resolves, ['a resolver answers', 'no resolver answers']),
    ...remotes,
    ...registries,
    check('home', isHomeReadOnly(), writable),
    ...(here ? [check('git directory', isWriteDenied(here.repository.commonDir), writable)] : []),
    check('ports', await isListenDenied(), ['can listen on loopback', 'cannot listen']),
    check('sockets', await isUnixSocketDenied(process.env.SSH_AUTH_SOCK || null), [
      'Unix sockets work',
      'Unix sockets are denied',
    ]),
    check('child pipes', areChildPipesBroken(), [
      "Node reads its children's output",
      "Node loses its children's output",
    ]),
  ];
}
