// What the other commands say of grants.

import { errorMessage } from '../../base/errors.js';
import { print, say } from '../../gate/show.js';
import { isVouched, type Repository } from '../../git/repository.js';
import { listGranted, recordedGrants } from '../../grant/granted.js';
import { hasAnything, propose } from '../../grant/proposal.js';
import { askForKey, isYes } from '../shared/keys.js';
import { hasPersonAtTerminal } from '../shared/terminal.js';
import { grantedLines, takeBack } from './granted.js';
import { ask } from './question.js';

export { grantChecks } from './checks.js';

/** The command that makes the offer has its own work, which goes on. */
const sayWhyNot = (error: unknown): void => say(`grants are left as they are: ${errorMessage(error)}`);

/** The end of `rw setup` and `rw init`. It says nothing where there is nothing to propose. */
export async function offerGrant(repository: Repository | undefined): Promise<void> {
  if (repository && !isVouched(repository)) return;
  const proposal = await propose(repository).catch(sayWhyNot);
  if (!proposal || !hasAnything(proposal)) return say(...(proposal?.faults.values() ?? []));
  if (!hasPersonAtTerminal())
    return print(["Next: rw grant, as this project needs more than an agent's sandbox allows."]);
  print(['', "This project needs more than your agents' sandboxes allow. rw grant can add:"]);
  await ask(proposal, { isBrief: true });
}

async function askAboutUndo(): Promise<void> {
  const granted = listGranted();
  if (granted.length > 0) {
    print(grantedLines(granted));
    const isWanted = hasPersonAtTerminal() && isYes(await askForKey('Take these grants back? [y/N]'));
    if (isWanted) await takeBack(recordedGrants());
    else print(['They stay. While the package is installed, rw grant --undo --all takes them back.']);
  }
}

/** The start of `rw uninstall`. */
export const offerUndo = (): Promise<void> => askAboutUndo().catch(sayWhyNot);
