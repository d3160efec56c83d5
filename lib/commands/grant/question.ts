// The one question, and what follows a yes.

import { errorMessage, EXIT, UserError } from '../../base/errors.js';
import { groupBy, unique } from '../../base/lists.js';
import { abbreviateHome } from '../../base/paths.js';
import { print, printWhole, say } from '../../gate/show.js';
import { applyDrafts } from '../../grant/apply.js';
import { diffLines } from '../../grant/diff.js';
import { draftAll, type Draft } from '../../grant/draft.js';
import { gitRemarks } from '../../grant/out-of-git.js';
import type { Proposal } from '../../grant/proposal.js';
import { askForKey, isYes } from '../shared/keys.js';
import { hasPersonAtTerminal } from '../shared/terminal.js';
import { choose } from './choose.js';
import { proposalLines } from './table.js';

function printDiff(drafts: readonly Draft[]): void {
  for (const { path, before = '', after, changes } of drafts)
    if (before !== after) printWhole(['', abbreviateHome(path), ...diffLines(before, after, changes)]);
}

async function show(proposal: Proposal): Promise<Draft[]> {
  const { drafts, problems } = await draftAll(proposal);
  if (drafts.length > 0 || problems.length === 0) printWhole(proposalLines(proposal, drafts, await gitRemarks(drafts)));
  say(...unique(problems.map(errorMessage)));
  if (problems.length > 0) process.exitCode = EXIT.failed;
  return drafts;
}

async function write(drafts: readonly Draft[], workplaces: Proposal['workplaces']): Promise<void> {
  let hasWritten = false;
  for (const [agent, own] of groupBy(drafts, (draft) => [draft.agent])) {
    const outcome = await applyDrafts(
      own,
      workplaces.filter((one) => one.agent === agent),
    );
    const { title } = agent;
    hasWritten ||= !('failure' in outcome);
    if ('failure' in outcome) {
      say(`${title}: ${outcome.failure}. Its settings are as they were.`);
      process.exitCode = EXIT.failed;
    } else if ('untried' in outcome) print([`${title}: Written. rw could not try it: ${outcome.untried}.`]);
    else print([`${title}: Written, and tried in its sandbox.`]);
  }
  if (hasWritten) print(['Restart an agent that is running. To take this back: rw grant --undo']);
}

export interface Manner {
  dryRun?: boolean;
  /** Starts with the choice of items. */
  choose?: boolean;
}

export async function ask(proposal: Proposal, manner: Manner): Promise<void> {
  const { items } = proposal;
  const isPossible = !manner.dryRun && hasPersonAtTerminal();
  const needsPerson = new UserError(
    'nothing was changed: only a person at a terminal, with no sign of an agent, can say yes.',
  );
  if (manner.choose && isPossible) await choose(proposal);
  let drafts = await show(proposal);
  for (;;) {
    if (drafts.length === 0) {
      const hint = items.some(({ isChosen, wasDeclined }) => !isChosen && !wasDeclined)
        ? ' rw grant --choose goes through what was left out.'
        : '';
      return process.exitCode ? undefined : print([`There is nothing to add.${hint}`]);
    }
    if (manner.dryRun) return printDiff(drafts);
    if (!isPossible) throw needsPerson;
    const answer = await askForKey(
      `Grant this? (d: show the diff${items.length > 0 ? ', c: choose items' : ''}) [y/N]`,
    );
    if (isYes(answer)) break;
    if (answer === 'd') printDiff(drafts);
    else if (answer !== 'c') return print(['Nothing was changed.']);
    else {
      await choose(proposal);
      drafts = await show(proposal);
    }
  }
  await write(drafts, proposal.workplaces);
}
