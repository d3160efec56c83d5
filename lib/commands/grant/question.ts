// The one question, and what follows a yes.

import { RISKS } from '../../access/risks.js';
import type { Agent } from '../../agents/types.js';
import { errorMessage, EXIT, UserError } from '../../base/errors.js';
import { unique } from '../../base/lists.js';
import { abbreviateHome } from '../../base/paths.js';
import { indent } from '../../base/text.js';
import { print, printWhole, say } from '../../gate/show.js';
import { applyPlan, isCaches } from '../../grant/apply.js';
import { saveChoices } from '../../grant/declined.js';
import { planFor, type GrantPlan } from '../../grant/plan.js';
import type { Proposal } from '../../grant/proposal.js';
import { diffLines } from '../../settings/diff.js';
import { askForKey, isYes } from '../shared/keys.js';
import { hasPersonAtTerminal } from '../shared/terminal.js';
import { agentsOf, proposalLines, whatLines } from './table.js';

/** Goes through the items, where Enter leaves one as it is. A no is remembered, whatever becomes of the rest. */
async function choose({ items, repository }: Proposal): Promise<void> {
  const choices = { yes: [] as string[], no: [] as string[] };
  for (const item of items) {
    const opens = indent(item.risks.map((risk) => RISKS[risk]));
    printWhole(['', `${whatLines(item).join(', ')}, for ${agentsOf(item)}: ${item.why}`, ...opens]);
    const answer = await askForKey(`Include it? [${item.isChosen ? 'Y/n' : 'y/N'}]`);
    if (!isYes(answer) && !/^no?$/.test(answer)) continue;
    item.isChosen = isYes(answer);
    item.wasDeclined = !item.isChosen;
    choices[item.isChosen ? 'yes' : 'no'].push(item.id);
  }
  if (choices.yes.length + choices.no.length > 0) await saveChoices(repository?.commonDir ?? '', choices);
  print(['']);
}

type Plans = Map<Agent, GrantPlan>;

function printDiff(plans: Plans): void {
  for (const { path, before = '', after = '', changes } of [...plans.values()].flatMap(({ edits }) => edits))
    if (before !== after && !isCaches(path))
      printWhole(['', abbreviateHome(path), ...diffLines(before, after, changes)]);
}

/** An agent whose files cannot be used is one problem, and the others still get theirs. */
async function show(proposal: Proposal, isBrief = false): Promise<Plans> {
  const [plans, problems]: [Plans, string[]] = [new Map(), [...proposal.faults.values()]];
  for (const agent of unique(proposal.workplaces.map((workplace) => workplace.agent))) {
    await planFor(agent, proposal).then(
      (plan) => plan.edits.length > 0 && plans.set(agent, plan),
      (error: unknown) => problems.push(errorMessage(error)),
    );
  }
  if (plans.size > 0 || problems.length === 0) printWhole(await proposalLines(proposal, plans, isBrief));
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

export interface QuestionOptions {
  dryRun?: boolean;
  /** Starts with the choice of items. */
  choose?: boolean;
  /** At the end of another command: only what a yes would do. */
  isBrief?: boolean;
}

export async function ask(proposal: Proposal, options: QuestionOptions): Promise<void> {
  const isPossible = !options.dryRun && hasPersonAtTerminal();
  const needsPerson = new UserError(
    'nothing was changed: only a person at a terminal, with no sign of an agent, can say yes.',
  );
  if (options.choose && isPossible) await choose(proposal);
  let plans = await show(proposal, options.isBrief);
  for (;;) {
    if (plans.size === 0) return process.exitCode ? undefined : print(['There is nothing to add.']);
    if (options.dryRun) return printDiff(plans);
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
