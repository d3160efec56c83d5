import { swallow } from '../base/debug.js';
import { isReal } from '../diagnose/confirm.js';
import type { Finding } from '../diagnose/types.js';
import { hasResolver } from '../gate/network/dns.js';
import { exec } from '../gate/unguarded.js';
import { findRepository } from '../git/repository.js';
import type { Call } from '../operations/types.js';
import { isWriteDenied } from '../probe/files.js';
import { probeEndpoint } from '../probe/network.js';
import { detectSandbox, isSandboxed } from '../probe/sandbox.js';
import type { Additions } from '../process/launch.js';
import { downloadedRanges } from '../queue/downloads.js';
import type { Tool } from '../tools/types.js';

export interface Preflight {
  cutOff: Finding[];
  additions?: Additions;
}

/** Probes a command's registries before it runs. Outside a sandbox with a resolver, that costs one DNS query. */
export async function probeRegistries(call: Call, tool: Tool): Promise<Preflight> {
  if (!isSandboxed() && (await hasResolver())) return { cutOff: [] };
  const starter = { execute: exec, env: call.env };
  const { registries: endpoints = [], cache } = (await tool.requirements?.(call, starter)) ?? {};
  const findings = await Promise.all(
    endpoints.map(async (endpoint): Promise<Finding> => ({
      capability: 'network',
      resource: endpoint.host,
      reach: await probeEndpoint(endpoint),
    })),
  );
  const cutOff = findings.filter(isReal);
  // Outside a sandbox the network may only be slow, or come back, and the retries are there for that.
  const isCertain = cutOff.length > 0 && cutOff.every(({ reach }) => reach !== 'likely');
  const failsFast = isCertain && (cutOff.some(({ reach }) => reach === 'denied') || (await detectSandbox()) !== null);
  // Name the read-only cache now too, or the command fails on that once it has the network.
  const alsoDenied: Finding[] =
    cache && cutOff.length > 0 && isSandboxed() && isWriteDenied(cache.folder)
      ? [
          {
            capability: 'write',
            resource: cache.folder,
            isFolder: true,
            detail: 'cache',
            cure: cache.cure,
            reach: 'denied',
          },
        ]
      : [];
  const additions = failsFast ? await tool.failFast?.(call, cutOff.length === findings.length, starter) : undefined;
  const downloader =
    cutOff.length > 0 && isSandboxed() && tool.isInstall?.(call) ? await tool.downloader?.() : undefined;
  const [repository, hosts] = [findRepository(), cutOff.flatMap(({ resource }) => resource ?? [])];
  const lent = await downloader
    ?.lend(call, { cache, hosts, downloaded: repository && downloadedRanges(repository) })
    .catch(swallow);
  return { cutOff: [...cutOff, ...alsoDenied], additions: { ...additions, env: { ...additions?.env, ...lent } } };
}
