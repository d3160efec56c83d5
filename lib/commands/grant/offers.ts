// What the other commands say of grants.

import { AGENTS } from '../../agents/index.js';
import type { Agent } from '../../agents/types.js';
import { unique } from '../../base/lists.js';
import { abbreviateHome } from '../../base/paths.js';
import { shortList } from '../../base/text.js';
import { print } from '../../gate/show.js';
import { findRepository, type Repository } from '../../git/repository.js';
import { hasAnything, propose, type Proposal } from '../../grant/proposal.js';
import { listGranted } from '../../grant/undo.js';
import { firstProblem, type Check } from '../doctor/check.js';
import { askForKey, isYes } from '../shared/keys.js';
import { hasPersonAtTerminal } from '../shared/terminal.js';
import { grantedLines, takeBack } from './granted.js';
import { ask } from './question.js';
import { whatLines } from './table.js';

/** The end of `rw setup` and `rw init`. It says nothing where there is nothing to propose. */
export async function offerGrant(repository: Repository | undefined): Promise<void> {
  const proposal = await propose(repository);
  if (!hasAnything(proposal)) return;
  if (!hasPersonAtTerminal())
    return print(["Next: rw grant, as an agent's sandbox denies something that is needed here."]);
  print(['', "An agent's sandbox denies something that is needed here (rw grant):"]);
  await ask(proposal, {});
}

/** The start of `rw uninstall`. */
export async function offerUndo(): Promise<void> {
  const mending = await propose(findRepository(), { repairsOnly: true });
  if (hasAnything(mending)) await ask(mending, { dryRun: !hasPersonAtTerminal() });
  const granted = listGranted();
  if (granted.length > 0) {
    print(grantedLines(granted));
    const isWanted = hasPersonAtTerminal() && isYes(await askForKey('Take these grants back? [y/N]'));
    if (isWanted) await takeBack(granted);
    else print(['They stay. While the package is installed, rw grant --undo --all takes them back.']);
  }
}

function checkOf(agent: Agent, { items, repairs, repository, wanted }: Proposal): Check[] {
  const name = `${agent.title} sandbox`;
  const own = items.filter(({ needs }) => needs.has(agent));
  const named = (some: typeof items): string => shortList(unique(some.flatMap(whatLines)), 6);
  const lackingIn = (isHere: boolean): typeof items =>
    own.filter(({ isChosen, lackingIn }) =>
      lackingIn.some(
        (one) =>
          isChosen &&
          one.agent === agent &&
          (one.situation.project === (repository?.worktree ?? process.cwd())) === isHere,
      ),
    );
  const repair = repairs.find((one) => one.agent === agent);
  const [here, elsewhere, declined] = [lackingIn(true), lackingIn(false), own.filter((item) => item.wasDeclined)];
  const problem = repair
    ? `${abbreviateHome(repair.file)}: ${repair.problem}`
    : here.length > 0
      ? `lacks ${named(here)}`
      : elsewhere.length > 0 && `another worktree lacks ${named(elsewhere)}`;
  if (problem) return [firstProblem(name, '', { problem, cure: 'run rw grant' })];
  const needed = wanted.get(agent) ?? [];
  const detail =
    declined.length > 0
      ? `lacks ${named(declined)}, as you chose`
      : `has what the project needs: ${shortList(needed, 6)}`;
  return needed.length + declined.length > 0 ? [{ name, status: 'ok', detail }] : [];
}

/** For `rw doctor`: what the project needs of each agent's sandbox, and what it lacks. */
export async function grantChecks(repository: Repository | undefined): Promise<Check[]> {
  const proposal = await propose(repository, { ignoresDenials: true });
  return AGENTS.flatMap((agent) => checkOf(agent, proposal));
}
