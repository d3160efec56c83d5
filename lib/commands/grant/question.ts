// The one question, and what follows a yes.

import type { Agent } from '../../agents/types.js';
import { errorMessage, EXIT, UserError } from '../../base/errors.js';
import { unique } from '../../base/lists.js';
import { abbreviateHome } from '../../base/paths.js';
import { print, printWhole, say } from '../../gate/show.js';
import { applyPlan, isCaches } from '../../grant/apply.js';
import { planFor, type Plan } from '../../grant/plan.js';
import type { Proposal } from '../../grant/proposal.js';
import { diffLines } from '../../settings/diff.js';
import { askForKey, isYes } from '../shared/keys.js';
import { hasPersonAtTerminal } from '../shared/terminal.js';
import { choose } from './choose.js';
import { proposalLines } from './table.js';

type Plans = Map<Agent, Plan>;

function printDiff(plans: Plans): void {
  for (const { path, before = '', after = '', changes } of [...plans.values()].flatMap(({ edits }) => edits))
    if (before !== after && !isCaches(path))
      printWhole(['', abbreviateHome(path), ...diffLines(before, after, changes)]);
}

/** An agent whose files cannot be used is one problem, and the others still get theirs. */
async function show(proposal: Proposal): Promise<Plans> {
  const [plans, problems]: [Plans, string[]] = [new Map(), [...proposal.faults.values()]];
  for (const agent of unique(proposal.workplaces.map((workplace) => workplace.agent))) {
    await planFor(agent, proposal).then(
      (plan) => plan.edits.length > 0 && plans.set(agent, plan),
      (error: unknown) => problems.push(errorMessage(error)),
    );
  }
  if (plans.size > 0 || problems.length === 0) printWhole(await proposalLines(proposal, plans));
  say(...unique(problems));
  if (problems.length > 0) process.exitCode = EXIT.failed;
  return plans;
}

async function write(plans: Plans, proposal: Proposal): Promise<void> {
  let hasWritten = false;
  for (const [agent, plan] of plans) {
    const outcome = await applyPlan(agent, proposal, plan);
    const { title } = agent;
    hasWritten ||= !('failure' in outcome);
    if ('failure' in outcome) {
      say(`${title}: ${outcome.failure}. Its settings are as they were.`);
      process.exitCode = EXIT.failed;
    } else if ('untried' in outcome) print([`${title}: Written. rw could not try it: ${outcome.untried}.`]);
    else
      print([
        `${title}: ${'passed' in outcome ? 'Written, and tried in its sandbox' : 'Done, with no change to its settings'}.`,
      ]);
  }
  if (hasWritten) print(['Restart an agent that is running. To take this back: rw grant --undo']);
}

export interface Manner {
  dryRun?: boolean;
  /** Starts with the choice of items. */
  choose?: boolean;
}

export async function ask(proposal: Proposal, manner: Manner): Promise<void> {
  const isPossible = !manner.dryRun && hasPersonAtTerminal();
  const needsPerson = new UserError(
    'nothing was changed: only a person at a terminal, with no sign of an agent, can say yes.',
  );
  if (manner.choose && isPossible) await choose(proposal);
  let plans = await show(proposal);
  for (;;) {
    if (plans.size === 0) return process.exitCode ? undefined : print(['There is nothing to add.']);
    if (manner.dryRun) return printDiff(plans);
    if (!isPossible) throw needsPerson;
    const answer = await askForKey('Grant this? (d: show the diff, c: choose items) [y/N]');
    if (isYes(answer)) break;
    if (answer === 'd') printDiff(plans);
    else if (answer !== 'c') return print(['Nothing was changed.']);
    else {
      await choose(proposal);
      plans = await show(proposal);
    }
  }
  await write(plans, proposal);
}
