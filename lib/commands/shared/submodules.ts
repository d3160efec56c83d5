import { relative } from 'node:path';
import { count, indent } from '../../base/text.js';
import { print } from '../../gate/show.js';
import { readWorkspaceConfig } from '../../git/inspect.js';
import type { Repository } from '../../git/repository.js';
import { allSubmodules } from '../../git/submodules.js';
import { findTrust, giveTrust, proposeTrust } from '../../trust/repository.js';
import { acceptedLines } from '../init-one.js';
import { askForKey, isYes } from './keys.js';
import { hasPersonAtTerminal } from './terminal.js';

/** For a repository that has just been trusted. Its submodules get the same `only`. */
export async function offerToTrustSubmodules(repository: Repository, only: string[]): Promise<void> {
  const untrusted = await Promise.all(
    allSubmodules(repository)
      .filter((one) => !findTrust(one))
      .map(async (one) => {
        const config = await readWorkspaceConfig(one);
        return { one, config, trust: proposeTrust(one, config, { only }) };
      }),
  );
  if (untrusted.length === 0) return;
  print([
    `It has ${count(untrusted.length, 'untrusted submodule')}. A push from there is held, and so is any here that needs its commits:`,
    ...untrusted.flatMap(({ one, config, trust }) =>
      indent([`${relative(repository.worktree, one.worktree)}:`, ...indent(acceptedLines(one, config, trust))]),
    ),
  ]);
  if (!hasPersonAtTerminal() || !isYes(await askForKey('Trust these too? [y/N]')))
    return print(['To trust one, run rw init in its folder.']);
  for (const { one, config } of untrusted) await giveTrust(proposeTrust(one, config, { only }));
  print([`Trusted ${count(untrusted.length, 'submodule')}. rw init --undo in its folder withdraws that.`]);
}
