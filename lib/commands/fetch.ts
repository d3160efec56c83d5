import { hasAgentSign, runningAgent } from '../agents/index.js';
import { EXIT, UserError } from '../base/errors.js';
import { age, commandLine, count, shortList } from '../base/text.js';
import { fixLines } from '../diagnose/advice.js';
import { realDenials } from '../diagnose/confirm.js';
import { causeLine } from '../diagnose/describe.js';
import { probesFromHere } from '../diagnose/evidence/probes.js';
import { applyCopy, type Move } from '../fetch/apply.js';
import { pruneCopies } from '../fetch/prune.js';
import { fetchHolds, refreshCopy } from '../fetch/refresh.js';
import { fetchKind } from '../fetch/request.js';
import { readCopy } from '../fetch/store.js';
import { readCommand, whyNotFetched } from '../fetch/wording.js';
import { print, say } from '../gate/show.js';
import { isFullRefName, refLabel, shortId, shortRef } from '../git/refs.js';
import { defaultFetchRemote, remoteNames } from '../git/remotes.js';
import { requireRepository } from '../git/repository.js';
import { hostOfUrl, urlToCopy, type Target } from '../git/target.js';
import { readCheckout } from '../operations/checkout.js';
import { KINDS } from '../operations/index.js';
import { Remote } from '../operations/push/replay/remote.js';
import { asResult } from '../operations/push/replay/transport.js';
import { isWriteDenied } from '../probe/files.js';
import { detectSandbox } from '../probe/sandbox.js';
import { takeNews } from '../queue/news.js';
import { readQueue } from '../queue/read.js';
import { wordFailure } from '../reasons/failures.js';
import type { Hold } from '../reasons/holds.js';
import { refusalsAt } from '../replay/refusals.js';
import { markServed } from '../replay/requests.js';
import { readVerdicts } from '../replay/stored-verdicts.js';
import { readSettings } from '../user/settings.js';
import { withWorkspace, type Workspace } from '../workspace/open.js';
import { hasPersonAtTerminal, makeSpinner } from './shared/terminal.js';

const MOVES_SHOWN = 20;

type Named = Target & { remote: string; branches: string[] };

/** Without a name: the remote of a plain `git fetch`, and any other of which rw has a copy. */
async function chooseRemotes(
  { config, repository }: Workspace,
  [name, ...named]: readonly string[],
  all: boolean,
): Promise<Named[]> {
  const { worktree, commonDir } = repository;
  const known = remoteNames(config)
    .filter((remote) => isFullRefName(`refs/remotes/${remote}`))
    .map((remote) => ({
      remote,
      url: urlToCopy(config, remote, worktree),
      branches: named.map((one) => `refs/heads/${shortRef(one)}`),
    }));
  const choice = shortList(
    known.map(({ remote }) => remote),
    5,
  );
  if (known.length === 0) throw new UserError('this repository has no remote. Add one with git remote add.');
  if (name !== undefined && !known.some(({ remote }) => remote === name))
    throw new UserError(`"${name}" is no remote. rw fetch takes only the name of one: ${choice}.`, EXIT.usage);
  if (all || name !== undefined) return known.filter(({ remote }) => all || remote === name);
  const { branch } = await readCheckout(repository);
  const usual = defaultFetchRemote(config, branch ? shortRef(branch) : undefined);
  const chosen = known.filter(({ remote, url }) => remote === usual || readCopy({ commonDir, url }));
  if (chosen.length === 0) throw new UserError(`name a remote: ${choice}.`, EXIT.usage);
  return chosen;
}

function moveLine({ ref, from, to, obstacle }: Move): string {
  if (obstacle) return `  ${refLabel(ref)}: NOT added, until ${refLabel(obstacle)} is deleted here`;
  const change = to === null ? 'deleted' : from === null ? `new, ${shortId(to)}` : `${shortId(from)} -> ${shortId(to)}`;
  return `  ${refLabel(ref)}: ${change}`;
}

async function refusalsOf({ repository }: Workspace, { url }: Target): Promise<Hold[]> {
  return refusalsAt(hostOfUrl(url), (await readQueue(repository, KINDS)).entries, readVerdicts(repository.commonDir));
}

async function explainReadOnly(commonDir: string): Promise<void> {
  const diagnosis = await realDenials([{ capability: 'git-write', resource: commonDir }], await probesFromHere());
  if (diagnosis.findings.length > 0) say(causeLine(diagnosis), ...(await fixLines(diagnosis)));
}

