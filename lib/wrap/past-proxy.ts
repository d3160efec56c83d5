// Codex's proxy ends a whole command that asks it for a host which is not on its list, and nothing is left to queue a push
// or say a word. So such a host is tried directly, where the sandbox makes it fail in the usual way.

import { listsHost } from '../access/match.js';
import { runningAgent } from '../agents/index.js';
import { unique } from '../base/lists.js';
import { findTool } from '../gate/programs.js';
import { AS_THE_CALLER, exec } from '../gate/unguarded.js';
import { parseInvocation } from '../git/invocation.js';
import { situationAt } from '../git/situation.js';
import { parseGitUrl } from '../git/url.js';
import type { Call } from '../operations/types.js';
import type { Tool } from '../tools/types.js';

async function hostsOf(call: Call, tool: Tool | undefined): Promise<string[]> {
  if (tool?.requirements && tool.needsNetwork?.(call))
    return (await tool.requirements(call, AS_THE_CALLER)).registries.map(({ host }) => host);
  if (call.tool !== 'git' && call.tool !== 'gh') return [];
  const git = call.tool === 'git' ? [call.program, ...parseInvocation(call.args).globals] : [findTool('git') ?? 'git'];
  const words = [...(await exec([...git, 'remote', '-v'])).stdout.split(/\s+/), ...call.args];
  const hosts = words.map(parseGitUrl).flatMap((url) => (url && 'host' in url ? url.host : []));
  return call.tool === 'gh' ? hosts.flatMap((host) => [host, `api.${host}`]) : hosts;
}

/** The variables to add to the command. Where the list is not known, there are none. */
export async function pastProxy(call: Call, tool: Tool | undefined): Promise<Record<string, string>> {
  const { onlyHosts = [] } = (await runningAgent()?.cures(situationAt())) ?? {};
  const hosts = onlyHosts.length > 0 ? unique(await hostsOf(call, tool)) : [];
  // An entry of no_proxy covers the names below it too.
  const hasListedPart = (host: string): boolean =>
    hosts.some((other) => `.${other}`.endsWith(`.${host}`) && listsHost(onlyHosts, other));
  const unlisted = hosts.filter((host) => !hasListedPart(host));
  const list = [call.env.no_proxy ?? call.env.NO_PROXY, ...unlisted].filter(Boolean).join(',');
  return unlisted.length > 0 ? { no_proxy: list, NO_PROXY: list, npm_config_noproxy: list } : {};
}
