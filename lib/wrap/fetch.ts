import { unique } from '../base/lists.js';
import { deferHint } from '../diagnose/advice.js';
import { realDenials } from '../diagnose/confirm.js';
import { probesFromHere } from '../diagnose/evidence/probes.js';
import type { Diagnosis } from '../diagnose/types.js';
import { BRANCH_LIMIT, type FetchEntry } from '../fetch/request.js';
import { readCopy } from '../fetch/store.js';
import { copyLine } from '../fetch/wording.js';
import { AS_THE_CALLER, exec } from '../gate/unguarded.js';
import { makeGit } from '../git/command.js';
import { GitConfig } from '../git/config.js';
import { invokedRepository, parseInvocation, type Invocation } from '../git/invocation.js';
import { isFullRefName, shortRef } from '../git/refs.js';
import { defaultFetchRemote, fetchUrl, remoteNames } from '../git/remotes.js';
import { urlToCopy } from '../git/target.js';
import { publicUrl } from '../git/url.js';
import type { Blocked, Call, Ended } from '../operations/types.js';
import { endpointOf } from '../probe/git-remote.js';
import { probeEndpoint } from '../probe/network.js';
import { hasFailed } from '../process/launch.js';
import { readSettings } from '../user/settings.js';

const TAKES_A_VALUE =
  /^(-[josX]|--(depth|deepen|shallow-since|shallow-exclude|jobs|upload-pack|refmap|filter|negotiation-tip|server-option|strategy|strategy-option|cleanup))$/;

/** The configured remotes that the command is for, and the branches that it names. A typed URL is no remote. */
function readArguments(
  { verb, args }: Invocation,
  config: GitConfig,
  branch: string | undefined,
): { remotes: string[]; branches: string[] } {
  const known = remoteNames(config).filter((name) => isFullRefName(`refs/remotes/${name}`));
  const words = args.filter((word, index) => !word.startsWith('-') && !TAKES_A_VALUE.test(args[index - 1] ?? ''));
  const operands = verb === 'remote' ? words.slice(1) : words;
  const takesMany = verb === 'remote' || args.includes('--multiple');
  const isAll = args.includes('--all') || (verb === 'remote' && operands.length === 0);
  const named = takesMany ? operands : [operands[0] ?? defaultFetchRemote(config, branch)];
  const members = named.flatMap((name) => [name, ...config.all(`remotes.${name}`).flatMap((all) => all.split(/\s+/))]);
  const refspecs = operands.length === 0 ? config.all(`branch.${branch}.merge`) : takesMany ? [] : operands.slice(1);
  const branches = refspecs.map((spec) => `refs/heads/${shortRef(spec.replace(/^\+|:.*/gs, ''))}`);
  return {
    remotes: known.filter((name) => isAll || members.includes(name)),
    branches: unique(branches.filter(isFullRefName)).slice(0, BRANCH_LIMIT),
  };
}

/** Where git's words were not read, only a probe of the remote's own host counts. */
async function findCause(config: GitConfig, remote: string, worktree: string, ended: Ended): Promise<Diagnosis> {
  const evidence = await probesFromHere();
  if (ended.wasRead) return realDenials(ended.output.suspicions, evidence);
  const endpoint = await endpointOf(config, publicUrl(fetchUrl(config, remote), worktree), remote, AS_THE_CALLER);
  const reach = endpoint && (await probeEndpoint(endpoint));
  return realDenials(
    [],
    evidence,
    endpoint && reach === 'denied' ? [{ capability: 'network', resource: endpoint.host, reach }] : [],
  );
}

const isAboutReaching = ({ capability }: { capability: string }): boolean =>
  capability === 'network' || capability === 'credentials';

/** `git submodule update` stops at the first submodule in which a plain fetch fails, and names it. */
function fetchThatFailed(invocation: Invocation, { output }: Ended): Invocation | undefined {
  if (invocation.verb !== 'submodule') return invocation;
  const path = /in submodule path '(.*?)'[,;\n]/.exec(`${output.tail}\n`)?.[1];
  return path ? { globals: [...invocation.globals, '-C', path], verb: 'fetch', args: [] } : undefined;
}

export async function after(call: Call, ended: Ended): Promise<Blocked<FetchEntry> | undefined> {
  const invocation = hasFailed(ended) ? fetchThatFailed(parseInvocation(call.args), ended) : undefined;
  if (!invocation) return undefined;
  const repository = invokedRepository(invocation);
  if (!repository || (ended.wasRead && !ended.output.suspicions.some(isAboutReaching)) || !readSettings().fetch)
    return undefined;
  const git = makeGit([call.program, ...invocation.globals], {}, exec);
  const [config, head] = await Promise.all([GitConfig.read(git), git(['symbolic-ref', '-q', 'HEAD'])]);
  const { remotes, branches } = readArguments(invocation, config, shortRef(head.stdout.trim()) || undefined);
  const { worktree, commonDir } = repository;
  const cause = remotes[0] === undefined ? undefined : await findCause(config, remotes[0], worktree, ended);
  if (!cause?.findings.some(isAboutReaching)) return undefined;
  const drafts = remotes.map((remote) => ({
    kind: 'fetch' as const,
    remote,
    url: urlToCopy(config, remote, worktree),
    branches,
  }));
  return {
    repository,
    cause,
    otherwise: deferHint(call),
    pin: async () => drafts,
    remarks: async () =>
      drafts.slice(0, 2).map(({ remote, url }) => copyLine(remote, worktree, readCopy({ commonDir, url }))),
  };
}
