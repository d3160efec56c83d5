import { indent } from '../../base/text.js';
import { print, printWhole } from '../../gate/show.js';
import { RISKS } from '../../grant/access/risks.js';
import { saveChoices } from '../../grant/declined.js';
import type { Proposal } from '../../grant/proposal.js';
import { askForKey, isYes } from '../shared/keys.js';
import { agentsOf, whatLines } from './table.js';

/** Goes through the items, where Enter leaves one as it is. A no is remembered, whatever becomes of the rest. */
export async function choose({ items, repository }: Proposal): Promise<void> {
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
