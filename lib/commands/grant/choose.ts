import { print, printWhole } from '../../gate/show.js';
import { saveChoices } from '../../grant/declined.js';
import { inProjectInsteadOf, type Item } from '../../grant/items.js';
import type { Proposal } from '../../grant/proposal.js';
import { askForKey, isYes } from '../shared/keys.js';
import { agentsOf, UNFAMILIAR, UNUSUAL, whatLines } from './table.js';

async function askAbout(item: Item): Promise<string> {
  printWhole([
    '',
    `${whatLines(item).join(', ')}, for ${agentsOf(item)}: ${item.why}`,
    ...(item.kind === 'network'
      ? ['  This opens every host, those that you leave out too, and pushes go straight out.']
      : []),
    ...(item.kind === 'host' && item.isUnfamiliar ? [`  ${UNFAMILIAR}`] : []),
    ...(item.isUnusual ? [`  Warning: ${UNUSUAL}`] : []),
    ...(item.cache?.variables
      ? [`  p keeps it in the project instead, in ${Object.values(item.cache.variables).join(' and ')}.`]
      : []),
  ]);
  const keys = `${item.isChosen ? 'Y/n' : 'y/N'}${item.cache?.variables ? '/p' : ''}`;
  return askForKey(`Include it? [${keys}]`);
}

function moveIntoProject(item: Item, proposal: Proposal): void {
  const moved = inProjectInsteadOf(item);
  if (moved) proposal.items = [...proposal.items.filter(({ id }) => id !== moved.id), moved];
  for (const { title } of [...item.needs.keys()].filter((agent) => !moved?.needs.has(agent)))
    proposal.notes.push(
      `${title} has no setting for a variable here. Once it is denied, rw tells it how to move ${item.cache?.why}.`,
    );
}

/** Goes through the items, where Enter leaves one as it is. A no is remembered, whatever becomes of the rest. */
export async function choose(proposal: Proposal): Promise<void> {
  const choices = { yes: [] as string[], no: [] as string[] };
  for (const item of [...proposal.items]) {
    const answer = await askAbout(item);
    const isMoved = answer === 'p' && item.cache?.variables !== undefined;
    if (!isMoved && !isYes(answer) && !/^no?$/.test(answer)) continue;
    item.isChosen = isYes(answer);
    item.wasDeclined = !item.isChosen;
    choices[item.isChosen ? 'yes' : 'no'].push(item.id);
    if (isMoved) moveIntoProject(item, proposal);
  }
  if (choices.yes.length + choices.no.length > 0) await saveChoices(proposal.repository?.commonDir ?? '', choices);
  print(['']);
}
