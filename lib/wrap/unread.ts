// A failure on a terminal, whose words rw has not seen. The only evidence is a probe of what that very command needs.

import { swallow } from '../base/debug.js';
import type { Finding } from '../diagnose/types.js';
import { proxyFor } from '../gate/network/proxy.js';
import type { Endpoint } from '../gate/network/types.js';
import { AS_THE_CALLER, exec } from '../gate/unguarded.js';
import { makeGit } from '../git/command.js';
import { GitConfig } from '../git/config.js';
import { parseInvocation } from '../git/invocation.js';
import { remoteNames } from '../git/remotes.js';
import { parseGitUrl } from '../git/url.js';
import type { Call, Ended } from '../operations/types.js';
import { endpointOf } from '../probe/git-remote.js';
import { probeEndpoint } from '../probe/network.js';
import type { Tool } from '../tools/types.js';

/** The exit codes that speak for themselves: git's for a wrong option, and gh's for a user who is not logged in. */
const OWN_FAULT = new Map([
  ['git', 129],
  ['gh', 4],
]);

/** The remote or the URL that the command names, or else the branch's own remote. */
async function endpointOfGit({ program, args }: Call): Promise<Endpoint | undefined> {
  const { globals, verb, args: words } = parseInvocation(args);
  const git = makeGit([program, ...globals], {}, exec);
  const config = await GitConfig.read(git);
  const operands = words.filter((word) => !word.startsWith('-'));
  const named = operands.find((word) => remoteNames(config).includes(word) || /^\w+:\/\/|^[^/]+@[^/]+:/.test(word));
  if (named === undefined && (operands.length > 0 || !/^(fetch|pull|ls-remote)$/.test(verb))) return undefined;
  const url = (await git(['ls-remote', '--get-url', ...(named ? [named] : [])])).stdout.trim();
  return parseGitUrl(url) && endpointOf(config, url, named ?? '', AS_THE_CALLER);
}

function endpointOfGh({ env }: Call): Endpoint {
  const host = !env.GH_HOST || env.GH_HOST === 'github.com' ? 'api.github.com' : env.GH_HOST;
  return { host, port: 443, proxy: proxyFor(host, 'https') };
}

async function probeOwnHost(call: Call): Promise<Finding[]> {
  const endpoint = call.tool === 'git' ? await endpointOfGit(call) : call.tool === 'gh' && endpointOfGh(call);
  return endpoint ? [{ capability: 'network', resource: endpoint.host, reach: await probeEndpoint(endpoint) }] : [];
}

/** `probed` are the command's registries. A host that no probe could ask about is no evidence. */
export async function withProbes(call: Call, tool: Tool | undefined, ended: Ended, probed: Finding[]): Promise<Ended> {
  if (ended.code === OWN_FAULT.get(call.tool)) return ended;
  const needs = call.maybeSandboxed ? (tool?.guesses?.(call) ?? []) : [];
  const hosts = needs.includes('network') ? ((await probeOwnHost(call).catch(swallow)) ?? []) : [];
  const suspicions = needs.filter((need) => need === 'git-write').map((capability) => ({ capability, resource: null }));
  return {
    ...ended,
    output: { ...ended.output, suspicions },
    cutOff: [...probed, ...hosts].filter(({ reach }) => reach === 'denied' || reach === 'blocked'),
  };
}