/** Resolves to whether there was a copy, with every branch that was named. */
async function readIn(workspace: Workspace, target: Named): Promise<boolean> {
  const { commonDir } = workspace.repository;
  const { remote, url } = target;
  const copy = readCopy({ commonDir, url });
  const holds = [...(await refusalsOf(workspace, target)), ...fetchHolds(workspace, target)];
  const fresh =
    holds.length > 0
      ? `No fresh one will be fetched: ${whyNotFetched(holds)}.`
      : `${commandLine(['git', 'fetch', remote, ...target.branches.map(shortRef)])} asks for a fresh one, even where it is blocked.`;
  if (!copy) {
    say(`there is no copy of ${remote} to read. ${fresh}`);
    return false;
  }
  if (isWriteDenied(commonDir)) {
    say(`the copy of ${remote} was NOT read, as the git directory cannot be written to.`);
    const agent = runningAgent();
    if (agent?.opensGitDirToGit)
      say(`${agent.title} opens it to a line that runs git too: ${readCommand(remote, workspace.repository.worktree)}`);
    else await explainReadOnly(commonDir);
    return false;
  }
  const moves = await applyCopy(workspace, remote, copy);
  // The news that sent the agent here is old now.
  say(...takeNews(workspace.repository, { omitsFailures: true, omitsFetches: true }));
  const more = moves.length - MOVES_SHOWN;
  print([
    `Read rw's copy of ${remote}, made ${age(copy.fetchedAt)}${moves.length > 0 ? ':' : '. It has nothing new.'}`,
    ...moves.slice(0, MOVES_SHOWN).map(moveLine),
    ...(more > 0 ? [`  and ${count(more, 'more ref')}`] : []),
    `The remote may have moved since. ${fresh}`,
  ]);
  const missing = target.branches.filter((ref) => !(ref in copy.refs)).map(shortRef);
  if (missing.length > 0) say(`the copy has no branch ${shortList(missing, 3)}.`);
  return missing.length === 0;
}

/** Resolves to whether the copy is fresh. */
async function refresh(workspace: Workspace, target: Named): Promise<boolean> {
  const { remote } = target;
  // A person at a terminal may take their own no back.
  const holds = [
    ...(hasPersonAtTerminal() ? [] : await refusalsOf(workspace, target)),
    ...fetchHolds(workspace, target),
  ];
  if (holds.length > 0) {
    say(`did not fetch ${remote}: ${whyNotFetched(holds)}.`);
    return false;
  }
  const requests = (await readQueue(workspace.repository, [fetchKind])).entries.filter(({ url }) => url === target.url);
  const branches = [target, ...requests].flatMap((one) => one.branches);
  const spinner = await makeSpinner();
  spinner.show(`fetching ${remote}`);
  const failure = await refreshCopy(
    workspace,
    new Remote(workspace, target, hasPersonAtTerminal() ? spinner : undefined),
    branches,
  )
    .catch(asResult)
    .finally(spinner.clear);
  for (const request of failure ? [] : requests) markServed(workspace.repository, request);
  if (!failure) print([`rw's copy of ${remote} is fresh. In a sandbox, rw fetch now reads it. No ref has moved here.`]);
  else say(`did not fetch ${remote}: ${wordFailure(failure.reason)}.`);
  // An unreachable remote and no terminal may mean a sandbox without a marker.
  const mayBeSandboxed = failure?.state === 'unreachable' && !hasPersonAtTerminal();
  return !failure || (mayBeSandboxed && readIn(workspace, target));
}

export async function fetch(names: string[], { all = false }: { all?: boolean }): Promise<void> {
  if (all && names.length > 0) throw new UserError('give a remote or --all, not both.', EXIT.usage);
  const repository = requireRepository();
  if (!readSettings().fetch)
    throw new UserError('the setting fetch is false, so rw keeps no copies. The user can run rw config fetch true.');
  const isInside = hasAgentSign() || (await detectSandbox()) !== null;
  await withWorkspace(repository, async (workspace) => {
    for (const target of await chooseRemotes(workspace, names, all)) {
      if (!(await (isInside ? readIn : refresh)(workspace, target))) process.exitCode = EXIT.failed;
    }
    if (!isInside) await pruneCopies(repository.commonDir, workspace);
  });
}
