import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { AGENT_NAMES, AGENTS, requireAgent } from '../agents/index.js';
import { EXIT, UserError } from '../base/errors.js';
import { print } from '../base/output.js';
import { wrappersDir } from '../base/paths.js';
import { requireRepository } from '../git/repository.js';
import { agentOwner, writeAgentFiles } from '../install/agent-files.js';
import { readLedger } from '../install/ledger.js';
import { installWrappers } from '../install/runtime.js';
import { undoChanges } from '../install/undo.js';
import { requireWritableHome } from './shared/terminal.js';

export async function agents(names: string[], options: { undo?: boolean }): Promise<void> {
  const named = names.map(requireAgent);
  const { worktree } = requireRepository();
  requireWritableHome('rw agents');
  if (options.undo) {
    const owners = (named.length > 0 ? named : AGENTS).map((agent) => agentOwner(agent, worktree));
    const restored = await undoChanges((owner) => owners.includes(owner));
    return print(
      restored.length > 0
        ? restored.map((file) => `Restored ${relative(worktree, file)}.`)
        : ['rw agents has changed nothing here.'],
    );
  }
  const chosen =
    named.length > 0 ? named : AGENTS.filter(({ signs }) => signs.some((sign) => existsSync(join(worktree, sign))));
  if (chosen.length === 0) {
    throw new UserError(
      `this repository shows no sign of an agent. Name yours: ${AGENT_NAMES.join(', ')}.`,
      EXIT.usage,
    );
  }
  if (chosen.some((agent) => agent.sessionHookFile) && !existsSync(wrappersDir())) installWrappers();
  const isSetUp = readLedger().some(({ owner }) => owner === 'setup');
  for (const agent of chosen) {
    const files = await writeAgentFiles(agent, worktree);
    const needsSetup = !isSetUp && !agent.sessionHookFile;
    print([
      ...files.map(([name, changed]) => `${agent.title}: ${changed ? 'wrote' : 'up to date:'} ${name}`),
      `  ${agent.pathNote}${needsSetup ? ' Run rw setup first.' : ''}`,
    ]);
  }
}
