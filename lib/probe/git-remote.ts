import { lineAfter, linesOf } from '../base/text.js';
import { proxyFor } from '../gate/network/proxy.js';
import type { Endpoint } from '../gate/network/types.js';
import { throughTheGate, type Execute, type Starter } from '../gate/run.js';
import type { GitConfig } from '../git/config.js';
import { parseGitUrl } from '../git/url.js';

const CURL_IGNORES = ['HTTP_PROXY'];
const DEFAULT_PORTS = { http: 80, https: 443, git: 9418, ssh: 22 };

/** `ssh -G` applies the user's aliases and proxies without connecting. */
async function sshEndpoint(
  execute: Execute,
  command: string,
  host: string,
  port: number | undefined,
  hops = 3,
): Promise<Endpoint> {
  const args = ['-G', ...(port ? ['-p', String(port)] : []), '--', host];
  // As in git, the ssh command is the user's own shell text, and the arguments are passed apart from it.
  const { stdout } = await execute(['/bin/sh', '-c', `${command} "$@"`, 'ssh', ...args], { timeoutMs: 1000 });
  const option = (name: string): string | undefined => lineAfter(stdout, `${name} `);
  const jump = parseGitUrl(`ssh://${option('proxyjump')?.split(',')[0] ?? ''}`);
  if (jump?.protocol === 'ssh' && hops > 0) return sshEndpoint(execute, command, jump.host, jump.port, hops - 1);
  const realHost = option('hostname') ?? host;
  const proxy = option('proxycommand') ? proxyFor(realHost, 'https') : undefined;
  return {
    host: realHost,
    port: Number(option('port')) || port || DEFAULT_PORTS.ssh,
    proxy,
    keys: linesOf(stdout).flatMap((line) => /^identityfile (.*)/.exec(line)?.[1] ?? []),
  };
}

function configuredProxy(config: GitConfig, url: string, remote: string): string | undefined {
  const forUrl = config.named('http', 'proxy').findLast(([prefix]) => url.startsWith(prefix))?.[1];
  return config.get(`remote.${remote}.proxy`) ?? forUrl ?? config.get('http.proxy');
}

/** Where git connects for a URL without credentials. Undefined for a local path or a remote helper. */
export async function endpointOf(
  config: GitConfig,
  url: string,
  remote: string,
  { execute, env }: Starter = throughTheGate(),
): Promise<Endpoint | undefined> {
  const parsed = parseGitUrl(url);
  if (!parsed || parsed.protocol === 'file') return undefined;
  const { protocol, host, port } = parsed;
  if (protocol === 'ssh') {
    return sshEndpoint(execute, env.GIT_SSH_COMMAND || config.get('core.sshcommand') || 'ssh', host, port);
  }
  const proxy =
    protocol === 'git' ? undefined : proxyFor(host, protocol, configuredProxy(config, url, remote), CURL_IGNORES);
  return { host, port: port ?? DEFAULT_PORTS[protocol], proxy };
}
