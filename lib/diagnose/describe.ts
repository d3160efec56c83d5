import { findAgent } from '../agents/index.js';
import type { Capability, Detail, Need, SandboxName } from '../agents/needs.js';
import { groupBy, unique } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { shortList } from '../base/text.js';
import type { Diagnosis, Suspicion } from './types.js';

type Wording = [named: string, unnamed: string];

/** Completes "the sandbox blocks …": with the resources named, and without. */
const DENIED: Record<Capability, Wording> = {
  network: ['network access to %', 'network access (rw cannot tell to which host)'],
  write: ['writing to %', 'writing to a file that the output does not name'],
  'git-write': [
    'writing to the git directory, which is read-only here (%)',
    'writing to the git directory, which is read-only here',
  ],
  read: ['reading %', 'reading a file'],
  listen: ['listening on %', 'listening on a port'],
  'unix-socket': ['the Unix socket %', 'a Unix socket'],
  ipc: ['the system service %', 'a system service, or communication between processes'],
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
  'ignores-proxy': [
    'network access to %, as the program does not use its proxy',
    'network access that does not use its proxy',
  ],
  hidden: same('reading %, which exists outside it'),
  redirected: same("the user's own cache, and sends the tool to an empty one"),
  'ssh-owner': same("ssh, by showing its system configuration (%) as another user's"),
  signal: ['signals to process %, which runs outside it', 'signals to processes that it did not start'],
  gpu: same('the GPU'),
  nested: same('a program that starts a sandbox of its own'),
  sudo: same('sudo'),
  'not-started': same('the command altogether, as the sandbox itself failed to start'),
  certificates: same("the system's check of certificates"),
  'socket-pair': same("sending on a socket pair, so Python's asyncio hangs when it waits for a thread"),
  socks: same('direct network access, and sets a SOCKS proxy that this program cannot use'),
  dropped: ['network access to %, at its proxy', 'network access, at its proxy'],
  service: same('access to %, which is running outside it'),
  'child-output': same(
    "Node's pipes to child processes, so a child's output is swallowed and its real error is not shown",
  ),
};
const GIT_CONFIG = same("writing to git's configuration, which is read-only here (%)");

function clip(resource: string, length: number): string {
  const short = resource.length > length ? abbreviateHome(resource) : resource;
  return short.length > length ? `…${short.slice(-length)}` : short;
}

function describeUpTo(needs: readonly Need[], quoted: boolean, names: number, length: number): string[] {
  const wordingOf = ({ capability, detail, resource }: Need): Wording =>
    (detail && DENIED_IN_DETAIL[detail]) ??
    (capability === 'git-write' && /\/config(\.lock)?$/.test(resource ?? '') ? GIT_CONFIG : DENIED[capability]);
  return [...groupBy(needs, (need) => [wordingOf(need)])].map(([[named, unnamed], own]) => {
    const resources = own.flatMap(({ resource }) =>
      resource === null ? [] : quoted ? JSON.stringify(clip(resource, length)) : clip(resource, length),
    );
    return resources.length > 0 ? named.replace('%', () => shortList(resources, names)) : unnamed;
  });
}

/** Up to this length a description has its paths in full. */
const SHORT = 170;
/** What is left of the advice's length, beside the shortest cure. */
const LONGEST = 270;

/** With `quoted`, each resource is marked as text from the output. Paths give way first, then names, and kinds last. */
export function describeNeeds(needs: readonly Need[], quoted = false): string {
  const full = describeUpTo(needs, quoted, 3, 140).join('; ');
  if (full.length <= SHORT) return full;
  const kinds = describeUpTo(needs, quoted, 1, 40);
  const fewer = kinds.map((_, index) => shortList(kinds, kinds.length - index, '; '));
  return (
    [describeUpTo(needs, quoted, 3, 40).join('; '), ...fewer].find(({ length }) => length <= LONGEST) ??
    fewer.at(-1) ??
    ''
  );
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

export const ASK_WHY = 'To see what it is denied, run it as rw why -- COMMAND.';

const IN_GENERAL: Partial<Record<Capability, string>> = {
  network: 'the network',
  write: 'writing outside the project',
  listen: 'listening on a port',
  'unix-socket': 'Unix sockets',
};

export function unknownRefusalLine(sandbox: SandboxName, blocked: readonly Capability[]): string {
  const known = unique(blocked.flatMap((capability) => IN_GENERAL[capability] ?? []));
  const what = known.length > 0 ? `is known to block ${known.join(', ')}` : 'may be the cause';
  return `the output has a refusal that rw cannot place. This ran in ${sandboxTitle(sandbox)}, which ${what}. ${ASK_WHY}`;
}
