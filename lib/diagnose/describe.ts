import { findAgent } from '../agents/index.js';
import type { Capability, Detail, Need, SandboxName } from '../agents/needs.js';
import { groupBy, unique } from '../base/lists.js';
import { shortList } from '../base/text.js';
import { subjectOf } from './extract.js';
import type { Diagnosis, Suspicion } from './types.js';

type Wording = [named: string, unnamed: string];

/** Completes "the sandbox blocks …": with the resources named, and without. */
const DENIED: Record<Capability, Wording> = {
  network: ['network access to %', 'network access (the output names no host)'],
  write: ['writing to %', 'writing to a file that the output does not name'],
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

const same = (text: string): Wording => [text, text];
const DENIED_IN_DETAIL: Partial<Record<Detail, Wording>> = {
  cache: ['writing to the cache folder (%)', 'writing to a cache folder'],
  temp: ['writing to %', 'writing to the temporary folder'],
  protected: same('writing to %, which it protects inside the project'),
  'read-only': same('all writing, even in the project: it is a read-only sandbox'),
  masked: same('access to %, which it masks with a placeholder'),
  'ssh-agent': ["the ssh agent's socket (%)", "the ssh agent's socket"],
  'no-ssh-agent': same('the ssh agent, and ssh has no other key that it can use'),
  'ssh-files': same("reading ssh's keys or configuration (%)"),
  helper: ["git's credential helper or ssh command (%)", "git's credential helper, which it switches off"],
  signing: ["the signing agent's socket (%)", "the signing agent's socket"],
  'signing-key': same('reading the signing key (%)'),
  'gpg-agent': same('the gpg agent, which cannot start or be reached here'),
  'child-output': same(
    "Node's pipes to child processes, so a child's output is swallowed and its real error is not shown",
  ),
};
const GIT_CONFIG = same("writing to git's configuration, which is read-only here (%)");

/** With `quoted`, each resource is marked as text from the output. */
export function describeNeeds(needs: readonly Need[], quoted = false): string {
  const wordingOf = ({ capability, detail, resource }: Need): Wording =>
    (detail && DENIED_IN_DETAIL[detail]) ??
    (capability === 'git-write' && /\/config(\.lock)?$/.test(resource ?? '') ? GIT_CONFIG : DENIED[capability]);
  return [...groupBy(needs, (need) => [wordingOf(need)])]
    .map(([[named, unnamed], own]) => {
      const resources = own.flatMap(({ resource }) =>
        resource === null ? [] : quoted ? JSON.stringify(resource.slice(0, 200)) : resource,
      );
      return resources.length > 0 ? named.replace('%', () => shortList(resources, 3)) : unnamed;
    })
    .join('; ');
}

export function sandboxTitle(sandbox: SandboxName): string {
  const agent = findAgent(sandbox);
  return agent ? `the ${agent.title} sandbox` : 'a sandbox';
}

export const isOnlyLikely = ({ findings }: Diagnosis): boolean => findings.every(({ reach }) => reach === 'likely');

export function causeLine(diagnosis: Diagnosis, quoted = false): string {
  const { sandbox, findings } = diagnosis;
  if (sandbox !== null)
    return `${sandboxTitle(sandbox)} ${isOnlyLikely(diagnosis) ? 'likely ' : ''}blocks ${describeNeeds(findings, quoted)}.`;
  const hosts = findings.flatMap((finding) => finding.resource ?? []);
  return `the network is unreachable from here${hosts.length ? ` (${shortList(hosts, 3)})` : ''}.`;
}

export function unconfirmedLine(finding: Suspicion, sandbox: SandboxName | null): string {
  const why = sandbox === null ? 'there is no sign of a sandbox here' : 'a probe from here does not show it';
  return `unconfirmed: the log reads as if a sandbox blocked ${describeNeeds([finding])}, but ${why}.`;
}

/** Whether an inner wrapper's advice has already named this. */
export function isAlreadySaid(finding: Suspicion, advice: string): boolean {
  if (finding.capability === 'network' && finding.resource === null) return advice.includes('network');
  return advice.includes(subjectOf(finding.resource) ?? describeNeeds([finding]));
}

const IN_GENERAL: Partial<Record<Capability, string>> = {
  network: 'the network',
  write: 'writing outside the project',
  listen: 'listening on a port',
  'unix-socket': 'Unix sockets',
};

export function unknownRefusalLine(sandbox: SandboxName, blocked: readonly Capability[]): string {
  const known = unique(blocked.flatMap((capability) => IN_GENERAL[capability] ?? []));
  const what = known.length > 0 ? `is known to block ${known.join(', ')}` : 'may be the cause';
  return `the output has a refusal that rw cannot place. This ran in ${sandboxTitle(sandbox)}, which ${what}.`;
}
