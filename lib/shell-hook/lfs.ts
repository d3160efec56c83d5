// The two calls of hooks/git-lfs-hooks.sh, around `git lfs install`.

import { writeAll } from '../gate/show.js';
import { readWorkspaceConfig } from '../git/inspect.js';
import { invokedRepository, parseInvocation } from '../git/invocation.js';
import { installPostCommit, liftPostCommit } from '../install/post-commit.js';

export async function aroundLfs(step: string, gitArgs: string[]): Promise<void> {
  const repository = invokedRepository(parseInvocation(gitArgs));
  if (!repository) return;
  const config = await readWorkspaceConfig(repository);
  if (step === 'restore') await installPostCommit(repository, config, false);
  else if (await liftPostCommit(repository, config)) writeAll(1, 'lifted\n');
}
