import { grantableValue } from '../agents/grantable.js';
import { findAgent } from '../agents/index.js';
import type { Agent, Capability, SandboxName } from '../agents/types.js';
import { unique } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { commandLine, shortList } from '../base/text.js';
import type { Command } from '../process/launch.js';
import { findCache } from '../tools/index.js';
import { subjectOf } from './extract.js';
import type { Detail, Diagnosis, Suspicion } from './types.js';

/** Completes "the sandbox blocks …": with the resources named, and without. */
const DENIED: Record<Capability, [named: string, unnamed: string]> = {
  network: ['network access to %', 'network access (the output names no host)'],
  write: ['writing to %', 'writing outside the project'],
  'git-write': [
    'writing to the git directory, which is read-only here (%)',
    'writing to the git directory, which is read-only here',
  ],
  read: ['reading %', 'reading a file'],
  listen: ['listening on %', 'listening on a port'],
  'unix-socket': ['the Unix socket %', 'a Unix socket'],
  ipc: ['the system service %', 'communication between processes'],
  credentials: ['the keychain (%)', 'the keychain, so a stored credential looks missing or invalid'],
};

const DENIED_IN_DETAIL: Partial<Record<Detail, [named: string, unnamed: string]>> = {
  cache: ['writing to the cache folder (%)', 'writing to a cache folder'],
  temp: ['writing to %', 'writing to the temporary folder'],
  'ssh-agent': ["the ssh agent's socket (%)", "the ssh agent's socket"],
  signing: ["the signing agent's socket (%)", "the signing agent's socket"],
  'child-output': [
    '%',
    "Node's pipes to child processes, so a child's output is swallowed and its real error is not shown",
  ],
};

function describe(findings: readonly Suspicion[]): string {
  const groups = new Map<[string, string], string[]>();
  for (const { capability, detail, resource } of findings) {
    const wording = (detail && DENIED_IN_DETAIL[detail]) ?? DENIED[capability];
    groups.set(wording, [...(groups.get(wording) ?? []), ...(resource === null ? [] : [resource])]);
  }
  return [...groups]
    .map(([[named, unnamed], resources]) =>
      resources.length ? named.replace('%', () => shortList(resources, 3)) : unnamed,
    )
    .join('; ');
}

const ANY_CACHE = 'keep the cache in the project (most tools follow XDG_CACHE_HOME="$PWD/.cache")';

function fixWithoutPermission({ detail, resource }: Suspicion, sandbox: SandboxName | null): string | undefined {
  const hasProxy = Boolean(process.env.HTTPS_PROXY ?? process.env.https_proxy);
  if (detail === 'cache') return findCache(resource ?? '')?.cure ?? ANY_CACHE;
  if (detail === 'temp') return 'point TMPDIR at a folder in the project, or pass the text as an argument';
  if (detail === 'child-output') return 'run the test file directly (node FILE), or give the child inherited stdio';
  if (detail === 'ssh-agent') return 'an https remote needs no ssh agent';
  if (detail === 'ssh' && hasProxy && sandbox === 'cursor')
    return 'an https remote can use the proxy, which ssh cannot';
  if (detail === 'ignores-proxy')
    return 'if the host is allowed, have the program use HTTPS_PROXY (Node 24: NODE_USE_ENV_PROXY=1)';
  return undefined;
}

function fixForGood(agent: Agent, findings: readonly Suspicion[]): string[] {
  const steps = findings.flatMap(({ capability, resource, isFolder = false }) => {
    const permission = agent.permissions(process.platform)[capability];
    if (!permission) return [];
    const key = permission.key.join('.');
    if (permission.type === 'switch') return [`set ${key} = true (this opens ${permission.opens})`];
    const grantable = grantableValue(capability, resource, isFolder);
    if ('value' in grantable) return [`add ${abbreviateHome(grantable.value)} to ${key}`];
    return capability === 'network' || capability === 'unix-socket' ? [`add ${resource ?? 'it'} to ${key}`] : [];
  });
  if (steps.length === 0) return [];
  return [
    `for good, in ${abbreviateHome(agent.settingsFile())}: ${shortList(unique(steps), 3, '; ')}. The user can run rw grant.`,
  ];
}

function sandboxTitle(sandbox: SandboxName): string {
  const agent = findAgent(sandbox);
  return agent ? `the ${agent.title} sandbox` : 'a sandbox';
}

export function causeLine({ sandbox, findings }: Diagnosis): string {
  if (sandbox !== null)
    return `${sandboxTitle(sandbox)} ${findings.every(({ reach }) => reach === 'likely') ? 'likely ' : ''}blocks ${describe(findings)}.`;
  const hosts = findings.flatMap((finding) => finding.resource ?? []);
  return `the network is unreachable from here${hosts.length ? ` (${shortList(hosts, 3)})` : ''}.`;
}

/** At most three lines, the cheapest fix first. `goal` starts the line about asking once. */
export function fixLines({ sandbox, suspect, findings }: Diagnosis, goal = 'for this command'): string[] {
  // A cache that is moved needs no permission, so it must not widen the one that the rest needs.
  const remaining = findings.filter(({ detail }) => detail !== 'cache');
  const capabilities = unique((remaining.length > 0 ? remaining : findings).map((finding) => finding.capability));
  const agent = findAgent(sandbox ?? suspect);
  const once = agent?.askOnce(capabilities) ?? `the sandbox's ${capabilities.join(' and ')} permission`;
  if (sandbox === null) return [`if this is a sandbox, rerun with ${once}.`];
  const free = unique(findings.flatMap((finding) => fixWithoutPermission(finding, sandbox) ?? []));
  return [
    ...(free.length > 0 ? [`without any permission: ${free.join('; ')}.`] : []),
    `${remaining.length > 0 && remaining.length < findings.length ? 'then, ' : ''}${goal}, rerun with ${once}${agent ? '' : ', or outside the sandbox'}.`,
    ...(agent ? fixForGood(agent, findings) : []),
  ];
}

export function unconfirmedLine(finding: Suspicion, sandbox: SandboxName | null): string {
  const why = sandbox === null ? 'there is no sign of a sandbox here' : 'a probe from here does not show it';
  return `unconfirmed: the log reads as if a sandbox blocked ${describe([finding])}, but ${why}.`;
}

/** Whether an inner wrapper's advice has already named this. */
export function isAlreadySaid(finding: Suspicion, advice: string): boolean {
  if (finding.capability === 'network' && finding.resource === null) return advice.includes('network');
  return advice.includes(subjectOf(finding.resource) ?? describe([finding]));
}

export function deferHint({ tool, args }: Command): string {
  const command = commandLine([tool, ...args]);
  const isShowable = command.length <= 100 && !/token|password|secret|auth|otp/i.test(command);
  return `to leave it for the user instead: rw defer -- ${isShowable ? command : `${tool} …`}`;
}
