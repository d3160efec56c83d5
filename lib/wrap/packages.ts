import { Scanner } from '../diagnose/scanner.js';
import type { Finding } from '../diagnose/types.js';
import { findRepository } from '../git/repository.js';
import { failFast, type FailFast } from '../npm/fail-fast.js';
import { registriesOf } from '../npm/registries.js';
import type { PackageCommand } from '../npm/verbs.js';
import { hasResolver } from '../probe/dns.js';
import { probeEndpoint } from '../probe/network.js';
import { isConfined } from '../probe/sandbox.js';
import { hasFailed, type Call, type Ending } from './launch.js';
import { holdBehindPushes, queueBlockedPublish } from './publish.js';
import { adviseOn, deferHint, realDenials } from './report.js';
import { watch } from './watch.js';

/** A package's script failed, so the package manager got as far as running it. */
const SCRIPT_FAILED = /npm (error|ERR!) (command failed|Lifecycle script)|ELIFECYCLE|error Command failed/;

/** Probes the registries before the command runs. Outside a sandbox with a resolver, that costs one DNS query. */
async function probeRegistries(call: Call, kind: PackageCommand): Promise<{ blocked: Finding[]; change?: FailFast }> {
  if (!isConfined() && (await hasResolver())) return { blocked: [] };
  const endpoints = await registriesOf(call.tool, call.launch, kind);
  const findings = await Promise.all(
    endpoints.map(async (endpoint): Promise<Finding> => ({
      capability: 'network',
      resource: endpoint.host,
      reach: await probeEndpoint(endpoint),
    })),
  );
  const blocked = findings.filter(({ reach }) => reach !== 'open');
  if (blocked.length === 0) return { blocked };
  return {
    blocked,
    change: await failFast(call.tool, call.launch, kind === 'install' && blocked.length === findings.length),
  };
}

/** Installs, fetches and publishes: the commands of npm, npx, pnpm and yarn that need a registry. */
export async function wrapPackageCommand(call: Call, kind: PackageCommand): Promise<Ending> {
  const held = kind === 'publish' ? await holdBehindPushes(call) : undefined;
  if (held) return held;
  const { blocked, change } = await probeRegistries(call, kind).catch(() => ({ blocked: [], change: undefined }));
  const { args, env } = call.launch;
  const launch = { ...call.launch, args: [...args, ...(change?.args ?? [])], env: { ...env, ...change?.env } };
  const scanner = new Scanner();
  let tail = '';
  const observe = (chunk: Buffer, stream: number): void => {
    scanner.write(chunk, stream);
    tail = (tail + chunk.toString('latin1', Math.max(0, chunk.length - 8192))).slice(-8192);
  };
  const ending = await watch(launch, { streams: 'both', readTerminal: call.maybeSandboxed, observe });
  const suspicions = hasFailed(ending) ? scanner.finish() : [];
  if (suspicions.length === 0) return ending;
  try {
    // npm may trip over its read-only cache before it gets to the registry, and then both stand in the way.
    const ownErrors = SCRIPT_FAILED.test(tail.replace(/\p{Cc}\[[\d;]*m/gu, '')) ? [] : suspicions;
    const neededRegistry = ownErrors.some(({ capability }) => capability === 'network' || capability === 'write');
    const known = neededRegistry ? blocked : [];
    if (kind === 'publish' && call.tool === 'npm' && known.length > 0) {
      return (await queueBlockedPublish(call, await realDenials([], known))) ?? ending;
    }
    const afterword = kind === 'publish' ? `NOT published, and not queued; ${deferHint(call)}` : deferHint(call);
    await adviseOn(suspicions, { repository: findRepository(), known, alreadySaid: scanner.advice, afterword });
  } catch {
    // The tool has run and has spoken. No fault of rw's may change how it ended.
  }
  return ending;
}
