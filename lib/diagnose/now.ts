// The one thing for the agent to do now.

import { basename } from 'node:path';
import { isLoopback } from '../access/match.js';
import type { Cures, Escalation } from '../agents/cures.js';
import { hasSandboxMarker } from '../agents/index.js';
import type { Detail } from '../agents/needs.js';
import type { Situation } from '../agents/types.js';
import { unique } from '../base/lists.js';
import { isWithin } from '../base/paths.js';
import { ANY_CACHE } from '../tools/in-project.js';
import { findCache } from '../tools/index.js';
import type { Diagnosis, Finding } from './types.js';

/** What is known of the command that was denied. */
export interface Asking {
  /** Starts the line about asking once. */
  goal?: string;
  command?: readonly string[];
  /** False where the session has nobody to ask, whatever its settings say. */
  canAsk?: boolean;
  /** What to do where it cannot ask. */
  otherwise?: string;
  /** What to do where asking would not help. */
  instead?: string;
  /** It waits in the queue, which a lasting grant would put an end to. */
  isQueued?: boolean;
  /** Only the first step. The next failure names the next. */
  isBrief?: boolean;
}

const ONE_COMMAND = 'start the server and its client in one command';
const CANNOT_ASK = 'this session cannot ask for more for one command, so do not try';

/** These need no permission, but do not fit every command. */
const WORTH_A_TRY: Partial<Record<Detail, string>> = {
  cache: ANY_CACHE.cure,
  temp: 'point TMPDIR at a folder in the project',
  'child-output': 'run the test file directly (node FILE), or give the child inherited stdio',
  'ssh-agent': 'use an https remote, which needs no ssh agent',
  'no-ssh-agent': 'use an https remote, which needs no ssh agent',
  'ignores-proxy': 'have the program use HTTPS_PROXY',
  nested: "switch off the program's own sandbox (swift --disable-sandbox, Chromium --no-sandbox)",
};

const isLocalPort = ({ capability, resource }: Finding): boolean => capability === 'network' && isLoopback(resource);

/** A way round the denial that needs no permission, and works. */
function sureCure({ detail, resource, cure, server, cannotListen }: Finding): string | undefined {
  if (cure) return cure;
  if (detail === 'cache') return findCache(resource ?? '')?.cure;
  if (detail === 'masked') return "leave that name out of the command, or add it to the tool's list of files to ignore";
  return server === 'sandboxed' && !cannotListen ? ONE_COMMAND : undefined;
}

function possibleCure(finding: Finding, { env, project }: Situation): string[] {
  // No other folder is XDG's, and macOS's own caches do not follow that variable.
  if (finding.detail === 'cache' && !/\/\.cache(\/|$)/.test(finding.resource ?? '')) return [];
  if (finding.detail === 'ignores-proxy' && finding.isFromNode)
    return ['set NODE_USE_ENV_PROXY=1, with which a recent Node uses the proxy'];
  // XDG_CACHE_HOME already points into the project, so this program ignores it.
  if (finding.detail === 'cache' && isWithin(env.XDG_CACHE_HOME ?? '', project)) return [];
  if (isLocalPort(finding) && !finding.server && !finding.cannotListen)
    return [`if the server is yours, ${ONE_COMMAND}`];
  return [finding.detail && WORTH_A_TRY[finding.detail]].flatMap((cure) => cure ?? []);
}

/** What else a rerun takes to work. */
function cautions(findings: readonly Finding[], cures: Cures | undefined, command: readonly string[] = []): string[] {
  const mayBeRefused = findings.some(
    (one) =>
      one.capability === 'network' &&
      !isLocalPort(one) &&
      one.detail !== 'ignores-proxy' &&
      cures?.wouldAskAbout?.(one.resource ?? ''),
  );
  const needsServer = findings.some((one) => isLocalPort(one) && one.cannotListen && one.server !== 'outside');
  const hasMadeBranch =
    basename(command[0] ?? '') === 'git' && command.join(' ').includes(' worktree add ') && command.includes('-b');
  return [
    ...(mayBeRefused ? ['But if the user refused the host, stop and tell them.'] : []),
    ...(needsServer ? ['A server that you start needs the same.'] : []),
    ...(hasMadeBranch ? ['Use -B for -b: the branch may exist by now.'] : []),
  ];
}

const waysText = (ways: readonly Escalation[]): string =>
  ways
    .map(({ text, liftsEverything }) => (liftsEverything ? `${text}, which lifts the whole sandbox` : text))
    .join('; or else with ');

export function nowLine(
  { sandbox, situation, findings }: Diagnosis,
  cures: Cures | undefined,
  asking: Asking,
): string | undefined {
  const isReadOnly = findings.some(({ detail }) => detail === 'read-only');
  const cureOf = (finding: Finding): string | undefined => (isReadOnly || !sandbox ? undefined : sureCure(finding));
  const free = unique(findings.flatMap((finding) => cureOf(finding) ?? [])).slice(0, asking.isBrief ? 1 : undefined);
  // Ask for a permission only for the denials that have no cure without one.
  const asked = findings.filter((finding) => cureOf(finding) === undefined);
  const isCache = findings.some(({ detail }) => detail === 'cache');
  if (asked.length === 0) return `without any permission: ${free.join('; ')}.${isCache ? ' Then rerun.' : ''}`;

  const inGeneral = `the sandbox's ${unique(asked.map(({ capability }) => capability)).join(' and ')} permission`;
  const ways: Escalation[] = asking.canAsk === false ? [] : (cures?.once(asked) ?? [{ text: inGeneral }]);
  // Codex leaves its marker on a command that has been escalated already.
  if (sandbox === null && hasSandboxMarker()) return undefined;
  if (sandbox === null) return ways.length > 0 ? `if this is a sandbox, rerun with ${waysText(ways)}.` : undefined;

  const tries = isReadOnly ? [] : asked.map((finding) => possibleCure(finding, situation));
  const toTry = !asking.isBrief && tries.every((some) => some.length > 0) ? unique(tries.flat()).slice(0, 1) : [];
  const liftsEverything = ways[0]?.liftsEverything === true;
  const needsFree = !asking.isBrief && (toTry.length > 0 || (ways.length > 0 && !liftsEverything));
  const first = [...(needsFree ? free : []), ...toTry];
  // Through a proxy, the host still has to be allowed.
  const isFree = !asked.some(({ detail }) => detail === 'ignores-proxy');
  const opening =
    first.length === 0 ? '' : `${isFree ? 'without any permission' : 'try this first'}: ${first.join('; ')}. `;
  if (ways.length === 0) {
    const otherwise = asking.otherwise && !asking.isBrief ? `tell the user. Or, ${asking.otherwise}` : 'tell the user.';
    return opening ? `${opening}Failing that, ${otherwise}` : `${CANNOT_ASK}: ${otherwise}`;
  }
  const lead = toTry.length > 0 ? 'Failing that' : opening ? 'Then' : (asking.goal ?? 'for this command');
  return [
    `${opening}${lead}, rerun with ${waysText(ways)}${cures ? '' : ', or outside the sandbox'}.`,
    ...cautions(asked, cures, asking.command),
  ].join(' ');
}
