import { AGENT_NAMES } from '../agents/index.js';
import { errorMessage, EXIT } from '../base/errors.js';
import { abbreviateHome, wrappersDir } from '../base/paths.js';
import { print, say } from '../gate/show.js';
import { findRepository, type Repository } from '../git/repository.js';
import { agentsInUse } from '../install/agent-files.js';
import { addBlock } from '../install/edit.js';
import { installWrappers } from '../install/runtime.js';
import { startupFiles } from '../install/shells.js';
import { checkWrappable, findSupervisingShell, NO_SUPERVISING_SHELL } from '../install/wrappers.js';
import { findTrust } from '../trust/repository.js';
import { agents } from './agents.js';
import { init } from './init.js';
import { askForKey, isYes } from './shared/keys.js';
import { hasPersonAtTerminal, requireWritableHome } from './shared/terminal.js';

async function offerTheRest(repository: Repository): Promise<void> {
  const { worktree } = repository;
  const trust = `Trust ${abbreviateHome(worktree)}, so that its agents' ordinary pushes go out from your next shell, unasked (rw init)? [y/N]`;
  if (!findTrust(repository) && isYes(await askForKey(trust))) await init({});
  const found = agentsInUse(worktree, { alsoInHome: true });
  if (found.length === 0)
    return print([`To add an agent's rule file and hooks: rw agents NAME, one of ${AGENT_NAMES.join(', ')}.`]);
  const question = `Add the rule file and the hooks of ${found.map(({ title }) => title).join(', ')} to this repository (rw agents)? [y/N]`;
  if (isYes(await askForKey(question)))
    await agents(
      found.map(({ name }) => name),
      {},
    );
}

export async function setup({ wrap = [] }: { wrap?: string[] }): Promise<void> {
  wrap.forEach(checkWrappable);
  requireWritableHome('rw setup');
  const tools = installWrappers(wrap);
  print([`Wrapped ${tools.join(', ')} in ${abbreviateHome(wrappersDir())}.`]);
  if (!findSupervisingShell(process.platform)) say(NO_SUPERVISING_SHELL);
  const changed: string[] = [];
  for (const { file, line } of await startupFiles()) {
    try {
      if (await addBlock('setup', file, { body: [line], comment: 'hash', position: 'end' }))
        changed.push(abbreviateHome(file));
    } catch (error) {
      say(
        `could not change ${abbreviateHome(file)}: ${errorMessage(error)}`,
        `add this line at its end yourself: ${line}`,
      );
      process.exitCode = EXIT.failed;
    }
  }
  print([
    changed.length > 0 ? `Added a marked block to ${changed.join(', ')}.` : 'No start-up file was changed.',
    'Open tabs and running agents need a restart to see this.',
  ]);
  const repository = hasPersonAtTerminal() ? findRepository() : undefined;
  if (repository) await offerTheRest(repository);
  else print(['Next: rw init, in each repository whose pushes may replay unasked, and then rw agents.']);
}
